import { MalformedOperand } from '../../mir/instruction.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { def, use } from '../../mir/operands.ts';
import type { RegisterFlags, RegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { Rule, RuleContext } from '../../rewrite/rule.ts';
import { tuple } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import type { AgprRoutes } from './agpr-routes.ts';

export interface ExpandContext extends RuleContext {
  readonly routes: AgprRoutes;
}

export type ExpandRule = Rule<ExpandContext>;

export const { rule } = ruleMakers<ExpandContext>();

export function physical(instruction: Instruction, index: number): PhysicalRegister {
  const register = instruction.register(index);
  if (register.isVirtual) throw new MalformedOperand(instruction, index, 'a physical register');
  return register;
}

/** `count` registers of a tuple, from its `offset`th. */
export function partOf({ file, first }: PhysicalRegister, offset: number, count = 1): PhysicalRegister {
  return tuple(file, first + offset, count);
}

export function implicitDef(register: PhysicalRegister): RegisterOperand {
  return def(register, { isImplicit: true });
}

export function implicitUse(register: PhysicalRegister, flags?: RegisterFlags): RegisterOperand {
  return use(register, { ...flags, isImplicit: true });
}

export function implicitOperands({ operands }: Instruction): RegisterOperand[] {
  return operands.filter((operand): operand is RegisterOperand => operand.kind === 'register' && operand.isImplicit);
}

export const hasWideVectorMove = (target: Subtarget): boolean => target.has('gfx940-insts');
export const hasPackedMove = (target: Subtarget): boolean => target.has('gfx90a-insts');

/** The modifiers of V_PK_MOV_B32 that pick a source's low or high dword. */
export const PACKED_LOW = 8;
export const PACKED_HIGH = 12;
/** Its clamp, op_sel and negation fields. */
export const PACKED_DEFAULTS = [0, 0, 0, 0, 0];
