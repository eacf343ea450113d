// A value's bank follows from its uniformity alone. Whether an instruction exists for those banks is settled later.
import type { Uniformity } from '../../../../analysis/uniformity.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Bank, Register, VirtualRegister } from '../../../../mir/registers.ts';
import { S1 } from '../../../../mir/types.ts';
import { redirect, standAfter } from '../../../../rewrite/after-definition.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { ANY_OPCODE } from '../../../../rewrite/pass.ts';
import type { Guard, Rule, RuleContext } from '../../../../rewrite/rule.ts';

export interface AssignmentContext extends RuleContext {
  readonly uniformity: Uniformity;
  readonly execMasks: ReadonlySet<Register>;
}

type AssignedBank = Exclude<Bank, 'agpr'>;

/** The lane-mask pass marks with a use of EXEC the copy in which each lane keeps a loop's last value. */
function outlivesLoop({ definition }: Register, { target }: AssignmentContext): boolean {
  return definition?.opcode === 'COPY' && definition.operands.length === 3 && definition.register(2) === target.exec;
}

function bankFor(register: Register, context: AssignmentContext): AssignedBank {
  const isScalar = !context.uniformity.isDivergent(register) || context.execMasks.has(register);
  if (isScalar && !outlivesLoop(register, context)) return 'sgpr';
  return register.type === S1 ? 'vcc' : 'vgpr';
}

/** The results that this pass gives a bank. A copy may keep its class. */
function resultsOf(root: Instruction): VirtualRegister[] {
  return root.results.filter(
    (result): result is VirtualRegister => result.isVirtual && (root.isGeneric || !result.registerClass),
  );
}

/** Generic instructions deal only in banks, so a copy stands between them and any register that has a class. */
function crossesClass(source: Register): boolean {
  return source.registerClass !== undefined && !source.definition?.isGeneric;
}

function assignResult(build: Builder, root: Instruction, result: VirtualRegister, bank: Bank): void {
  if (!result.registerClass) return build.setBank(result, bank);
  const banked = on(build, bank).register(result.type!);
  build.setOperand(root, root.results.indexOf(result), banked);
  standAfter(build, root).value('COPY', result, banked);
  for (const user of result.users) if (user.isGeneric) redirect(build, user, result, banked);
}

function assign(build: Builder, root: Instruction, context: AssignmentContext): void {
  for (const result of resultsOf(root)) assignResult(build, root, result, bankFor(result, context));
  if (!root.isGeneric) return;
  root.operands.forEach((operand, index) => {
    if (operand.kind !== 'register' || operand.isDef || !crossesClass(operand.register)) return;
    const source = operand.register;
    if (root.isPhi) standAfter(build, source.definition);
    else build.before(root);
    build.setOperand(root, index, on(build, bankFor(source, context)).value('COPY', root.type(index), source));
  });
}

function explainDivergence(result: Register, context: AssignmentContext): string {
  return context.uniformity.causeOf(result)?.reason ?? 'Each lane keeps in it the value from its own last iteration.';
}

const REASONS: Record<AssignedBank, (result: Register, context: AssignmentContext) => string> = {
  sgpr: (result, { execMasks }) =>
    `${result} is ${execMasks.has(result) ? 'a set of lanes for control flow' : 'uniform'}, so the wave holds it once, in SGPRs.`,
  vgpr: (result, context) => `${result} is divergent, so it goes in VGPRs. ${explainDivergence(result, context)}`,
  vcc: (result, context) =>
    `${result} is a divergent boolean, so it is a lane mask. ${explainDivergence(result, context)}`,
};

function givesResultOn(bank: Bank): Guard<unknown, AssignmentContext> {
  return {
    holds: (root, context) => resultsOf(root).length > 0 && bankFor(root.register(0), context) === bank,
    whyNot(root, context) {
      if (resultsOf(root).length === 0) return `This ${root.opcode} has no result that needs a bank.`;
      return REASONS[bankFor(root.register(0), context)](root.register(0), context);
    },
  };
}

export const assignmentRules: Rule<AssignmentContext>[] = [
  ...(['sgpr', 'vgpr', 'vcc'] as const).map((bank): Rule<AssignmentContext> => ({
    id: `uniform-banks.${bank}`,
    opcodes: [ANY_OPCODE],
    guards: [givesResultOn(bank)],
    emit: (build, _match, context, root) => assign(build, root, context),
    why: (_match, context, root) => REASONS[bank](root.register(0), context),
  })),
  {
    id: 'uniform-banks.leave-class',
    opcodes: [ANY_OPCODE],
    shape: 'a generic instruction that reads a register with a class',
    match: (root) => (root.isGeneric ? root.sources.find(crossesClass) : undefined),
    mismatch: (root) => (root.isGeneric ? 'it reads none' : `${root.opcode} is not generic`),
    emit: (build, _match, context, root) => assign(build, root, context),
    why: (source) =>
      `${source} has a register class, and generic instructions read only banks, so it is copied to one.`,
  },
];
