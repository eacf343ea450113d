// A lane mask that several blocks update, kept in SSA form.
import type { Block } from '../../mir/block.ts';
import type { Register, RegisterClass } from '../../mir/registers.ts';
import { S1 } from '../../mir/types.ts';
import { standAfter } from '../../rewrite/after-definition.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';
import { blocksOnTheWay, reachingDefinitions } from './phi-placement.ts';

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
    if (!this.atEnd.has(block)) this.fill(block);
    return this.atEnd.get(block)!;
  }

  /** Finds the mask in every block between its definitions and `goal`. Where none reaches, it is made undefined. */
  private fill(goal: Block): void {
    const way = blocksOnTheWay(goal, (block) => this.atEnd.has(block));
    const inside = new Set(way);
    for (const block of [goal, ...way.flatMap(({ predecessors }) => predecessors)]) {
      if (inside.has(block) || this.atEnd.has(block)) continue;
      this.define(block, this.build.at(block, block.firstNonPhi).value('IMPLICIT_DEF', this.newMask()));
    }
    const reaching = reachingDefinitions(way);
    const maskAfter = (block: Block): Register | undefined => this.atEnd.get(reaching.get(block)!);
    const joins: Block[] = [];
    for (const block of way.filter((each) => reaching.get(each) === each)) {
      const [first, ...others] = block.predecessors.map(maskAfter);
      const agreed = others.every((other) => other === first) ? first : undefined;
      if (!agreed) joins.push(block);
      this.define(block, agreed ?? this.newMask());
    }
    for (const block of way) this.atStart.set(block, this.define(block, maskAfter(block)!));
    for (const block of joins) this.emitPhi(block, this.atEnd.get(block)!);
  }

  private emitPhi(block: Block, mask: Register): Register {
    const inputs = block.predecessors.flatMap((from) => [this.atEnd.get(from)!, from]);
    return this.build.at(block, block.first).value('PHI', mask, ...inputs);
  }
}
