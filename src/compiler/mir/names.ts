// LLVM's names as types, so that a misspelt one does not compile.
import type * as Generated from './generated/names.ts';

export type GenericOpcode = Generated.GenericOpcode;

/** The 15,000 image opcodes come only from `opcodeInfo`. Listing them would slow the type check. */
type ImageOpcode = string & { readonly isImage: true };

export type MachineOpcode = Generated.MachineOpcode | ImageOpcode;

export type OpcodeName = GenericOpcode | MachineOpcode;

/** With its prefix, and without type suffixes: `llvm.amdgcn.rcp`. */
export type IntrinsicName = Generated.IntrinsicName;

/** What rules are looked up by. */
export type Operation = OpcodeName | IntrinsicName;

/** Such as `src0_modifiers`. */
export type OperandName = Generated.OperandName;

/** What may stand between `Prefix` and `Suffix` in a name: `Stem<'V_', '_e64'>` includes `ADD_F32`. */
export type Stem<
  Prefix extends string,
  Suffix extends string = '',
  Name = Operation,
> = Name extends `${Prefix}${infer Middle}${Suffix}` ? Middle : never;
