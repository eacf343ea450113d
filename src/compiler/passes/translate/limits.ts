// What llc's translator gives up on, and what it treats in ways that the rules here would miss.
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { FLOAT_OPCODES, isCast } from '../../ir/operation.ts';
import { scalarOf } from '../../ir/types.ts';
import { NotModelled, Rejection } from '../../rewrite/failures.ts';
import { lowLevelTypeOf } from './low-level-types.ts';

const COMPUTING: readonly string[] = [...FLOAT_OPCODES, 'fneg', 'fcmp', 'call', 'atomicrmw'];
const IGNORES_BUNDLES = ['llvm.assume', 'llvm.donothing'];
/** These access memory in ways that only later GPUs have. */
const OF_LATER_GPUS = /^llvm\.amdgcn\.(?:cluster\.load|cooperative|ds\.atomic\.|global\.(?:load|store)\.async)/;

function computesInBfloat({ opcode, type, operands }: IrInstruction): boolean {
  if (!COMPUTING.includes(opcode) && !isCast(opcode)) return false;
  if (scalarOf(type).text !== 'bfloat' && !operands.some((operand) => scalarOf(operand.type).text === 'bfloat'))
    return false;
  return opcode !== 'bitcast' || lowLevelTypeOf(type) !== lowLevelTypeOf(operands[0].type);
}

export function checkInstruction(instruction: IrInstruction): void {
  if (computesInBfloat(instruction)) {
    throw new Rejection(
      `MIR's types do not tell bfloat from half, so LLVM 22 gives up on a ${instruction.opcode} with bfloat values.`,
    );
  }
  const name = intrinsicOf(instruction)?.name ?? '';
  if (OF_LATER_GPUS.test(name)) throw new NotModelled(`${name}, which none of the GPUs here has`);
  const bundle = instruction.details.call?.bundles?.find(
    ({ tag }) => tag === 'dereferenceable' || !IGNORES_BUNDLES.includes(name),
  );
  if (bundle) throw new NotModelled(`the operand bundle "${bundle.tag}"`);
}
