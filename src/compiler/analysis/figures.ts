// Every register figure of a function, from one analysis. Bars, curves, counts, waves and lesson goals all read this.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { allocationBudgetOf } from './budget.ts';
import { NO_NEEDS, uncounted } from './callee-needs.ts';
import type { CalleeNeeds } from './callee-needs.ts';
import { isCall } from './calls.ts';
import { Liveness } from './liveness.ts';
import { allocatedRegisters, hasVirtualRegisters, measurePressure, REGISTER_FILES } from './pressure.ts';
import type { Pressure, RegisterCounts } from './pressure.ts';
import { scratchBytesOf } from './spills.ts';
import { wavesFor } from './waves.ts';
import type { Usage, Waves } from './waves.ts';

export interface Figures {
  readonly liveness: Liveness;
  readonly pressure: Pressure;
  /** The highest register used, plus one. Undefined while virtual registers remain. */
  readonly allocated: RegisterCounts | undefined;
  /** What its waves are worked out from, with what its callees need. */
  readonly usage: Usage;
  /** For each lane, with the stack of its callees. */
  readonly scratchBytes: number;
  /** Undefined if it makes no calls, or states their needs itself. */
  readonly callees: CalleeNeeds | undefined;
  /** An estimate while virtual registers remain, and undefined until all have banks. */
  readonly waves: Waves | undefined;
  /** For each file of which it needs more than llc would let it use: "42 VGPRs, where … allows 32". */
  readonly overruns: readonly string[];
}

export function figuresOf(fn: MachineFunction, target: Subtarget, calleesOf?: () => CalleeNeeds | undefined): Figures {
  const liveness = new Liveness(fn, target);
  const pressure = measurePressure(fn, target, liveness);
  const { stated } = fn;
  const { namingPhysical } = liveness.accesses;
  const allocated = hasVirtualRegisters(fn) ? undefined : atLeast(allocatedRegisters(fn, namingPhysical), stated?.used);
  const needed = allocated ?? estimate(fn, namingPhysical, pressure);
  const special = specialOperandsIn(namingPhysical);
  const makesCalls = !stated?.used && fn.instructions.some(isCall);
  const callees = makesCalls ? (calleesOf?.() ?? uncounted('the functions that it calls')) : undefined;
  const usage = {
    ...atLeast(atLeast(needed, callees), { sgpr: stackSgprsOf(fn, target, makesCalls), vgpr: 0, agpr: 0 }),
    usesVcc: stated?.usesVcc || callees?.usesVcc || special.some(({ file }) => file === 'vcc'),
    usesFlatScratch:
      stated?.usesFlatScratch ||
      callees?.usesFlatScratch ||
      (makesCalls && setsUpFlatScratch(fn)) ||
      special.some((each) => usesFlatScratch(fn, each)),
    makesCalls: callees?.isComplete === false,
    ldsBytes: fn.info.ldsSize,
    claimed: stated?.claimed,
  };
  const waves = pressure.peak.none.count > 0 ? undefined : wavesFor(usage, fn.ir, target);
  const scratchBytes = scratchBytesOf(fn, makesCalls) + (callees?.scratchBytes ?? 0);
  const overruns = stated ? [] : overrunsOf(fn, needed, target);
  return { liveness, pressure, allocated, usage, scratchBytes, callees, waves, overruns };
}

/** Without what it calls. Undefined while virtual registers remain. */
export function ownNeedsOf(fn: MachineFunction, target: Subtarget): CalleeNeeds | undefined {
  const { allocated, usage, scratchBytes } = figuresOf(fn, target, () => NO_NEEDS);
  const { sgpr, vgpr, agpr, usesVcc, usesFlatScratch } = usage;
  return allocated && { ...NO_NEEDS, sgpr, vgpr, agpr, usesVcc, usesFlatScratch, scratchBytes };
}

/** The SGPRs that a prologue sets up, which the code before it need not name. */
function stackSgprsOf({ info, frame }: MachineFunction, target: Subtarget, makesCalls: boolean): number {
  const hasFrame = frame.stackSize > 0 && frame.objects.length > 0;
  const registers = [
    hasFrame && !target.usesFlatScratch && info.scratchRSrcReg,
    (makesCalls || (hasFrame && !info.isEntryFunction)) && info.stackPtrOffsetReg,
    makesCalls && hasFrame && info.frameOffsetReg,
  ];
  return Math.max(0, ...registers.map((each) => (each && each.file === 'sgpr' ? each.first + each.count : 0)));
}

function atLeast(counts: RegisterCounts, least = counts): RegisterCounts {
  const [sgpr, vgpr, agpr] = REGISTER_FILES.map((file) => Math.max(counts[file], least[file]));
  return { sgpr, vgpr, agpr };
}

/** A physical register stays where it is, so all below it are paid for. Only a kernel's scratch descriptor moves down. */
function estimate(fn: MachineFunction, namingPhysical: readonly Instruction[], { peak }: Pressure): RegisterCounts {
  const named = allocatedRegisters(fn, namingPhysical, fn.info.isEntryFunction ? fn.info.scratchRSrcReg : undefined);
  return atLeast(named, { sgpr: peak.sgpr.count, vgpr: peak.vgpr.count, agpr: peak.agpr.count });
}

interface SpecialOperand {
  readonly file: 'vcc' | 'flat_scr';
  readonly isImplicitRead: boolean;
}

/** The mentions of registers that take SGPRs beyond the numbered ones. */
function specialOperandsIn(instructions: readonly Instruction[]): SpecialOperand[] {
  const found: SpecialOperand[] = [];
  for (const { operands } of instructions) {
    for (const operand of operands) {
      if (operand.kind !== 'register' || operand.register.isVirtual) continue;
      const { file } = operand.register;
      if (file === 'vcc' || file === 'flat_scr')
        found.push({ file, isImplicitRead: operand.isImplicit && !operand.isDef });
    }
  }
  return found;
}

const setsUpFlatScratch = ({ info }: MachineFunction): boolean => 'flatScratchInit' in info.arguments;

/** Every flat access reads it implicitly, which costs nothing in a function that does not set it up. */
function usesFlatScratch(fn: MachineFunction, { file, isImplicitRead }: SpecialOperand): boolean {
  return file === 'flat_scr' && (!isImplicitRead || setsUpFlatScratch(fn));
}

function overrunsOf(fn: MachineFunction, needed: RegisterCounts, target: Subtarget): string[] {
  const budget = allocationBudgetOf(fn, target);
  return REGISTER_FILES.filter((file) => needed[file] > budget[file].registers).map((file) => {
    const { registers, cause } = budget[file];
    const count = `${needed[file]} ${file.toUpperCase()}${needed[file] === 1 ? '' : 's'}`;
    return `${count}, where ${cause} allows ${registers || 'none'}`;
  });
}

/** Undefined for a function that keeps to its budget. */
export function allocationWarning(fn: MachineFunction, target: Subtarget): string | undefined {
  const overruns = overrunsOf(fn, allocatedRegisters(fn), target);
  if (overruns.length === 0) return undefined;
  return `with the registers that the code itself names, it takes ${overruns.join(', and ')}.`;
}
