// A lane mask that several blocks update, kept in SSA form.
import type { Block } from '../../mir/block.ts';
import type { Register, RegisterClass } from '../../mir/registers.ts';
import { S1 } from '../../mir/types.ts';
import { standAfter } from '../../rewrite/after-definition.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';

/** A value, or the block whose phi is to give it. */
type Value = Register | Block;

export class MaskVariable {
  private readonly atEnd = new Map<Block, Register>();
  private readonly atStart = new Map<Block, Register>();

  constructor(
    private readonly build: Builder,
    private readonly registerClass: RegisterClass,
  ) {}

  newMask(): Register {
    return this.build.register({ type: S1, registerClass: this.registerClass });
  }

  /** Says what the mask is when `block` ends. */
  define(block: Block, mask: Register): Register {
    this.atEnd.set(block, mask);
    return mask;
  }

  /** No lane has a bit in the mask yet when `block` ends. */
  defineAsUnset(block: Block): void {
    this.define(block, this.build.at(block, firstTerminator(block)).value('IMPLICIT_DEF', this.newMask()));
  }

  /** Computes the mask that `define` promised for `block`: active lanes take `bits`, and the rest keep theirs. */
  update(block: Block, bits: Register): void {
    const { build } = this;
    const { waveSize, exec } = build.target;
    const [old, fresh] = [this.onEntering(block), bits].map((mask) =>
      standAfter(build, mask.definition).value('COPY', this.newMask(), mask),
    );
    build.at(block, firstTerminator(block));
    const kept = build.value(`S_ANDN2_B${waveSize}`, this.newMask(), old, exec);
    const added = build.value(`S_AND_B${waveSize}`, this.newMask(), exec, fresh);
    build.value(`S_OR_B${waveSize}`, this.atEnd.get(block)!, kept, added);
  }

  /** The mask at the start of `block`, with whatever phis that takes. */
  onEntering(block: Block): Register {
    if (!this.atEnd.has(block)) return this.onLeaving(block);
    if (!this.atStart.has(block)) this.atStart.set(block, this.joinInputs(block));
    return this.atStart.get(block)!;
  }

  private joinInputs(block: Block): Register {
    const inputs = new Set(block.predecessors.map((predecessor) => this.onLeaving(predecessor)));
    if (inputs.size === 1) return [...inputs][0];
    if (inputs.size > 1) return this.emitPhi(block, this.newMask());
    return this.build.at(block, firstTerminator(block)).value('IMPLICIT_DEF', this.newMask());
  }

  private onLeaving(block: Block): Register {
    if (!this.atEnd.has(block)) this.fill(this.reachedByDefinitions(block));
    return this.atEnd.get(block)!;
  }

  /** The blocks through which a defined mask flows to `block`. Where none can, the mask is made undefined. */
  private reachedByDefinitions(block: Block): Set<Block> {
    const behind = new Set([block]);
    for (const each of behind) if (!this.atEnd.has(each)) each.predecessors.forEach((from) => behind.add(from));
    const reached = new Set([...behind].filter((each) => this.atEnd.has(each)));
    for (const each of reached) for (const to of each.successors) if (behind.has(to)) reached.add(to);

    const open = new Set([...reached].filter((each) => !this.atEnd.has(each)));
    for (const each of new Set([block, ...[...open].flatMap(({ predecessors }) => predecessors)])) {
      if (!reached.has(each))
        this.define(each, this.build.at(each, each.firstNonPhi).value('IMPLICIT_DEF', this.newMask()));
    }
    return open;
  }

  /** Gives each block a phi, and then does without every phi that has only one input besides itself. */
  private fill(open: ReadonlySet<Block>): void {
    const replacements = new Map<Value, Value>();
    const valueOf = (block: Block): Value => {
      let value: Value = this.atEnd.get(block) ?? block;
      while (replacements.has(value)) value = replacements.get(value)!;
      if (open.has(block) && value !== block) replacements.set(block, value);
      return value;
    };
    for (let count = -1; count !== replacements.size;) {
      count = replacements.size;
      for (const block of open) {
        if (replacements.has(block)) continue;
        const inputs = new Set(block.predecessors.map(valueOf));
        inputs.delete(block);
        if (inputs.size === 1) replacements.set(block, [...inputs][0]);
      }
    }
    const values = [...open].map((block) => [block, valueOf(block)] as const);
    const phis = new Map<Value, Register>(
      values.filter(([block, value]) => block === value).map(([block]) => [block, this.newMask()]),
    );
    for (const [block, value] of values)
      this.atStart.set(block, this.define(block, phis.get(value) ?? (value as Register)));
    for (const [block, mask] of phis) this.emitPhi(block as Block, mask);
  }

  private emitPhi(block: Block, mask: Register): Register {
    const inputs = block.predecessors.flatMap((from) => [this.atEnd.get(from)!, from]);
    return this.build.at(block, block.first).value('PHI', mask, ...inputs);
  }
}
