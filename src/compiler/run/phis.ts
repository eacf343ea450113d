// A phi of lane values follows each lane's own path through the blocks. A phi of scalars follows the wave's.
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Operand } from '../mir/operands.ts';
import { undefinedBits } from './bits.ts';
import { shapeOf } from './registers.ts';
import { resultOf } from './semantics/meaning.ts';
import type { Wave } from './wave.ts';

/** Until they are lowered to mask arithmetic, boolean phis are per lane too. */
export function followsLanes(phi: Instruction): boolean {
  const register = phi.register(0);
  const shape = shapeOf(register);
  return shape === 'lanes' || (shape === 'mask' && (phi.isGeneric || register.registerClass?.name === 'vreg_1'));
}

function incomingOf({ operands }: Instruction, from: Block): Operand | undefined {
  return operands[operands.findIndex((operand) => operand.kind === 'block' && operand.block === from) - 1];
}

export interface Crossing {
  readonly to: Block;
  readonly lanes: readonly number[];
  /** Whether the wave itself takes this edge. */
  readonly isTaken: boolean;
}

/** Gives the phis of the blocks that follow `from` their values. All are read before any is written. */
export function crossEdges(wave: Wave, from: Block, crossings: readonly Crossing[]): void {
  const writes: (() => void)[] = [];
  for (const { to, lanes, isTaken } of crossings) {
    for (let phi = to.first; phi?.isPhi; phi = phi.next) {
      const [result, source] = [resultOf(phi), incomingOf(phi, from)];
      const width = wave.widthOf(result);
      if (followsLanes(phi)) {
        const read = source ? wave.reader(source, width) : () => undefinedBits(width);
        const values = new Map(lanes.map((lane) => [lane, read(lane)]));
        writes.push(() => wave.write(result, (lane) => values.get(lane)!, lanes));
      } else if (isTaken) {
        const isMask = shapeOf(result.register) === 'mask';
        const value = !source
          ? undefinedBits(width)
          : isMask
            ? wave.mask(source)
            : wave.reader(source, width)(wave.firstLane);
        writes.push(() => wave.writeScalar(result, value));
      }
    }
  }
  for (const write of writes) write();
}
