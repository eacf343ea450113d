import type { LucideIcon } from 'lucide-react';
import { type ReactNode, Suspense, useId, useState } from 'react';
import { classes } from '../classes.ts';
import { Boundary } from '../shell/Boundary.tsx';

interface Props {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly isPrimary?: boolean;
  /** Mounted only while the popover is open, so they may load on demand. */
  readonly children: ReactNode;
}

export function Popover({ label, icon: Icon, isPrimary, children }: Props): ReactNode {
  const id = useId();
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        className={classes('button', isPrimary && 'is-primary')}
        popoverTarget={id}
        aria-label={label}
        title={label}
      >
        <Icon aria-hidden />
        <span className="button-label">{label}</span>
      </button>
      <div
        id={id}
        className="popover"
        popover="auto"
        role="dialog"
        aria-label={label}
        onToggle={({ newState }) => setIsOpen(newState === 'open')}
      >
        {isOpen && (
          <Boundary fallback={<p>This could not be loaded. Reloading the page may help.</p>}>
            <Suspense fallback={<p>Loading…</p>}>{children}</Suspense>
          </Boundary>
        )}
      </div>
    </>
  );
}
