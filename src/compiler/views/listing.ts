// One snapshot of a function as rows, values, pressure and waves.
import { isCode } from '../analysis/accesses.ts';
import { budgetOf } from '../analysis/budget.ts';
import { figuresOf } from '../analysis/figures.ts';
import { byPool } from '../analysis/pressure.ts';
import type { Point } from '../analysis/pressure.ts';
import { spillsOf } from '../analysis/spills.ts';
import type { IrCode } from '../driver/code.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { DebugInfo } from '../mir/source-place.ts';
import type { Assembly } from '../syntax/assembly/build.ts';
import { printBlockHeader, printInstruction } from '../syntax/mir/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { SourceLines, Timeline } from '../timeline/timeline.ts';
import { divergenceByName, hasDivergentBranch, uniformityOf } from './divergence.ts';
import { sourceViewOf } from './source-view.ts';
import type { Listing, Row } from './types.ts';
import { holdersOf, valuesOf } from './values.ts';

export interface ListingOptions {
  /** Values are divergent if their namesakes here are. */
  readonly analysed?: MachineFunction;
  /** What the function was made from, whose text the rows then have. */
  readonly assembly?: Assembly;
  readonly debugInfo?: DebugInfo;
  readonly guessesBudget?: boolean;
  readonly calleesOf?: Timeline['callees'];
}

export function listingOf(
  fn: MachineFunction,
  lines: SourceLines,
  target: Subtarget,
  { analysed = fn, assembly, debugInfo, guessesBudget, calleesOf }: ListingOptions = {},
): Listing {
  const { liveness, pressure, allocated, waves, overruns, scratchBytes, callees } = figuresOf(fn, target, calleesOf);
  const uniformity = uniformityOf(analysed, target);
  const rows: Row[] = [];
  const points: Point[] = [];
  const rowOf = new Int32Array(fn.nextInstructionId);
  let instructionCount = 0;
  const blocks = fn.blocks.map((block) => {
    const firstRow = rows.length;
    const header = assembly ? [`${assembly.labels.get(block)}:`] : printBlockHeader(block).map((line) => line.trim());
    rows.push({
      id: undefined,
      block: block.number,
      text: header.join('\n'),
      lines: block.span ? [block.span.line] : [],
    });
    points.push(block);
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { id } = instruction;
      const text = assembly?.texts[id] ?? printInstruction(instruction);
      rowOf[id] = rows.push({ id, block: block.number, text, lines: lines.get(id) ?? [] }) - 1;
      points.push(instruction);
      instructionCount += Number(isCode(instruction));
    }
    return { block, firstRow, lastRow: rows.length - 1 };
  });

  const values = valuesOf({ fn, blocks, rowOf, liveness, target, isDivergent: divergenceByName(analysed, uniformity) });
  const counts = points.map(pressure.at);
  const listing: Listing = {
    rows,
    instructionCount,
    blocks: blocks.map(({ block, firstRow, lastRow }) => ({
      number: block.number,
      firstRow,
      lastRow,
      successors: block.successors.map(({ number }) => number),
      hasDivergentBranch: hasDivergentBranch(block, uniformity),
    })),
    values,
    pressure: byPool((pool) => counts.map((each) => each[pool])),
    peak: byPool((pool) => {
      const peak = pressure.peak[pool];
      const row = peak.point ? points.indexOf(peak.point) : 0;
      return { count: peak.count, row, holders: holdersOf(peak, row, values) };
    }),
    allocated,
    waves,
    overruns: guessesBudget ? [] : overruns,
    vgprAllowance: budgetOf(fn.ir, target).vgpr,
    spills: spillsOf(fn),
    scratchBytes,
    ...(callees && { callees }),
  };
  const source = debugInfo && sourceViewOf(listing, points, debugInfo, target);
  return source ? { ...listing, source } : listing;
}

/** Something of each instruction's row, by the instruction's id. */
export function byInstruction<Item>(rows: readonly Row[], itemOf: (row: Row, index: number) => Item): Item[] {
  const items = new Array<Item>(rows.reduce((count, { id = 0 }) => Math.max(count, id + 1), 0));
  rows.forEach((row, index) => {
    if (row.id !== undefined) items[row.id] = itemOf(row, index);
  });
  return items;
}

export function instructionCountOf(fn: MachineFunction): number {
  return fn.instructions.filter(isCode).length;
}

/** Leaves out the first line, labels, debug records, and the cases of a switch where those are rows. */
export function irInstructionCountOf(rows: IrCode['rows']): number {
  return rows.filter(({ text }) => !/^define |:$|^#dbg_|^\]|^i\d+ /.test(text)).length;
}

/** LLVM IR has no registers, and so no figures. */
export function irListingOf({ rows: written, blocks: outline = [] }: IrCode): Listing {
  // From 1, like the blocks of MIR that they become.
  const blocks = outline.map((block, place) => ({
    ...block,
    number: place + 1,
    successors: block.successors.map((to) => to + 1),
  }));
  let block = Math.min(1, blocks.length);
  const rows = written.map(({ id, text, line }, row): Row => {
    if (blocks[block]?.firstRow === row) block++;
    return { id, block, text, lines: [line] };
  });
  return {
    rows,
    instructionCount: irInstructionCountOf(written),
    blocks,
    values: [],
    pressure: byPool(() => rows.map(() => 0)),
    peak: byPool(() => ({ count: 0, row: 0, holders: [] })),
    allocated: undefined,
    waves: undefined,
    overruns: [],
    spills: [],
    scratchBytes: 0,
  };
}
