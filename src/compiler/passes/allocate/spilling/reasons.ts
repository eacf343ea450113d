// The words for why a value gave up its registers, and for a budget that cannot be met.
import type { Allowance } from '../../../analysis/budget.ts';
import type { Point, RegisterFile } from '../../../analysis/pressure.ts';
import { Block } from '../../../mir/block.ts';
import { BudgetNotMet } from '../../../rewrite/failures.ts';
import type { Choice, Offer } from './choice.ts';
import type { Victim } from './victims.ts';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const registers = (count: number, file: RegisterFile): string => counted(count, file.toUpperCase());

function priceOf({ candidate: { tally } }: Offer<Victim>): string {
  const { spills, reloads, remakes, inLoops, deepest } = tally;
  const parts = Object.entries({ spill: spills, reload: reloads, remake: remakes })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun));
  const nesting = deepest > 1 ? `loops up to ${deepest} deep` : 'a loop';
  return `${parts.join(' and ') || 'no instruction'} (${inLoops || 'none'} in ${nesting})`;
}

function gainOf({ gain, candidate: { timelines } }: Offer<Victim>): string {
  const width = timelines.filter(({ segments }) => segments.length > 0).length;
  const stretch = counted(Math.max(1, Math.round(gain / width)), 'crowded instruction');
  return `${counted(width, 'register')} over about ${stretch}`;
}

/** Call this before any victim is evicted, since that may remove the crowded instruction. */
export function placeOf(point: Point): string {
  return point instanceof Block ? `As ${point} starts` : `At ${point.opcode} in ${point.block}`;
}

export function whyChosen(choice: Choice<Victim>, place: string, allowance: Allowance, room: number): string {
  const { candidate, live, among, runnerUp } = choice;
  const gaps = room < allowance.registers ? `, of which gaps between values leave about ${room} to use` : '';
  const crowd = `${place}, ${registers(live, candidate.owner.file)} would be taken, and ${allowance.cause} allows ${allowance.registers}${gaps}.`;
  const deal = `${priceOf(choice)} to free ${gainOf(choice)}`;
  if (!runnerUp) return `${crowd} Only this value can still make room there: it takes ${deal}.`;
  if (candidate.isConstant) return `${crowd} Constants go first, as they need no memory: this one takes ${deal}.`;
  return (
    `${crowd} Of the ${among} values that can make room there, this one costs least for what it frees: ${deal}. ` +
    `The next, ${runnerUp.candidate.name}, takes ${priceOf(runnerUp)} to free ${gainOf(runnerUp)}.`
  );
}

/** `needed` are taken at `point`, with all that can be spilled gone. */
export function budgetTooSmall(file: RegisterFile, allowance: Allowance, point: Point, needed: number): BudgetNotMet {
  const crowded = point instanceof Block ? point.first : point;
  const need =
    needed > allowance.registers
      ? `${needed} are needed at once`
      : `the ${needed} that are needed at once find no places that their classes allow`;
  return new BudgetNotMet(
    `the values do not fit: with all spilled that can be, ${need}${crowded ? ` at ${crowded.opcode}` : ''}, ` +
      `and ${allowance.cause} allows ${registers(allowance.registers, file)}`,
    crowded,
  );
}
