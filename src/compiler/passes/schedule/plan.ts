// Chooses an order for each region: the one nearest to the given order that lets the most waves fit.
import { figuresOf } from '../../analysis/figures.ts';
import type { Figures } from '../../analysis/figures.ts';
import type { Point, RegisterCounts, RegisterFile } from '../../analysis/pressure.ts';
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import { dependencesOf } from './dependences.ts';
import type { Dependences } from './dependences.ts';
import { byFile, goalFor, NO_REGISTERS } from './goal.ts';
import type { Goal } from './goal.ts';
import { listSchedule } from './list.ts';
import type { Load, Order } from './list.ts';
import { regionsOf } from './regions.ts';
import type { Region } from './regions.ts';
import { LiveValues } from './values.ts';

export interface Plan {
  readonly region: Region;
  readonly live: LiveValues;
  readonly order: Order;
  readonly peakBefore: RegisterCounts;
  readonly goal: Goal;
}

/** The allocator needs more than are live, for alignment and for the copies of phis. */
const SPARE_SHARE = 0.1;
/** Once registers are short it takes a few more to finish what was begun, so saving must start this much earlier. */
const HEAD_STARTS = [0, 4, 12];

const highest = (all: readonly RegisterCounts[]): RegisterCounts =>
  byFile((file) => all.reduce((most, counts) => Math.max(most, counts[file]), 0));

const aimOf = ({ limits }: Goal): RegisterCounts =>
  byFile((file) => limits[file] - (file === 'agpr' ? 0 : Math.ceil(SPARE_SHARE * limits[file])));

/** A VGPR is as large as the SGPRs of many waves, and an SGPR can be spilled without going to memory. */
const SGPR_WEIGHT = 1 / 4;

function excessOf(peak: RegisterCounts, aim: RegisterCounts): number {
  const { sgpr, vgpr, agpr } = byFile((file) => Math.max(0, peak[file] - aim[file]));
  return vgpr + agpr + SGPR_WEIGHT * sgpr;
}

/** A region that holds too much, and the orders that it could have. */
class Crowded {
  /** What is live throughout, and so is the same in any order. */
  private readonly bystanders: RegisterCounts;
  private readonly dependences: Dependences;
  readonly tightest: Order;

  constructor(
    readonly region: Region,
    readonly live: LiveValues,
    readonly peak: RegisterCounts,
    { fn }: PassInput,
    aim: RegisterCounts,
  ) {
    const own = live.peakOf([...region.keys()].reverse());
    this.bystanders = byFile((file) => peak[file] - own[file]);
    this.dependences = dependencesOf(region, fn.ir);
    const isShort = (...files: RegisterFile[]): boolean => files.some((file) => peak[file] > aim[file]);
    this.tightest = this.orderWithin({
      vector: isShort('vgpr', 'agpr') ? 0 : this.roomFor(aim, 0).vector,
      scalar: isShort('sgpr') ? 0 : this.roomFor(aim, 0).scalar,
    });
  }

  /** Undefined if none comes nearer to the aim than the given order. */
  bestOrder(aim: RegisterCounts): Order | undefined {
    let [best, least]: [Order | undefined, number] = [undefined, excessOf(this.peak, aim)];
    for (const headStart of [...HEAD_STARTS, undefined]) {
      if (least === 0) break;
      const order = headStart === undefined ? this.tightest : this.orderWithin(this.roomFor(aim, headStart));
      if (excessOf(order.peak, aim) < least) [best, least] = [order, excessOf(order.peak, aim)];
    }
    return best;
  }

  private roomFor(aim: RegisterCounts, headStart: number): Load {
    const { sgpr, vgpr, agpr } = byFile((file) => aim[file] - this.bystanders[file]);
    const usedAgprs = Math.min(agpr, this.peak.agpr - this.bystanders.agpr);
    return { vector: vgpr + usedAgprs - headStart, scalar: sgpr - headStart };
  }

  private orderWithin(room: Load): Order {
    const { picks, peak } = listSchedule(this.dependences, this.live, room);
    return { picks, peak: byFile((file) => peak[file] + this.bystanders[file]) };
  }
}

function crowdedIn(block: Block, input: PassInput, { liveness, pressure }: Figures, aim: RegisterCounts): Crowded[] {
  const peakOf = (region: Region): RegisterCounts => highest(region.map((each) => pressure.at(each)));
  const regions = regionsOf(block).filter((region) => excessOf(peakOf(region), aim) > 0);
  const byEnd = new Map<Instruction, Region>(regions.map((region) => [region.at(-1)!, region]));
  const crowded: Crowded[] = [];
  if (regions.length === 0) return crowded;
  liveness.walkBack(block, (instruction, liveOut) => {
    const region = byEnd.get(instruction);
    if (region)
      crowded.push(new Crowded(region, new LiveValues(region, liveOut, liveness), peakOf(region), input, aim));
  });
  return crowded.reverse();
}

export function planOrders(input: PassInput): Plan[] {
  const { fn, target } = input;
  const figures = figuresOf(fn, target);
  const firstAim = aimOf(goalFor(input, figures, { ...NO_REGISTERS, agpr: figures.usage.agpr }));
  const crowded = fn.blocks.flatMap((block) => crowdedIn(block, input, figures, firstAim));
  if (crowded.length === 0) return [];

  // The worst place sets the waves of the whole function, so no other needs to do better than it can.
  const movable = new Set<Point>(crowded.flatMap(({ region }) => region));
  const fixed = fn.instructions.filter((each) => !movable.has(each) && !each.isDebug && !each.isPhi);
  const least = highest([
    ...fixed.map((each) => figures.pressure.at(each)),
    ...crowded.map(({ peak, tightest }) =>
      excessOf(tightest.peak, firstAim) < excessOf(peak, firstAim) ? tightest.peak : peak,
    ),
  ]);
  const goal = goalFor(input, figures, least);
  return crowded.flatMap((each) => {
    const order = each.bestOrder(aimOf(goal));
    return order ? { region: each.region, live: each.live, order, peakBefore: each.peak, goal } : [];
  });
}
