// Ways to meet a goal on registers without doing what it asks.
import { hasVirtualRegisters, fileOf } from '../compiler/analysis/pressure.ts';
import { spillsOf } from '../compiler/analysis/spills.ts';
import type { MachineFunction } from '../compiler/mir/function.ts';
import type { RegisterOperand } from '../compiler/mir/operands.ts';
import type { Register } from '../compiler/mir/registers.ts';
import type { Subtarget } from '../compiler/target/subtarget.ts';
import type { CountCheck } from './schema.ts';

/** A text as it was written, and as it leaves the stage that is checked. */
export interface Version {
  readonly written: MachineFunction;
  readonly staged: MachineFunction;
}

const TRAP_FILES = ['ttmp', 'tba', 'tma'];
/** Special registers that can keep a scalar, and that a count of SGPRs leaves out. */
const SPECIAL_FILES = ['vcc', 'm0', 'exec', 'flat_scr', 'xnack_mask'];
const REGISTER_COUNTS = ['sgprs', 'vgprs', 'agprs', 'waves', 'spills', 'reloads'];

const operandsOf = (fn: MachineFunction): RegisterOperand[] =>
  fn.instructions.flatMap(({ operands }) => operands.filter((operand) => operand.kind === 'register'));

const hasStack = ({ frame }: MachineFunction): boolean => frame.objects.length > 0;
const spills = (fn: MachineFunction): boolean => spillsOf(fn).length > 0;

/** A carry or a condition that an instruction leaves in VCC of itself is no choice of the author's. */
function writtenIn(fn: MachineFunction, file: string): Register | undefined {
  return operandsOf(fn).find(
    ({ register, isDef, isImplicit }) => isDef && !isImplicit && !register.isVirtual && register.file === file,
  )?.register;
}

/** Why the answer's count means nothing, in lesson markup. Whatever the solution does, an answer may do too. */
export function hidingPlace(
  check: CountCheck,
  answer: Version,
  solution: () => Version,
  target: Subtarget,
): string | undefined {
  const registers = operandsOf(answer.staged).map(({ register }) => register);
  const agpr = !target.has('mai-insts') && registers.find((register) => fileOf(register) === 'agpr');
  if (agpr) return `It uses \`${agpr.name}\`, and ${target.name} has no AGPRs.`;

  const borrowedFrom = (files: readonly string[]): Register | undefined =>
    files
      .map((file) => writtenIn(answer.written, file))
      .find((register) => register && !register.isVirtual && !writtenIn(solution().written, register.file));
  const trap = borrowedFrom(TRAP_FILES);
  if (trap) return `It writes \`${trap.name}\`, which belongs to the trap handler.`;
  const special = check.count === 'sgprs' && borrowedFrom(SPECIAL_FILES);
  if (special) return `It keeps a value in \`${special.name}\`, a special register. Use only numbered SGPRs for that.`;

  if (!REGISTER_COUNTS.includes(check.count)) return undefined;
  if (hasStack(answer.written) && !hasStack(solution().written))
    return 'It keeps a value on the stack, which is a spill by another name.';
  const countsSpills = check.count === 'spills' || check.count === 'reloads';
  if (!countsSpills && spills(answer.staged) && !spills(solution().staged))
    return 'It spills, and this goal is to be met without that.';

  // The peak of live registers is only a lower bound: it knows nothing of alignment, or of cycles of moves.
  const virtual = registers.find(({ isVirtual }) => isVirtual);
  if (virtual && !hasVirtualRegisters(solution().staged))
    return `\`${virtual.name}\` is virtual, and this goal counts physical registers. Choose one for it.`;
  return undefined;
}
