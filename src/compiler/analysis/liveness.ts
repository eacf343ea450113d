// Which 32-bit lanes of which registers hold a value that may still be read.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { Accesses, halvesOf, singleRegistersOf } from './accesses.ts';
import type { Split } from './accesses.ts';
import { BlockLiveness } from './block-liveness.ts';
import type { BlockEffect } from './block-liveness.ts';

/**
 * For each live register, a mask with one bit for each dword. A physical tuple appears as its single registers.
 * Masks are 32-bit signed; the last bit stands for all further dwords of a wider generic value.
 */
export type LiveSet = Map<Register, number>;

function addLanes(live: LiveSet, register: Register, lanes: number): void {
  if (lanes !== 0) live.set(register, (live.get(register) ?? 0) | lanes);
}

export class Liveness {
  readonly accesses: Accesses;
  private readonly between: BlockLiveness;

  constructor(fn: MachineFunction, target: Subtarget, split: Split = singleRegistersOf) {
    this.accesses = new Accesses(fn, target, split);
    if (split !== halvesOf && this.accesses.writesHalves) this.endAtLoneHalves(fn, target);
    this.between = new BlockLiveness(fn, this.effectsOf(fn));
  }

  /** Without the results of the block's phis. */
  liveIn(block: Block): ReadonlyMap<Register, number> {
    return this.between.liveIn(block);
  }

  /** With what the phis of its successors read from it. */
  liveOut(block: Block): ReadonlyMap<Register, number> {
    return this.between.liveOut(block);
  }

  /** The physical registers of `liveOut`. */
  physicalOut(block: Block): Register[] {
    return this.between.physicalOut(block);
  }

  /**
   * For a walk up the whole function that has just passed `below`: the part of `liveOut(block)` that it may have wrong,
   * with 0 for what is dead. Values that are live across both blocks cost such a walk nothing.
   */
  corrections(block: Block, below: Block | undefined): Map<Register, number> {
    const { accesses, between } = this;
    const found = new Map<Register, number>();
    const correct = (register: Register): void => {
      if (!found.has(register)) found.set(register, between.lanesOut(block, register));
    };
    between.differing(block, below).forEach(correct);
    const [first, end] = accesses.rangeOf(below);
    for (let at = first; at < end; at++) correct(accesses.registers[accesses.slots[at]]);
    return found;
  }

  /** Turns the set that is live after an instruction into the set that is live before it. */
  stepBack(instruction: Instruction, live: LiveSet): void {
    for (const { register, ends } of this.accesses.writes(instruction)) {
      const lanes = (live.get(register) ?? 0) & ~ends;
      if (lanes) live.set(register, lanes);
      else live.delete(register);
    }
    // A phi's inputs are read at the ends of their blocks.
    if (instruction.isPhi) return;
    for (const { register, lanes } of this.accesses.sources(instruction)) addLanes(live, register, lanes);
  }

  /** Visits a block from its last instruction to its first. The set is reused between visits. */
  walkBack(block: Block, visit: (instruction: Instruction, liveAfter: ReadonlyMap<Register, number>) => void): void {
    const live = new Map(this.liveOut(block));
    for (let instruction = block.last; instruction; instruction = instruction.previous) {
      visit(instruction, live);
      this.stepBack(instruction, live);
    }
  }

  /** A register's life starts at a write to one half, if nothing is wanted from the other. */
  private endAtLoneHalves(fn: MachineFunction, target: Subtarget): void {
    const { accesses } = this;
    const byHalves = new Liveness(fn, target, halvesOf);
    for (const block of fn.blocks) {
      byHalves.walkBack(block, (instruction, live) => {
        accesses.writes(instruction).forEach(({ register, operand }, index) => {
          if (register.isVirtual || register.file !== 'vgpr') return;
          if (halvesOf(register).every((half) => half === operand.register || !live.has(half)))
            accesses.ends[accesses.firstWrite(instruction) + index] = 1;
        });
      });
    }
  }

  private effectsOf(fn: MachineFunction): Map<Block, BlockEffect> {
    const { accesses } = this;
    const { registers, slots, lanes, ends } = accesses;
    const effects = new Map(
      fn.blocks.map((block) => [block, { exposed: new Map(), ended: new Map(), passedOn: new Map() }]),
    );
    // Most values die in the block that makes them. Going forwards, those never enter a map.
    const crosses = new Uint8Array(registers.length).fill(1, fn.registers.length);
    const cross = (live: LiveSet, at: number, crossing: number): void => {
      if (crossing === 0) return;
      crosses[slots[at]] = 1;
      addLanes(live, registers[slots[at]], crossing);
    };
    const gone = new Int32Array(registers.length);
    for (const [block, { exposed }] of effects) {
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        const firstSource = accesses.firstSource(instruction);
        for (let at = firstSource; at < accesses.end(instruction); at++) {
          if (instruction.isPhi) cross(effects.get(accesses.edges.get(at)!)!.passedOn, at, lanes[at]);
          else cross(exposed, at, lanes[at] & ~gone[slots[at]]);
        }
        for (let at = accesses.firstWrite(instruction); at < firstSource; at++) gone[slots[at]] |= ends[at];
      }
      const [first, end] = accesses.rangeOf(block);
      for (let at = first; at < end; at++) gone[slots[at]] = 0;
    }
    for (const [block, { ended }] of effects) {
      const [first, end] = accesses.rangeOf(block);
      for (let at = first; at < end; at++) if (crosses[slots[at]]) addLanes(ended, registers[slots[at]], ends[at]);
    }
    return effects;
  }
}
