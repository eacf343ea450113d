// One snapshot of a function as rows, values, pressure and waves.
import { Liveness } from '../analysis/liveness.ts';
import {
  allocatedRegisters,
  hasVirtualRegisters,
  measurePressure,
  noRegisters,
  REGISTER_FILES,
} from '../analysis/pressure.ts';
import type { RegisterCounts, RegisterFile } from '../analysis/pressure.ts';
import { usageOf, wavesFor } from '../analysis/waves.ts';
import type { MachineFunction } from '../mir/function.ts';
import { printBlockHeader, printInstruction } from '../syntax/mir/print.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { SourceLines } from './ancestry.ts';
import { divergenceByName, hasDivergentBranch, uniformityOf } from './divergence.ts';
import type { Listing, Row } from './types.ts';
import { valuesOf } from './values.ts';

function byFile<Value>(valueOf: (file: RegisterFile) => Value): Record<RegisterFile, Value> {
  return Object.fromEntries(REGISTER_FILES.map((file) => [file, valueOf(file)])) as Record<RegisterFile, Value>;
}

function curvesOf(counts: readonly RegisterCounts[]): Pick<Listing, 'pressure' | 'peak'> {
  const pressure = byFile((file) => counts.map((each) => each[file]));
  const peak = byFile((file) => {
    const count = pressure[file].reduce((a, b) => Math.max(a, b), 0);
    return { count, row: Math.max(0, pressure[file].indexOf(count)) };
  });
  return { pressure, peak };
}

/** Values are divergent if their namesakes in `analysed` are. */
export function listingOf(fn: MachineFunction, lines: SourceLines, target: Subtarget, analysed = fn): Listing {
  const liveness = new Liveness(fn, target);
  const measured = measurePressure(fn, target, liveness);
  const uniformity = uniformityOf(analysed, target);
  const rows: Row[] = [];
  const counts: RegisterCounts[] = [];
  const blocks = fn.blocks.map((block) => {
    const firstRow = rows.length;
    const header = printBlockHeader(block).map((line) => line.trim());
    rows.push({
      id: undefined,
      block: block.number,
      text: header.join('\n'),
      lines: block.span ? [block.span.line] : [],
    });
    counts.push(measured.onEntry.get(block)!);
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { id } = instruction;
      rows.push({ id, block: block.number, text: printInstruction(instruction), lines: lines.get(id) ?? [] });
      counts.push(measured.at.get(instruction)!);
    }
    return { block, firstRow, lastRow: rows.length - 1 };
  });

  const allocated = hasVirtualRegisters(fn) ? undefined : allocatedRegisters(fn);
  const hasBanks = fn.registers.every((register) => !register.definition || bankOf(register));
  const waves = hasBanks && wavesFor(usageOf(fn, allocated ?? measured.peak, target), target);
  return {
    rows,
    blocks: blocks.map(({ block, firstRow, lastRow }) => ({
      number: block.number,
      firstRow,
      lastRow,
      successors: block.successors.map(({ number }) => number),
      hasDivergentBranch: hasDivergentBranch(block, uniformity),
    })),
    values: valuesOf({ blocks, liveness, target, isDivergent: divergenceByName(analysed, uniformity) }),
    ...curvesOf(counts),
    allocated,
    waves: waves ? { ...waves, basis: allocated ? 'allocated' : 'live' } : undefined,
  };
}

/** The lines of an LLVM IR function. Each row's id is its negated line number, which no instruction has. */
export function irListingOf(source: string, firstLine: number): Listing {
  const rows: Row[] = [];
  for (const [offset, text] of source
    .split(/\r\n?|\n/)
    .slice(firstLine - 1)
    .entries()) {
    const line = firstLine + offset;
    if (text.trim() === '}') break;
    if (!/^\s*(;|$)/.test(text)) rows.push({ id: -line, block: 0, text: text.trim(), lines: [line] });
  }
  return { rows, blocks: [], values: [], ...curvesOf(rows.map(noRegisters)), allocated: undefined, waves: undefined };
}
