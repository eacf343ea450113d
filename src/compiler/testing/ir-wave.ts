// Runs what `branchingIr` writes, and what Prepare makes of it, as a wave does: one block at a time, under a mask.
import { intrinsicOf } from '../analysis/ir-calls.ts';
import type { IrBlock } from '../ir/block.ts';
import type { IrDefinition } from '../ir/definition.ts';
import type { IrInstruction } from '../ir/instruction.ts';
import { I1 } from '../ir/types.ts';
import { isLocal } from '../ir/values.ts';
import type { IrValue } from '../ir/values.ts';

/** Undefined is poison. */
type Value = number | undefined;

const MOST_BLOCKS_RUN = 100_000;

const OPERATIONS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  bitcast: (a) => a,
  zext: (a) => a,
  trunc: (a) => a,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  ult: (a, b) => a < b,
  uge: (a, b) => a >= b,
  sgt: (a, b) => (a | 0) > (b | 0),
  sle: (a, b) => (a | 0) <= (b | 0),
};

class Lane {
  readonly values = new Map<IrValue, Value>();
  from: IrBlock | undefined = undefined;

  constructor(public next: IrBlock) {}

  read(value: IrValue): Value {
    if (value.kind === 'integer') return Number(BigInt.asUintN(value.type.bits, value.value));
    return isLocal(value) ? this.values.get(value) : undefined;
  }

  holds(condition: IrValue): boolean {
    if (this.read(condition) === undefined) throw new Error('A lane branches on poison.');
    return this.read(condition) === 1;
  }

  compute({ opcode, operands, details }: IrInstruction): Value {
    const values = operands.map((operand) => this.read(operand));
    if (opcode === 'select') return values[0] === undefined ? undefined : values[values[0] ? 1 : 2];
    if (values.includes(undefined)) return undefined;
    return Number(OPERATIONS[details.predicate ?? opcode](values[0]!, values[1]!)) >>> 0;
  }

  destinationOf({ opcode, operands, blocks }: IrInstruction): IrBlock {
    if (opcode === 'br') return blocks[operands.length === 0 || this.holds(operands[0]) ? 0 : 1];
    return blocks[1 + operands.slice(1).findIndex((value) => this.read(value) === this.read(operands[0]))];
  }
}

/**
 * What each lane returns, given the arguments of each. It is for waves of 64, whose masks are the only i64 values.
 * Throws where the lanes that are on are not those whose own path leads there, and where a plain branch parts them.
 */
export function runWave(definition: IrDefinition, inputs: readonly (readonly number[])[]): Value[] {
  const lanes = inputs.map((values) => {
    const lane = new Lane(definition.blocks[0]);
    for (const argument of definition.arguments) lane.values.set(argument, values[argument.index] >>> 0);
    return lane;
  });
  const masks = new Map<IrValue, readonly Lane[]>();
  const maskOf = (value: IrValue): readonly Lane[] => masks.get(value) ?? [];
  let [on, block, previous] = [lanes, definition.blocks[0], definition.blocks[0]];

  for (let count = 0; count < MOST_BLOCKS_RUN; count++) {
    const here = lanes.filter(({ next }) => next === block);
    const checkMask = (): void => {
      if (on.length !== here.length || !here.every((lane) => on.includes(lane)))
        throw new Error(`The wrong lanes are on in ${block}.`);
    };
    const { phis, terminator } = block;
    for (const phi of phis) masks.set(phi, maskOf(phi.incomingFrom(previous)!));
    for (const lane of here) {
      const values = phis.map((phi) => lane.read(phi.incomingFrom(lane.from!)!));
      phis.forEach((phi, index) => lane.values.set(phi, values[index]));
    }

    let jumpsToFirst: boolean | undefined;
    for (const instruction of block.instructions.slice(phis.length, -1)) {
      const [first, second] = instruction.operands;
      const switchTo = (next: Lane[], waiting: readonly Lane[], isLoop = false): void => {
        for (const lane of here) lane.values.set(instruction, Number(next.includes(lane) !== isLoop));
        masks.set(instruction, waiting);
        [on, jumpsToFirst] = [next, next.length > 0 !== isLoop];
      };
      const chosen = (): Lane[] => on.filter((lane) => lane.holds(first));
      const without = (others: readonly Lane[]): Lane[] => on.filter((lane) => !others.includes(lane));
      const name = intrinsicOf(instruction)?.name.slice('llvm.amdgcn.'.length);
      if (name === 'if') switchTo(chosen(), without(chosen()));
      else if (name === 'else') switchTo([...maskOf(first)], on);
      else if (name === 'loop') switchTo(without(maskOf(first)), [], true);
      else if (name === 'if.break') masks.set(instruction, [...maskOf(second), ...chosen()]);
      else if (name === 'end.cf') on = [...new Set([...on, ...maskOf(first)])];
      else if (instruction.opcode !== 'extractvalue') {
        // Between two arms no mask is the block's own, and a uniform boolean may be converted there.
        if (!['trunc', 'zext'].includes(instruction.opcode)) checkMask();
        for (const lane of here) lane.values.set(instruction, lane.compute(instruction));
      } else if (instruction.type === I1) {
        for (const lane of here) lane.values.set(instruction, lane.read(first));
      } else masks.set(instruction, maskOf(first));
    }

    if (jumpsToFirst === undefined) checkMask();
    if (terminator!.opcode === 'ret') return lanes.map((lane) => lane.read(terminator!.operands[0]));
    for (const lane of here) [lane.from, lane.next] = [block, lane.destinationOf(terminator!)];
    if (jumpsToFirst === undefined && here.some(({ next }) => next !== here[0].next))
      throw new Error(`Lanes part at a plain branch in ${block}.`);
    [previous, block] = [block, jumpsToFirst === undefined ? here[0].next : block.successors[jumpsToFirst ? 0 : 1]];
  }
  throw new Error('The wave does not end.');
}
