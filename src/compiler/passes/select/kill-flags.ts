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

const ruleIds = (text: string): ReadonlySet<string> =>
  new Set(
    text
      .trim()
      .split(/\s+/)
      .map((name) => `select.${name}`),
  );

/** LLVM hands the flag on in some rewrites and loses it in others. For a rule in no list, it depends. */
const HANDS_ON = ruleIds(`
  add.half-negated add.scalar add.scalar-negated add.vector bits.scalar-count bits.scalar-highest bits.vector-count
  bytes.swap carry.vector compare.vector extend.any-sgpr-32-64 extend.any-vgpr-16-32-true16 extend.any-vgpr-32-64
  extend.zero-sgpr-16-32 extend.zero-vgpr-16-32 extend.zero-vgpr-16-64 float.compare.scalar float.half-from-word
  float.half-to-word float.scalar float.sign.scalar float.sign.vector intrinsic.matrix intrinsic.vector logic.and-or
  logic.and-or-right logic.mask logic.or3 logic.scalar logic.vector mad.wide memory.scalar
  memory.scratch-buffer.offset mul.scalar pointer-add.add3 pointer-add.scalar pointer-add.vector shift.scalar
  shift.scalar-64 shift.vector smax.scalar smax.vector smin.scalar smin.vector smulh.scalar sub.vector umax.scalar
  umax.vector umin.scalar umin.vector umulh.scalar`);
const LEAVES_ALONE = ruleIds(`
  abs.scalar bit-field.extract bits.vector-highest branch.mask branch.scalar copy.plain extend.any-pair extend.free
  extend.scalar-pair extend.vector-field extend.vector-mask extract-element.relative extract-element.scalar
  float.accumulate float.canonicalize.max float.canonicalize.multiply float.compare.vector float.from-integer
  float.packed float.scalar-transcendental float.sign.scalar-double float.sign.vector-double float.vector hint
  insert-element.index-mode insert-element.relative insert-element.scalar intrinsic.compare intrinsic.counter
  intrinsic.ordered-counter median.half median.vector memory.lds.paired memory.scalar.immediate-offset
  memory.scalar.register-offset pack.constant pack.first-only pointer-mask.dwords pointer-mask.scalar-64 shift.packed
  stack.restore truncate.half-register truncate.pack tuple.insert`);
/** These take the address apart and put it together again, without the flag. */
const HANDS_ON_DATA = ruleIds(`
  memory.flat memory.global.scalar-base memory.global.vector-address memory.lds memory.lds.atomic memory.buffer.addr64
  memory.scratch-buffer.vector-address memory.scratch.vector-address`);

function listedFate(id: string): SelectRule['killed'] {
  if (LEAVES_ALONE.has(id)) return 'left alone';
  return HANDS_ON.has(id) ? 'handed on' : HANDS_ON_DATA.has(id) ? 'stays on data' : undefined;
}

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
    const { id, killed = listedFate(id) } = rules.apply(root, context);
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
