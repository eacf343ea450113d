import type { ReactNode } from 'react';

/**
 * Does work whose results are remembered, before the sibling that needs them. React can pause a deferred render
 * between components but not within one, so each step is a component.
 */
export function Ahead({ steps }: { readonly steps: readonly (() => unknown)[] }): ReactNode {
  return steps.map((step, index) => <Step key={index} run={step} />);
}

function Step({ run }: { readonly run: () => unknown }): ReactNode {
  run();
  return null;
}
