// Rows and actions that most floating-point tables have.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Stem } from '../../../../mir/names.ts';
import { S16, S32, S64 } from '../../../../mir/types.ts';
import { widenAll } from '../../actions/operands.ts';
import { both, either, has16Bit, not, typeIs } from '../../conditions.ts';
import { atLeast, scalarize, unsupported, when } from '../../rows.ts';
import { giveUp } from '../../table.ts';
import type { Expansion, Retype, Rows } from '../../table.ts';
import { formula } from './formula.ts';

export function refuseStrict(root: Instruction): void {
  if (root.opcode.startsWith('G_STRICT_')) giveUp(root, 'in a wider type, which could raise other exceptions');
}

export const widenFloats: Retype = (build, root, type, index) => {
  refuseStrict(root);
  widenAll('G_FPEXT', 'G_FPTRUNC')(build, root, type, index);
};

export const isHalf = typeIs(0, S16);
export const isSingle = typeIs(0, S32);
export const isDouble = typeIs(0, S64);

export const isNativeHalf = both(isHalf, has16Bit);

/** A type that the GPU computes in. */
export const isNative = either(typeIs(0, S32, S64), isNativeHalf);

/** Vectors go by element, small scalars become the smallest native type, and LLVM fails on what is left. */
export const towardsNative: Rows = [
  scalarize(0),
  when(has16Bit, atLeast(0, S16)),
  when(not(has16Bit), atLeast(0, S32)),
  unsupported(),
];

/** Does a 16-bit operation with this 32-bit intrinsic. No half is a denormal in 32 bits. */
export function viaSingle(name: Stem<'llvm.amdgcn.'>): Expansion {
  return formula(({ math, answer }, source) => {
    const single = math.to(S32);
    answer.op('G_FPTRUNC', single.call(name, single.op('G_FPEXT', source)));
  });
}
