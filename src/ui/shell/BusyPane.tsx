import type { ReactNode } from 'react';
import { type State, useStore } from '../../state/store.ts';

interface Props {
  readonly className: string;
  readonly label: string;
  readonly children: ReactNode;
  isBusy(state: State): boolean;
}

/** A pane that says when it is out of date. Every key changes that, so it does so without drawing its contents again. */
export function BusyPane({ className, label, children, isBusy }: Props): ReactNode {
  return (
    <section className={`pane ${className}`} aria-label={label} aria-busy={useStore(isBusy)}>
      {children}
    </section>
  );
}
