// LLVM IR as the reader gives it: the straight-line part of the language.
import type { GpuFloatFormat } from '../../mir/floats.ts';
import type { IrFunction } from '../../mir/function-info.ts';
import type { FlagName, Span } from '../../mir/instruction.ts';
import type { Diagnostic } from '../diagnostics.ts';

/** Two types are the same when their `text` is. */
export type IrType = { readonly text: string } & (
  | { readonly kind: 'void' }
  | { readonly kind: 'integer'; readonly bits: number }
  | { readonly kind: 'float'; readonly format: GpuFloatFormat }
  | { readonly kind: 'pointer'; readonly addressSpace: number }
  | { readonly kind: 'vector'; readonly length: number; readonly element: IrType }
  | { readonly kind: 'struct'; readonly fields: readonly IrType[] }
);

/** `text` leaves out the type: `%x`, `poison`, `5`. */
export type IrOperand = { readonly type: IrType; readonly text: string } & (
  | { readonly kind: 'local' | 'undefined' }
  /** An integer, a null pointer, or the bit pattern of a float. */
  | { readonly kind: 'number'; readonly value: bigint }
  | { readonly kind: 'aggregate'; readonly elements: readonly IrOperand[] }
);

export interface IrArgument {
  /** With its `%`. */
  readonly name: string;
  readonly type: IrType;
  readonly isInRegister: boolean;
  readonly span: Span;
}

export interface IrInstruction {
  readonly opcode: string;
  /** With its `%`. Undefined when the type is void. */
  readonly name: string | undefined;
  readonly type: IrType;
  readonly operands: readonly IrOperand[];
  readonly span: Span;
  readonly flags?: readonly FlagName[];
  /** The intrinsic that a call names, without type suffixes. */
  readonly callee?: string;
  /** Of extractvalue. */
  readonly field?: number;
  /** Of a store, in bytes. */
  readonly alignment?: number;
  readonly isVolatile?: boolean;
}

export interface IrDefinition {
  name: string;
  span: Span;
  info: IrFunction;
  /** A noun phrase for the first thing that the reader does not model. The body is then incomplete. */
  notModelled?: string;
  arguments: IrArgument[];
  /** The name of the only block: `entry`, or a number. */
  label: string;
  body: IrInstruction[];
}

export interface IrFile {
  functions: IrDefinition[];
  diagnostics: Diagnostic[];
}
