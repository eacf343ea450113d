// A callee that is allocated already destroys only the vector registers that it uses, so values may stay in the others.
import { calleeNameOf, calleeSavedOf } from '../../analysis/calls.ts';
import { singleRegistersOf } from '../../analysis/accesses.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { changeableRegisters, customMask, maskIndexOf, maskOf, preservedBy } from '../../target/register-masks.ts';

export const CALL_MASK_RULES: readonly RuleSummary[] = [
  { id: 'allocate.call.known', opcodes: ['SI_CALL'] },
  { id: 'allocate.call.mask', opcodes: ['SI_CALL'] },
];

const callsIn = ({ fn }: RuleContext): Instruction[] =>
  fn.instructions.filter((instruction) => instruction.opcode === 'SI_CALL' && maskOf(instruction));

function setMask(build: Builder, call: Instruction, preserved: readonly PhysicalRegister[]): void {
  build.setOperand(call, maskIndexOf(call), { kind: 'opaque', text: customMask(preserved) });
}

function namedIn(instructions: readonly Instruction[]): Set<PhysicalRegister> {
  const operands = instructions.flatMap(({ operands }) => operands.filter(isRegisterOperand));
  return new Set(operands.flatMap(({ register }) => (register.isVirtual ? [] : singleRegistersOf(register))));
}

export function widenCallMasks(context: RuleContext): void {
  const { build, tracer, target, calleeVectors } = context;
  for (const root of callsIn(context)) {
    const name = calleeNameOf(root);
    const used = name === undefined ? undefined : calleeVectors?.(name);
    if (!used) continue;
    const [usual, passed] = [preservedBy(root)!, namedIn([root])];
    const isUnused = ({ file, first }: PhysicalRegister): boolean =>
      (file === 'vgpr' || (file === 'agpr' && target.has('mai-insts'))) && first >= used[file];
    const preserved = changeableRegisters().filter((each) => usual.has(each) || (isUnused(each) && !passed.has(each)));
    const why = (): string =>
      `@${name} and all that it calls use ${used.vgpr > 0 ? `no VGPR above v${used.vgpr - 1}` : 'no VGPR'}, so the rest survive this call, and need no saving.`;
    tracer.rewrite({ rule: 'allocate.call.known', root, why }, () => setMask(build, root, preserved));
  }
}

/** A list of hundreds of registers says less than one of those that matter. */
export function trimCallMasks(context: RuleContext): void {
  const { fn, build, tracer, target } = context;
  const calls = callsIn(context).filter((call) => maskOf(call)!.startsWith('CustomRegMask'));
  if (calls.length === 0) return;
  const [named, owed] = [namedIn(fn.instructions), calleeSavedOf(fn, target)];
  for (const root of calls) {
    const preserved = [...preservedBy(root)!].filter((register) => named.has(register) || owed.has(register));
    const why = (): string =>
      'Of the registers that survive this call, its mask now lists only those that matter here.';
    tracer.rewrite({ rule: 'allocate.call.mask', root, why }, () => setMask(build, root, preserved));
  }
}
