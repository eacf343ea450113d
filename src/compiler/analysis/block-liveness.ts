// What is live between blocks: the usual backward data flow, with one bit for each dword that crosses an edge.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Register } from '../mir/registers.ts';
import { BitSet } from './bit-set.ts';
import { postOrder } from './control-flow.ts';

type Lanes = ReadonlyMap<Register, number>;

export interface BlockEffect {
  /** Read before the block writes them. */
  readonly exposed: Lanes;
  /** Whose old value the block ends. It may leave out what crosses no edge. */
  readonly ended: Lanes;
  /** What the phis of its successors read from it. */
  readonly passedOn: Lanes;
}

export class BlockLiveness {
  private readonly places = new Map<Register, { readonly first: number; readonly count: number }>();
  /** By bit. Physical registers come first. */
  private readonly owners: Register[] = [];
  private readonly physicalBits: number;
  private readonly ins = new Map<Block, BitSet>();
  private readonly outs = new Map<Block, BitSet>();

  constructor(fn: MachineFunction, effects: ReadonlyMap<Block, BlockEffect>) {
    const crossing = new Map<Register, number>();
    for (const { exposed, passedOn } of effects.values()) {
      for (const [register, lanes] of [...exposed, ...passedOn])
        crossing.set(register, lanes | (crossing.get(register) ?? 0));
    }
    for (const { exit } of fn.blocks) for (const register of exit?.handedOn ?? []) crossing.set(register, 1);
    for (const [register, lanes] of crossing) if (!register.isVirtual) this.number(register, lanes);
    this.physicalBits = this.owners.length;
    for (const [register, lanes] of crossing) if (register.isVirtual) this.number(register, lanes);
    this.solve(fn, effects);
  }

  liveIn(block: Block): Lanes {
    return this.decode(this.ins.get(block)!);
  }

  liveOut(block: Block): Lanes {
    return this.decode(this.outs.get(block)!);
  }

  physicalOut(block: Block): Register[] {
    return BitSet.EMPTY.differences(this.outs.get(block)!, this.physicalBits).map((bit) => this.owners[bit]);
  }

  lanesOut(block: Block, register: Register): number {
    const [live, place] = [this.outs.get(block)!, this.places.get(register)];
    let lanes = 0;
    for (let lane = 0; place && lane < place.count; lane++) if (live.has(place.first + lane)) lanes |= 1 << lane;
    return lanes;
  }

  /** The registers that are not live in the same lanes at the end of one block as at the start of the other. */
  differing(above: Block, below: Block | undefined): Register[] {
    const arriving = below ? this.ins.get(below)! : BitSet.EMPTY;
    return arriving.differences(this.outs.get(above)!).map((bit) => this.owners[bit]);
  }

  private number(register: Register, lanes: number): void {
    const count = 32 - Math.clz32(lanes);
    this.places.set(register, { first: this.owners.length, count });
    for (let lane = 0; lane < count; lane++) this.owners.push(register);
  }

  private addBits(bits: number[], register: Register, lanes: number): void {
    const place = this.places.get(register);
    for (let lane = 0; place && lane < place.count; lane++) if ((lanes >> lane) & 1) bits.push(place.first + lane);
  }

  private bitsOf(live: Lanes): number[] {
    const bits: number[] = [];
    for (const [register, lanes] of live) this.addBits(bits, register, lanes);
    return bits;
  }

  private decode(bits: BitSet): Lanes {
    const live = new Map<Register, number>();
    for (const bit of BitSet.EMPTY.differences(bits)) {
      const register = this.owners[bit];
      live.set(register, (live.get(register) ?? 0) | (1 << (bit - this.places.get(register)!.first)));
    }
    return live;
  }

  private solve(fn: MachineFunction, effects: ReadonlyMap<Block, BlockEffect>): void {
    const transfers = new Map<Block, { removed: number[]; added: number[]; empty: number[] }>();
    for (const [block, { exposed, ended, passedOn }] of effects) {
      const [empty, leaving]: number[][] = [[], this.bitsOf(passedOn)];
      for (const register of block.exit?.empty ?? []) this.addBits(empty, register, 1);
      for (const register of block.exit?.handedOn ?? []) this.addBits(leaving, register, 1);
      transfers.set(block, { removed: this.bitsOf(ended), added: this.bitsOf(exposed), empty });
      this.outs.set(block, BitSet.EMPTY.edited([], leaving));
    }
    const order = [...new Set([...postOrder(fn), ...fn.blocks])];
    // Whole sweeps in post-order carry a value through many loops at once, where a queue would take one at a time.
    for (const stale = new Set(order); stale.size > 0;) {
      for (const block of order) {
        if (!stale.delete(block)) continue;
        const { removed, added } = transfers.get(block)!;
        const live = this.outs.get(block)!.edited(removed, added);
        this.ins.set(block, live);
        for (const predecessor of block.predecessors) {
          const known = this.outs.get(predecessor)!;
          const grown = known.union(live.edited(transfers.get(predecessor)!.empty, []));
          if (grown === known) continue;
          this.outs.set(predecessor, grown);
          stale.add(predecessor);
        }
      }
    }
  }
}
