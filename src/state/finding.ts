// Find in the lists.
import { create } from 'zustand';
import { useStore } from './store.ts';

interface Finding {
  /** Undefined while Find is closed. */
  readonly query: string | undefined;
  /** Each call puts the cursor in the field again. */
  readonly callCount: number;
}

export const useFinding = create<Finding>(() => ({ query: undefined, callCount: 0 }));

export function openFind(): void {
  useStore.setState(({ filled, folded }) => ({
    filled: filled === 'instructions' ? filled : undefined,
    folded: folded.filter((pane) => pane !== 'instructions'),
  }));
  useFinding.setState(({ query = '', callCount }) => ({ query, callCount: callCount + 1 }));
}

export function find(query: string | undefined): void {
  useFinding.setState({ query });
}
