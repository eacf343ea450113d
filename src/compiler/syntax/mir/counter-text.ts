// The named counters with which LLVM after 22 writes the operand of a wait, such as `.Vmcnt_1_Lgkmcnt_0`.
import type { Subtarget } from '../../target/subtarget.ts';

/** By counter, the bits that it fills, lowest first. */
type Layout = Readonly<Record<string, readonly number[]>>;

const bits = (first: number, count: number): number[] => Array.from({ length: count }, (_, step) => first + step);

function memoryCounters({ generation }: Subtarget): Layout {
  if (generation >= 11) return { Vmcnt: bits(10, 6), Expcnt: bits(0, 3), Lgkmcnt: bits(4, 6) };
  return {
    Vmcnt: [...bits(0, 4), ...(generation >= 9 ? bits(14, 2) : [])],
    Expcnt: bits(4, 3),
    Lgkmcnt: bits(8, generation === 10 ? 6 : 4),
  };
}

function dependencyCounters(target: Subtarget): Layout {
  const counters = {
    SaSdst: [0],
    VaVcc: [1],
    VmVsrc: bits(2, 3),
    VaSsrc: [8],
    VaSdst: bits(9, 3),
    VaVdst: bits(12, 4),
  };
  return target.has('gfx10-3-insts') ? { ...counters, HoldCnt: [7] } : counters;
}

export function countersOf(opcode: string, target: Subtarget): Layout | undefined {
  if (opcode === 'S_WAITCNT' || opcode === 'S_WAITCNT_soft') return memoryCounters(target);
  return opcode === 'S_WAITCNT_DEPCTR' ? dependencyCounters(target) : undefined;
}

/** A counter that the text leaves out has all its bits set, and so is not waited for. */
export function parseCounterText(text: string, layout: Layout): number | undefined {
  const counts = new Map(Object.entries(layout).map(([name, places]) => [name, 2 ** places.length - 1]));
  if (text !== '.AllOff' && !/^\.[A-Za-z]+_\d+(?:_[A-Za-z]+_\d+){0,6}$/.test(text)) return undefined;
  for (const [, name, count] of text.matchAll(/([A-Za-z]+)_(\d+)/g)) {
    if (!counts.has(name) || Number(count) >= 2 ** layout[name].length) return undefined;
    counts.set(name, Number(count));
  }
  let value = 0;
  for (const [name, count] of counts) layout[name].forEach((place, bit) => (value |= ((count >> bit) & 1) << place));
  return value;
}
