// The interference graph. Placement never builds it, and tests the same lifetimes one register at a time.
import { Liveness } from '../../analysis/liveness.ts';
import { fileOf } from '../../analysis/pressure.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { clobberedBy } from '../../target/register-masks.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { Clock, findLifetimes } from './lifetimes.ts';
import type { Lifetimes } from './lifetimes.ts';
import { sidesOfCopy } from './values.ts';

/**
 * `clash`: no register can serve both. `part`: both are live at once, but one can lie over a part of the other that is
 * dead or equal. `copy`: one is copied to the other, and nothing keeps them apart.
 */
export type Relation = 'clash' | 'part' | 'copy';

export class Interference {
  private readonly lifetimes: Lifetimes;

  constructor(
    readonly fn: MachineFunction,
    target: Subtarget,
  ) {
    const spills = fn.instructions.filter(({ opcode }) => opcode === 'SI_SPILL_S32_TO_VGPR');
    const laneHolders = [...new Set(spills.map((spill) => spill.register(0)))].filter((each) => each.isVirtual);
    this.lifetimes = findLifetimes(fn, new Liveness(fn, target), laneHolders);
  }

  /** The virtual registers that are ever live in SGPRs, VGPRs or AGPRs. */
  get values(): VirtualRegister[] {
    return this.fn.registers.filter((register) => this.lifetimes.has(register) && fileOf(register));
  }

  /** In dwords times moments. */
  weightOf(register: Register): number {
    const segments = this.lifetimes.get(register)!.flatMap((timeline) => timeline?.segments ?? []);
    return segments.reduce((sum, { start, end }) => sum + (Number.isFinite(end) ? end - start : 0), 0);
  }

  /** The calls that it must outlast. */
  callsAcross(register: Register): Instruction[] {
    const clock = new Clock(this.fn);
    const segments = this.lifetimes.get(register)!.flatMap((timeline) => timeline?.segments ?? []);
    return this.fn.instructions.filter((call) => {
      const time = clobberedBy(call).length > 0 ? clock.writeTimeOf(call) : -1;
      return segments.some(({ start, end }) => start < time && time < end);
    });
  }

  /** With the physical registers that the code names, but for those that a call across it destroys anyway. */
  neighboursOf(value: VirtualRegister): Map<Register, Relation> {
    const destroyed = new Set<Register>(this.callsAcross(value).flatMap(clobberedBy));
    const copied = new Set(
      [...value.definitions, ...value.users].flatMap((each) => sidesOfCopy(each) ?? []).map(({ register }) => register),
    );
    const neighbours = new Map<Register, Relation>();
    for (const other of this.lifetimes.keys()) {
      if (other === value || fileOf(other) !== fileOf(value) || destroyed.has(other)) continue;
      const relation = this.overlapOf(value, other) ?? (copied.has(other) ? 'copy' : undefined);
      if (relation) neighbours.set(other, relation);
    }
    return neighbours;
  }

  overlapOf(a: Register, b: Register): 'clash' | 'part' | undefined {
    const [ours, theirs] = [this.lifetimes.get(a)!, this.lifetimes.get(b)!];
    const barredShifts = new Set<number>();
    ours.forEach((timeline, dword) =>
      theirs.forEach((other, otherDword) => timeline?.clashWith(other) && barredShifts.add(dword - otherDword)),
    );
    if (barredShifts.size === 0) return undefined;
    return barredShifts.size === dwordsIn(a) + dwordsIn(b) - 1 ? 'clash' : 'part';
  }
}

export const dwordsIn = (register: Register): number =>
  Math.ceil((register.registerClass?.bits ?? register.bits) / 32) || 1;
