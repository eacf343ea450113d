// What a call hands over, what it gets back, and which registers it may destroy.
import { singleRegistersOf } from '../../analysis/accesses.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { preservedBy } from '../../target/register-masks.ts';
import { undefinedBits } from '../bits.ts';
import { stackPointerOf } from '../launch.ts';
import { shapeOf, WHOLE_WAVE } from '../registers.ts';
import { notModelled, undefinedBehaviour } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf } from './meaning.ts';

export const TAIL_CALLS: ReadonlySet<string> = new Set(['SI_TCRETURN', 'SI_TCRETURN_GFX']);
export const CALLS: ReadonlySet<string> = new Set(['G_SI_CALL', 'SI_CALL', 'SI_CALL_ISEL', ...TAIL_CALLS]);

/** It goes by the address, as the hardware does. */
export function calleeOf(wave: Wave, call: Instruction): MachineFunction {
  const { value, unknown } = wave.scalar(argumentsOf(call)[0], 64);
  const name = unknown ? undefined : wave.inputs.variables.nameAt(value);
  if (name === undefined) return undefinedBehaviour('a call to an address that is no function');
  return wave.inputs.calleeNamed(name) ?? notModelled(`a call to @${name}, whose code is not at hand`);
}

function registersListed({ operands }: Instruction, isDef: boolean): PhysicalRegister[] {
  return operands.flatMap((operand) =>
    operand.kind === 'register' && operand.isImplicit && operand.isDef === isDef && !operand.register.isVirtual
      ? singleRegistersOf(operand.register)
      : [],
  );
}

/** The callee sees these, and no other register of its caller. */
export function passedBy(call: Instruction): Set<PhysicalRegister> {
  return new Set(registersListed(call, false));
}

/** Where the callee's frame starts, in bytes for each lane. */
export function stackTopOf(wave: Wave): number {
  const { value, unknown } = wave.read(stackPointerOf(wave.fn));
  return unknown ? undefinedBehaviour('a call with an undefined stack pointer') : Number(value) / wave.stackScale;
}

const DESTROYED_FILES = new Set(['sgpr', 'vgpr', 'agpr', 'vcc', 'scc', 'm0']);

/** Lanes that are off keep their values, as every callee sees to. */
export function returnTo(caller: Wave, call: Instruction, callee: Wave, exit: Instruction | undefined): void {
  const isTail = TAIL_CALLS.has(call.opcode);
  const set = (register: PhysicalRegister, from?: Wave): void => {
    for (const lane of shapeOf(register) === 'lanes' ? caller.activeLanes : [WHOLE_WAVE]) {
      const value = from?.registers.get(register, lane) ?? undefinedBits(caller.registers.widthOf(register));
      caller.registers.set(register, lane, value);
    }
  };
  const returned = exit ? registersListed(exit, false) : [];
  if (!isTail) {
    const preserved = preservedBy(call) ?? notModelled('a call with this register mask');
    const reserved = [caller.fn.info.scratchRSrcReg, stackPointerOf(caller.fn)];
    const link = call.defCount > 0 ? call.register(0) : undefined;
    for (const register of new Set([...caller.given, ...caller.callers.calleeSaved, ...caller.registers.physical()])) {
      const isKept = preserved.has(register) || reserved.some((each) => each?.contains(register));
      if (DESTROYED_FILES.has(register.file) && !isKept) set(register);
    }
    if (link && !link.isVirtual) for (const register of singleRegistersOf(link)) set(register);
  }
  for (const register of isTail ? returned : registersListed(call, true))
    if (returned.includes(register) && register.file !== 'exec') set(register, callee);
}
