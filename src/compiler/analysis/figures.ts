// Every register figure of a function, from one analysis. Bars, curves, counts, waves and lesson goals all read this.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { perOpcode } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { budgetOf } from './budget.ts';
import { Liveness } from './liveness.ts';
import { allocatedRegisters, hasVirtualRegisters, measurePressure, REGISTER_FILES } from './pressure.ts';
import type { Pressure, RegisterCounts } from './pressure.ts';
import { wavesFor } from './waves.ts';
import type { Usage, Waves } from './waves.ts';

export interface Figures {
  readonly liveness: Liveness;
  readonly pressure: Pressure;
  /** The highest register used, plus one. Undefined while virtual registers remain. */
  readonly allocated: RegisterCounts | undefined;
  /** What its waves are worked out from. */
  readonly usage: Usage;
  /** An estimate while virtual registers remain, and undefined until all have banks. */
  readonly waves: Waves | undefined;
  /** For each file of which it needs more than llc would let it use: "42 VGPRs, where … allows 32". */
  readonly overruns: readonly string[];
}

const CALL = /^(?:G_)?SI_(?:CALL|TCRETURN|CS_CHAIN)|^S_(?:SWAPPC|CALL)_B64/;

const makesCall = perOpcode((opcode) => CALL.test(opcode));

export function figuresOf(fn: MachineFunction, target: Subtarget): Figures {
  const liveness = new Liveness(fn, target);
  const pressure = measurePressure(fn, target, liveness);
  const { stated } = fn;
  const allocated = hasVirtualRegisters(fn) ? undefined : atLeast(allocatedRegisters(fn), stated?.used);
  const needed = allocated ?? estimate(fn, pressure);
  const { instructions } = fn;
  const special = specialOperandsIn(instructions);
  const usage = {
    ...needed,
    usesVcc: stated?.usesVcc || special.some(({ file }) => file === 'vcc'),
    usesFlatScratch: stated?.usesFlatScratch || special.some((each) => usesFlatScratch(fn, each)),
    makesCalls: !stated?.used && instructions.some(makesCall),
    ldsBytes: fn.info.ldsSize,
    claimed: stated?.claimed,
  };
  const waves = pressure.peak.none.count > 0 ? undefined : wavesFor(usage, fn.ir, target);
  return { liveness, pressure, allocated, usage, waves, overruns: stated ? [] : overrunsOf(fn, needed, target) };
}

function atLeast(counts: RegisterCounts, least = counts): RegisterCounts {
  const [sgpr, vgpr, agpr] = REGISTER_FILES.map((file) => Math.max(counts[file], least[file]));
  return { sgpr, vgpr, agpr };
}

/** A physical register stays where it is, so all below it are paid for. Only a kernel's scratch descriptor moves down. */
function estimate(fn: MachineFunction, { peak }: Pressure): RegisterCounts {
  const named = allocatedRegisters(fn, fn.info.isEntryFunction ? fn.info.scratchRSrcReg : undefined);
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
  const budget = budgetOf(fn.ir, target, setsUpFlatScratch(fn));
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
  return `MIRscope's allocator uses ${overruns.join(', and ')}. llc keeps to that budget, by spilling if it must.`;
}
