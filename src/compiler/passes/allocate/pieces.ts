// What the lowering rules share: parts of registers, and copies into them.
import type { Instruction } from '../../mir/instruction.ts';
import { def, isRegisterOperand, use } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register, SubRegisterIndex, VirtualRegister } from '../../mir/registers.ts';
import type { Builder, Source } from '../../rewrite/builder.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { SCC, subRegisterOf } from '../../target/physical-registers.ts';
import { composeSubRegisters, subRegisterAt } from '../../target/sub-registers.ts';

export const { rule } = ruleMakers<RuleContext>();

/** Reads what the operand reads, without its marks, which may not hold in another place. */
function reread({ register, subRegister, isUndef }: RegisterOperand): RegisterOperand {
  return use(register, { subRegister, isUndef });
}

export function sourceAt(instruction: Instruction, index: number): RegisterOperand {
  return reread(instruction.operand(index, 'register'));
}

export function partOf(operand: RegisterOperand, index: SubRegisterIndex): RegisterOperand {
  const { register, subRegister, isUndef } = operand;
  if (!register.isVirtual) return use(subRegisterOf(register, index) ?? register, { isUndef });
  return use(register, { subRegister: composeSubRegisters(subRegister, index), isUndef });
}

export function widthOf({ register, subRegister }: RegisterOperand): number {
  return subRegister?.bits ?? register.registerClass?.bits ?? register.bits;
}

function isUndefined({ register, isUndef }: RegisterOperand): boolean {
  return isUndef || (register.isVirtual && register.definitions.every(({ opcode }) => opcode === 'IMPLICIT_DEF'));
}

/** An undefined source needs no move, and no register until here. */
export function copyInto(
  build: Builder,
  destination: VirtualRegister | RegisterOperand,
  source: RegisterOperand,
): void {
  if (isUndefined(source)) build.emit('IMPLICIT_DEF', [destination], []);
  else build.emit('COPY', [destination], [reread(source)]);
}

export type Piece = readonly [source: RegisterOperand, index: SubRegisterIndex];

/** Defines a tuple piece by piece. The first piece is marked as reading nothing of the old value. */
export function assemble(build: Builder, tuple: VirtualRegister, pieces: readonly Piece[]): void {
  pieces.forEach(([source, index], position) => {
    const subRegister = index.bits === tuple.registerClass!.bits ? undefined : index;
    copyInto(build, def(tuple, { subRegister, isUndef: subRegister && position === 0 }), source);
  });
}

/** Makes the root's result from these. */
export function join(build: Builder, root: Instruction, dwords: readonly Register[]): void {
  const parts = dwords.flatMap((value, dword): Source[] => [
    value,
    { kind: 'subRegisterIndex', index: subRegisterAt(dword) },
  ]);
  build.emit('REG_SEQUENCE', [root.register(0)], parts);
}

/** Whether the instruction, or one after it, reads what SCC holds just before it. */
export function isSccLiveAt(start: Instruction): boolean {
  for (let instruction: Instruction | undefined = start; instruction; instruction = instruction.next) {
    const mentions = instruction.operands.filter(isRegisterOperand).filter(({ register }) => register === SCC);
    if (mentions.length > 0) return mentions.some(({ isDef }) => !isDef);
  }
  return start.block!.successors.some(({ liveIns }) => liveIns.some(({ register }) => register === SCC));
}
