import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, ...rest }: Props): ReactNode {
  return (
    <button
      className="icon-button"
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={shortcut ? `${label} ( ${shortcut} )` : label}
      {...rest}
    >
      <Icon aria-hidden />
    </button>
  );
}
