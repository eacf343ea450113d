// Coalescing: registers that copies connect are gathered, at fixed distances, into groups that are placed as one.
import { fileOf } from '../../analysis/pressure.ts';
import type { RegisterFile } from '../../analysis/pressure.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister, VirtualRegister } from '../../mir/registers.ts';
import type { Lifetimes } from './lifetimes.ts';
import { startsOf } from './register-files.ts';
import { Timeline } from './timeline.ts';
import { firstDwordOf, sidesOfCopy } from './values.ts';

export interface Group {
  readonly file: RegisterFile;
  /** Each with its distance from the group's first register. The first is as wide as the group. */
  readonly members: Map<VirtualRegister, number>;
  /** One for each dword. */
  readonly timelines: Timeline[];
  /** A bit for each register at which the group may start. */
  starts: bigint;
  /** Starts that would put a member in a physical register that it is copied from or to. */
  readonly wishes: { readonly first: number; readonly member: VirtualRegister; readonly register: PhysicalRegister }[];
}

export class Groups {
  private readonly groupOf = new Map<VirtualRegister, Group>();

  constructor(registers: readonly VirtualRegister[], lifetimes: Lifetimes) {
    for (const register of registers) {
      const [file, registerClass] = [fileOf(register)!, register.registerClass!];
      const [lives, timelines] = [lifetimes.get(register), new Array<Timeline>(Math.ceil(registerClass.bits / 32))];
      for (let dword = 0; dword < timelines.length; dword++)
        timelines[dword] = new Timeline(lives?.[dword]?.segments.slice());
      const members = new Map<VirtualRegister, number>().set(register, 0);
      this.groupOf.set(register, { file, members, timelines, starts: startsOf(registerClass, file), wishes: [] });
    }
  }

  get all(): Group[] {
    return [...new Set(this.groupOf.values())];
  }

  /** For registers of one class whose lives are known not to overlap. */
  bind([first, ...others]: readonly VirtualRegister[]): void {
    for (const other of others) {
      if (!this.tryJoin(first, 0, other, 0)) throw new Error(`${first} and ${other} cannot share a register.`);
    }
  }

  coalesce(copy: Instruction): void {
    const [to, from] = sidesOfCopy(copy) ?? [];
    if (!to?.register.isVirtual || !from?.register.isVirtual) return;
    this.tryJoin(to.register, firstDwordOf(to), from.register, firstDwordOf(from));
  }

  /** Call this once all coalescing is done. */
  noteWish(copy: Instruction): void {
    if (copy.register(0).isVirtual === copy.register(1).isVirtual) return;
    const sides: RegisterOperand[] = sidesOfCopy(copy) ?? [];
    const virtual = sides.find(({ register }) => register.isVirtual);
    const register = sides.find(({ register }) => !register.isVirtual)?.register;
    if (!virtual?.register.isVirtual || !register || register.isVirtual) return;
    const member = virtual.register;
    const group = this.groupOf.get(member)!;
    const first = register.first - firstDwordOf(virtual) - group.members.get(member)!;
    if (first >= 0) group.wishes.push({ first, member, register });
  }

  /** Lines up a dword of each register, if one group then lies within the other and nothing clashes. */
  private tryJoin(a: VirtualRegister, dwordOfA: number, b: VirtualRegister, dwordOfB: number): boolean {
    let [host, guest] = [this.groupOf.get(a)!, this.groupOf.get(b)!];
    let shift = host.members.get(a)! + dwordOfA - guest.members.get(b)! - dwordOfB;
    if (host === guest) return shift === 0;
    if ((host.timelines.length - guest.timelines.length || host.members.size - guest.members.size) < 0) {
      [host, guest, shift] = [guest, host, -shift];
    }
    if (shift < 0 || shift + guest.timelines.length > host.timelines.length) return false;
    const isAlike = shift === 0 && host.starts === guest.starts;
    const starts = isAlike ? host.starts : host.starts & (guest.starts >> BigInt(shift));
    if (starts === 0n || guest.timelines.some((timeline, dword) => host.timelines[shift + dword].clashWith(timeline)))
      return false;

    host.starts = starts;
    guest.timelines.forEach((timeline, dword) => host.timelines[shift + dword].addAll(timeline));
    for (const [member, distance] of guest.members) {
      host.members.set(member, shift + distance);
      this.groupOf.set(member, host);
    }
    return true;
  }
}
