// The words for why an instruction moved. The counts are those that the pressure curves show.
import { laneCount } from '../../analysis/accesses.ts';
import { REGISTER_FILES } from '../../analysis/pressure.ts';
import type { RegisterFile } from '../../analysis/pressure.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import { infoOf } from '../../target/opcodes.ts';
import { counted } from '../../verify/operands.ts';
import type { Pick } from './list.ts';
import type { Plan } from './plan.ts';
import type { Value } from './values.ts';

type Share = readonly [value: Value, dwords: number];

const nameOf = (file: RegisterFile): string => file.toUpperCase();

const dwordsIn = (shares: readonly Share[], file: RegisterFile): number =>
  shares.reduce((sum, [value, dwords]) => sum + (value.file === file ? dwords : 0), 0);

function amountOf(shares: readonly Share[]): string {
  const files = REGISTER_FILES.filter((file) => dwordsIn(shares, file) > 0).reverse();
  return files.map((file) => counted(dwordsIn(shares, file), nameOf(file))).join(' and ');
}

function subjectOf(instruction: Instruction): string {
  const { mayLoad, mayStore } = infoOf(instruction);
  if (mayLoad !== mayStore) return mayLoad ? 'This load' : 'This store';
  return `This ${instruction.opcode}`;
}

function aimOf({ goal: { limits, waves }, peakBefore, order }: Plan, file: RegisterFile): string {
  const [before, after, limit] = [peakBefore[file], order.peak[file], limits[file]];
  if (after >= before) return '';
  const outcome = `After all moves, this part of the block needs ${counted(after, nameOf(file))} in place of ${before}`;
  if (after > limit) return ` ${outcome}, which is nearer to the ${limit} that it may use.`;
  const bound = `the aim is ${counted(waves, 'wave')}, with at most ${limit}`;
  return ` ${outcome}; ${bound}${before <= limit ? ', and the allocator needs a few to spare' : ''}.`;
}

/** Before the move. `below` is what it will stand above, and the plan's live values are those of that place. */
export function whyMoved(plan: Plan, { position, short }: Pick, below: Instruction | undefined): string {
  const root = plan.region[position];
  let passed = 0;
  for (let each = root.next; each !== below; each = each!.next) if (!each!.isDebug) passed++;
  const { reads, writes } = plan.live.operands[position];
  const isFelt = ([, dwords]: Share): boolean => dwords > 0;
  const freed = writes.map(({ value, ends }): Share => [value, laneCount(value.lanes & ends)]).filter(isFelt);
  const kept = reads
    .map(({ value, lanes }): Share => {
      const ended = writes.find((write) => write.value === value)?.ends ?? 0;
      return [value, laneCount(lanes & ~(value.lanes & ~ended))];
    })
    .filter(isFelt);

  const file = short === 'scalar' ? 'sgpr' : 'vgpr';
  const [subject, stretch, aim] = [subjectOf(root), counted(passed, 'instruction'), aimOf(plan, file)];
  const gains = REGISTER_FILES.map((each) => dwordsIn(freed, each) - dwordsIn(kept, each));
  const names = kept.map(([{ register }]) => register.name).join(' and ');
  const cost = `keeps ${amountOf(kept)} of ${names} live for longer`;
  if (gains.some((gain) => gain > 0) && dwordsIn(freed, file) >= dwordsIn(kept, file)) {
    const isUse = below?.operands.some(
      (operand) => isRegisterOperand(operand) && !operand.isDef && root.results.includes(operand.register),
    );
    const wait = isUse ? 'waits for its first use' : 'moves down toward its first use';
    return `${subject} ${wait}, which frees ${amountOf(freed)} over ${stretch}${names && `, though it ${cost}`}.${aim}`;
  }
  const effect =
    freed.length > 0 ? `That frees ${amountOf(freed)}${names && `, but ${cost}`}` : names && `That ${cost}`;
  const isFed = reads.some(({ value }) => plan.region.includes(value.register.definition!));
  const purpose = isFed ? ', so that what it reads can follow' : '';
  const hasAgprs = short === 'vector' && plan.peakBefore.agpr > 0;
  const scarce = hasAgprs ? 'vector registers' : `${nameOf(file)}s`;
  return (
    `${subject} moves down past ${stretch}${purpose}. Of those that use ${scarce} ` +
    `and may stand here, none needs fewer above it.${effect && ` ${effect}.`}${aim}`
  );
}
