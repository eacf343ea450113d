// What a caller keeps in registers, and expects to find there when the function returns.
import { calleeSavedOf, exitsToCaller } from '../analysis/calls.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import type { RegisterSet } from '../target/register-masks.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { known } from './bits.ts';
import type { Bits } from './bits.ts';
import { noiseOf } from './draws.ts';

const FILES = ['sgpr', 'vgpr', 'agpr'];

export class CallersRegisters {
  readonly calleeSaved: RegisterSet;
  private readonly hasCaller: boolean;

  /** `exec` has the lanes in which the function is called. */
  constructor(
    fn: MachineFunction,
    target: Subtarget,
    private readonly exec: bigint,
  ) {
    this.calleeSaved = calleeSavedOf(fn, target);
    this.hasCaller = exitsToCaller(fn).length > 0;
  }

  /** The callee-saved registers, and every vector register in the lanes that are off. */
  mustKeep(register: PhysicalRegister, lane: number): boolean {
    if (this.calleeSaved.has(register)) return true;
    return this.hasCaller && FILES.indexOf(register.file) > 0 && ((this.exec >> BigInt(lane)) & 1n) === 0n;
  }

  /** Some value that code is unlikely to come upon. */
  valueIn(register: PhysicalRegister, lane: number): Bits | undefined {
    if (!this.mustKeep(register, lane)) return undefined;
    return known(noiseOf(FILES.indexOf(register.file), register.first, lane), 32);
  }
}
