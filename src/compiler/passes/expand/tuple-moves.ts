// Copying a tuple in pieces.
import type { RegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { implicitDef, implicitUse, partOf } from './context.ts';
import type { Copy } from './copy.ts';

export interface Move {
  readonly to: PhysicalRegister;
  readonly from: PhysicalRegister;
  /** This move is the last to read the source, which is dead afterwards. */
  readonly isKill: boolean;
  /** For the first move of several: the whole destination, so that it counts as defined. */
  readonly wholeDef: RegisterOperand[];
  /** For each move of several: the whole source, so that it stays live. */
  readonly wholeUse: RegisterOperand[];
}

/** Where the special registers that can be copied in pieces sit among the SGPRs. */
const SCALAR_NUMBERS: Readonly<Record<string, number>> = {
  vcc: 106,
  ttmp: 108,
  exec: 126,
  flat_scr: 0,
  xnack_mask: 104,
  tba: 108,
  tma: 110,
};

const numberOf = ({ file, first }: PhysicalRegister): number => (SCALAR_NUMBERS[file] ?? 0) + first;

/** A copy to higher numbers starts from the top, so that an overlap is read before it is overwritten. */
function runsBackward({ to, from }: Copy): boolean {
  return numberOf(to) > numberOf(from);
}

export function describeOrder(copy: Copy): string {
  const order = runsBackward(copy) ? 'from the highest register down' : 'from the lowest register up';
  if (copy.to.overlaps(copy.from)) return `${order}, so that the overlap is read before it is overwritten`;
  return `${order}, as the destination has the ${runsBackward(copy) ? 'higher' : 'lower or the same'} number`;
}

/** The moves in the order in which they run. `pairs` says whether the dwords at an offset can move together. */
export function planMoves(copy: Copy, pairs: (offset: number) => boolean = () => false): Move[] {
  const { to, from } = copy;
  const pieces: [offset: number, count: number][] = [];
  for (let offset = 0; offset < to.count; offset += pieces.at(-1)![1]) {
    pieces.push([offset, offset + 1 < to.count && pairs(offset) ? 2 : 1]);
  }
  if (pieces.length === 1) return [{ to, from, isKill: copy.isKill, wholeDef: [], wholeUse: [] }];
  if (runsBackward(copy)) pieces.reverse();
  return pieces.map(([offset, count], position) => {
    const isKill = copy.isKill && !to.overlaps(from) && position === pieces.length - 1;
    return {
      to: partOf(to, offset, count),
      from: partOf(from, offset, count),
      isKill,
      wholeDef: position === 0 ? [implicitDef(to)] : [],
      wholeUse: [implicitUse(from, { isKill })],
    };
  });
}
