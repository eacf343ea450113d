// With `-regbankselect-greedy`, LLVM prices the copies that each possible mapping needs, and takes the cheapest.
// Unless a result has its bank already, that is the mapping which it takes anyway.
import type { MachineFunction } from '../../../mir/function.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { bankOf } from '../../../target/register-classes.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { repairsOf } from './placement.ts';
import type { Need } from './placement.ts';

const HAS_ALTERNATIVES = new Set<OpcodeName>([
  'G_AND',
  'G_OR',
  'G_XOR',
  'G_LOAD',
  'G_SEXTLOAD',
  'G_ZEXTLOAD',
  'G_SELECT',
  'G_UADDE',
  'G_USUBE',
  'G_SADDE',
  'G_SSUBE',
]);

export function isGreedy({ fn, target }: { fn: MachineFunction; target: Subtarget }): boolean {
  return (target.switches.selectsBanksGreedily ?? false) && !fn.ir.attributes.has('optnone');
}

/** Declines an instruction whose usual mapping may not be the cheapest, or has a copy that has no price. */
export function checkUsualMappingWins(root: Instruction, needs: readonly Need[]): void {
  const repairs = repairsOf(root, needs);
  const copiesToScalar = repairs.some(
    ({ register, isResult, need }) => (isResult ? bankOf(register) : need) === 'sgpr',
  );
  const sourceBanks = new Set(root.sources.map((source) => bankOf(source)));
  const suitsOtherMapping =
    HAS_ALTERNATIVES.has(root.opcode) &&
    root.results.some((result) => bankOf(result)) &&
    (repairs.some(({ isResult }) => isResult) ||
      (sourceBanks.size === 1 && !sourceBanks.has(bankOf(root.register(0)))));
  if (copiesToScalar || suitsOtherMapping) {
    throw new NotModelled(`the choice that -regbankselect-greedy makes for ${root.operation} with these banks`);
  }
}
