// One function as a file that llc reads.
import { cloneFunction } from '../../mir/clone.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { isRegisterOperand, withRegister } from '../../mir/operands.ts';
import { printExtract } from '../../syntax/ir-extract.ts';
import { infoOf } from '../../target/opcodes.ts';
import { VCC, VCC_LO } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

export function llcFileOf(fn: MachineFunction, module: string | undefined, target: Subtarget): string {
  return withSecondTypes(printExtract([target.waveSize === 32 ? withWholeVcc(fn) : fn], module, target));
}

/** Where two results share a type, as in G_UDIVREM, llc prints it only on the first, but needs it on both to read it. */
function withSecondTypes(text: string): string {
  return text.replace(
    /^( +[^\n=,(]*%\S+?(\([^\n)]+\)), [^\n=,(]*%[^\s(]+)(?= = (?:[a-z]+ )*G_(?:[SU]DIVREM|FSINCOS|FMODF) )/gm,
    '$1$2',
  );
}

/** In wave32, llc prints an opcode's implicit `$vcc` as `$vcc_lo`, but reads it only as `$vcc`. */
function withWholeVcc(fn: MachineFunction): MachineFunction {
  const copy = cloneFunction(fn);
  for (const instruction of copy.instructions) {
    const { implicitDefs, implicitUses } = infoOf(instruction);
    instruction.operands = instruction.operands.map((operand) => {
      if (!isRegisterOperand(operand) || !operand.isImplicit || operand.register !== VCC_LO) return operand;
      return (operand.isDef ? implicitDefs : implicitUses).includes(VCC) ? withRegister(operand, VCC) : operand;
    });
  }
  return copy;
}
