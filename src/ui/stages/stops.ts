import type { Stop } from '../../compiler/views/types.ts';

export function headlineOf({ kind, isOverBudget }: Stop): string {
  if (kind === 'rejected') return 'Rejected';
  return isOverBudget ? 'The budget is too small' : 'Not modelled here';
}
