// `killed` on the source of a generic instruction. No pass writes one, but people do.
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { withFlags } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleSet } from '../../rewrite/rule-set.ts';
import type { SelectContext, SelectRule } from './context.ts';

export const killFlagStep: RuleSummary = { id: 'select.kill-flag', opcodes: [] };

const reads = (operand: Operand, register: VirtualRegister): boolean =>
  operand.kind === 'register' && !operand.isDef && operand.register === register;

export class KillFlags {
  private readonly killed = new Map<Instruction, VirtualRegister[]>();

  constructor(fn: MachineFunction) {
    for (const instruction of fn.mayHave('virtualKill') ? fn.instructions : []) {
      if (!instruction.isGeneric) continue;
      for (const operand of instruction.operands) {
        if (operand.kind !== 'register' || !operand.isKill) continue;
        const { register } = operand;
        if (!register.isVirtual || register.useCount > 1) decline(instruction, 'a value that is read twice');
        this.killed.set(instruction, [...(this.killed.get(instruction) ?? []), register]);
      }
    }
  }

  get isEmpty(): boolean {
    return this.killed.size === 0;
  }

  declineIfFolded(root: Instruction): void {
    const isReadAnew = (register: VirtualRegister): boolean => register.users.some((user) => user !== root);
    if (this.killed.get(root)?.some(isReadAnew)) decline(root, 'an instruction that is folded into another');
  }

  /** Selects `root`, and marks the new readers of what it killed. */
  carryOver(root: Instruction, context: SelectContext, rules: RuleSet<SelectContext, SelectRule>): void {
    const { build, tracer } = context;
    const address = root.operands[1];
    const { id, killed } = rules.apply(root, context);
    const registers = this.killed.get(root);
    if (!registers) return;
    if (killed === 'left alone') return;
    if (!killed) decline(root, `the sources of the rule ${id}`);
    for (const register of registers) {
      const [reader] = register.users;
      if (!reader || (killed === 'stays on data' && reads(address, register))) continue;
      if (register.useCount > 1 || reader.opcode === 'COPY') decline(reader, 'a value that has to be copied');
      const index = reader.operands.findIndex((operand) => reads(operand, register));
      const marked = withFlags(reader.operand(index, 'register'), { isKill: true });
      const why = (): string => `${reader.opcode} is now the last reader of ${register}, so it takes over \`killed\`.`;
      tracer.rewrite({ rule: killFlagStep.id, root: reader, why }, () => build.setOperand(reader, index, marked));
    }
  }
}

function decline(instruction: Instruction, place: string): never {
  throw new NotModelled(`the flag \`killed\` on ${place}`, instruction);
}
