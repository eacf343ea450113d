import type { IrFile } from './tree.ts';

export type { IrDefinition, IrFile } from './tree.ts';

export function readIr(text: string): IrFile {
  const span = { line: 1, column: 1, endColumn: 1 };
  return { functions: [], diagnostics: text ? [{ severity: 'error', message: 'LLVM IR is not modelled', span }] : [] };
}
