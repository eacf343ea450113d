import type { Instruction } from '../../mir/instruction.ts';
import { withFlags } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { implicitDef, implicitUse } from './context.ts';

/** Ties consecutive new instructions together under a BUNDLE, whose operands sum up what they write and read. */
export function bundle(build: Builder, instructions: readonly Instruction[]): void {
  const written = new Set<PhysicalRegister>();
  const read = new Map<PhysicalRegister, RegisterOperand>();
  const noteUse = (operand: Operand): Operand => {
    if (operand.kind !== 'register' || operand.isDef || operand.register.isVirtual) return operand;
    const { register, isKill, isUndef } = operand;
    if ([...written].some((whole) => whole.contains(register))) return withFlags(operand, { isInternal: true });
    const earlier = read.get(register);
    read.set(
      register,
      implicitUse(register, { isKill: isKill || earlier?.isKill, isUndef: (earlier ?? operand).isUndef && isUndef }),
    );
    return operand;
  };
  for (const instruction of instructions) {
    build.edit(instruction, { operands: instruction.operands.map(noteUse) });
    instruction.isBundledWithPrevious = true;
    for (const operand of instruction.operands) {
      if (operand.kind === 'register' && operand.isDef && !operand.register.isVirtual) written.add(operand.register);
    }
  }
  const { block, cursor } = build;
  build.before(instructions[0]).insert('BUNDLE', [...[...written].map(implicitDef), ...read.values()]);
  build.at(block, cursor);
}
