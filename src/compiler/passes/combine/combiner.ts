import { postOrder } from '../../analysis/control-flow.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import type { ChangeObserver } from '../../rewrite/builder.ts';
import type { RuleSet } from '../../rewrite/rule-set.ts';
import { Worklist } from '../../rewrite/worklist.ts';
import { isTriviallyDead } from '../../target/instruction-traits.ts';
import type { CombineContext, CombineRule } from './context.ts';
import { readersOf } from './facts/readers.ts';

export const DEAD_CODE = { id: 'combine.dead-code', opcodes: [] };

/**
 * Visits each instruction once, from the top, and again whenever a combine touches it or its neighbours. It does not
 * run to a fixed point, so which combines are found depends on this order of events.
 */
export class Combiner implements ChangeObserver {
  private readonly waiting: Worklist;
  /** What the combine under way has made or edited. */
  private readonly touched: Worklist;
  /** Registers that may have lost a reader to it. */
  private readonly released: Worklist<VirtualRegister>;

  constructor(
    private readonly rules: RuleSet<CombineContext, CombineRule>,
    private readonly context: CombineContext,
  ) {
    this.waiting = new Worklist(context.fn.nextInstructionId);
    this.touched = new Worklist(context.fn.nextInstructionId);
    this.released = new Worklist(context.fn.registers.length);
  }

  run(): void {
    const { context } = this;
    for (const block of postOrder(context.fn)) {
      // The legalizer leaves little dead code, so only the first combiner sweeps for it.
      for (const each of block.instructions.reverse())
        if (!context.isBeforeLegalizer || !this.eraseIfDead(each)) this.waiting.add(each);
    }
    context.build.observers.push(this);
    for (let root; (root = this.waiting.take());) {
      const applied = this.rules.tryApply(root, context);
      if (applied && !applied.isFalseStart) this.revisitNeighbours();
    }
  }

  created(instruction: Instruction): void {
    this.touched.add(instruction);
  }

  changing(instruction: Instruction): void {
    for (const source of instruction.sources) if (source.isVirtual) this.released.add(source);
  }

  changed(instruction: Instruction): void {
    this.touched.add(instruction);
  }

  erasing(instruction: Instruction): void {
    this.waiting.delete(instruction);
    this.touched.delete(instruction);
    this.changing(instruction);
  }

  private revisitNeighbours(): void {
    for (let instruction; (instruction = this.touched.take());) {
      if (this.eraseIfDead(instruction)) continue;
      for (const result of instruction.results) for (const reader of readersOf(result)) this.waiting.add(reader);
      this.waiting.add(instruction);
    }
    for (let register; (register = this.released.take());) {
      const { definition } = register;
      if (!definition || this.eraseIfDead(definition)) continue;
      const { soleReader } = register;
      if (soleReader) this.waiting.add(soleReader);
      this.waiting.add(definition);
    }
  }

  private eraseIfDead(root: Instruction): boolean {
    if (!isTriviallyDead(root)) return false;
    const { tracer, build } = this.context;
    const why = (): string => `Nothing reads the result of this ${root.opcode}, and it has no other effect.`;
    tracer.rewrite({ rule: DEAD_CODE.id, root, why }, () => build.erase(root));
    return true;
  }
}
