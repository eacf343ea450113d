// A copy between physical registers, and what the rules for each kind of copy share.
import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import { use, withFlags } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import type { Guard } from '../../rewrite/rule.ts';
import { halfOf, SCC, shortName, subRegisterOf, tuple } from '../../target/physical-registers.ts';
import { baseClassOf } from '../../target/register-classes.ts';
import { subRegisterIndexByNumber } from '../../target/sub-registers.ts';
import { implicitDef, implicitOperands, physical, rule } from './context.ts';
import type { ExpandContext, ExpandRule } from './context.ts';

export type Kind = 'sgpr' | 'vgpr' | 'agpr' | 'scc';

export interface Copy {
  readonly to: PhysicalRegister;
  readonly from: PhysicalRegister;
  /** The source is dead afterwards. */
  readonly isKill: boolean;
  readonly root: Instruction;
}

export const COPY_OPCODES: readonly OpcodeName[] = ['COPY', 'SUBREG_TO_REG'];

/** VCC, EXEC, M0 and their kin count as SGPRs. */
function kindOf(register: PhysicalRegister): Kind | undefined {
  return register === SCC ? 'scc' : (baseClassOf(register)?.file as Kind | undefined);
}

export function sourceIndex({ opcode }: Instruction): number {
  return opcode === 'COPY' ? 1 : 2;
}

/** As written, before halves are matched up. SUBREG_TO_REG copies into a part of its result. */
export function writtenCopy(root: Instruction): Copy {
  const [whole, from] = [physical(root, 0), physical(root, sourceIndex(root))];
  const part = root.opcode === 'COPY' ? undefined : root.operands[3];
  const index =
    part && (part.kind === 'subRegisterIndex' ? part.index : subRegisterIndexByNumber(Number(root.immediate(3))));
  const to = index ? subRegisterOf(whole, index)! : whole;
  return { to, from, isKill: root.operand(sourceIndex(root), 'register').isKill, root };
}

/** A copy between a half and a whole register stands for one with the low half. AGPRs move only as wholes. */
export function readCopy(root: Instruction): Copy {
  const copy = writtenCopy(root);
  const { to, from } = copy;
  if (!to.half && !from.half) return copy;
  const hasAgpr = to.file === 'agpr' || from.file === 'agpr';
  const isLow = to.half !== 'hi16' && from.half !== 'hi16';
  const [toHalf, fromHalf] = [to, from].map((register) =>
    register.count === 1 && !register.half ? halfOf(register, 'lo16') : register,
  );
  if (hasAgpr && isLow && toHalf !== fromHalf && kindOf(wholeOf(to)) !== 'sgpr')
    return { ...copy, to: wholeOf(to), from: wholeOf(from) };
  return { ...copy, to: toHalf, from: fromHalf };
}

export function wholeOf({ file, first, count }: PhysicalRegister): PhysicalRegister {
  return tuple(file, first, count);
}

export function sourceOf({ from, isKill }: Copy): RegisterOperand {
  return use(from, { isKill });
}

const KIND_NAMES = { sgpr: 'SGPRs', vgpr: 'VGPRs', agpr: 'AGPRs', scc: 'SCC' };

export interface CopyRule {
  readonly id: string;
  readonly to: readonly Kind[];
  readonly from: readonly Kind[];
  /** Left out, the rule takes whole registers and tuples of equal width. */
  readonly widths?: { readonly description: string; fit(to: PhysicalRegister, from: PhysicalRegister): boolean };
  readonly guards?: readonly Guard<Copy, ExpandContext>[];
  emit(build: Builder, copy: Copy, context: ExpandContext): void;
  /** The registers are named as assembly names them. */
  why(to: string, from: string, copy: Copy, context: ExpandContext): string;
}

const EQUAL_WIDTHS = {
  description: 'whole registers',
  fit: (to: PhysicalRegister, from: PhysicalRegister): boolean => !to.half && to.bits === from.bits,
};

export function ofWidth(...sizes: number[]): CopyRule['widths'] {
  return {
    description: `${sizes.join(' or ')} bits`,
    fit: (to, from) => to.bits === from.bits && sizes.includes(to.bits),
  };
}

export function copyRule({ id, to, from, widths = EQUAL_WIDTHS, guards, emit, why }: CopyRule): ExpandRule {
  const names = (kinds: readonly Kind[]): string => kinds.map((kind) => KIND_NAMES[kind]).join(' or ');
  return rule<Copy>({
    id,
    opcodes: COPY_OPCODES,
    shape: `a copy of ${widths.description} from ${names(from)} to ${names(to)}`,
    match: (root) => {
      const copy = readCopy(root);
      const hasKinds = to.includes(kindOf(wholeOf(copy.to))!) && from.includes(kindOf(wholeOf(copy.from))!);
      return hasKinds && widths.fit(copy.to, copy.from) ? copy : undefined;
    },
    guards,
    emit: (build, copy, context) => {
      emit(build, copy, context);
      keepImplicitOperands(build, copy);
    },
    why: (copy, context) => why(shortName(copy.to), shortName(copy.from), copy, context),
  });
}

/** The last move takes over what the copy said of other registers, but must not kill what was just written. */
function keepImplicitOperands(build: Builder, { root, to }: Copy): void {
  const last = root.previous!;
  const whole = physical(root, 0);
  const revive = (operand: RegisterOperand): RegisterOperand =>
    operand.isKill && !operand.register.isVirtual && operand.register.overlaps(whole)
      ? withFlags(operand, { isKill: false })
      : operand;
  const isDefined = last.operands.some(
    (operand) => operand.kind === 'register' && operand.isDef && operand.register === whole,
  );
  const extra =
    root.opcode === 'COPY' ? implicitOperands(root).map(revive) : isDefined || to === whole ? [] : [implicitDef(whole)];
  if (extra.length > 0) build.edit(last, { operands: [...last.operands, ...extra] });
}
