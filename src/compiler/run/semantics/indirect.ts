// Reads and writes of a tuple's element by an index in M0 or in the GPR index.
import type { Instruction } from '../../mir/instruction.ts';
import { def, use } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { M0 } from '../../target/physical-registers.ts';
import { slice, spliced, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf, resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';
import { subRegisterOperand } from './moves.ts';

interface Element {
  readonly tuple: RegisterOperand;
  /** In bits, of the element that index 0 names. */
  readonly start: number;
  /** As LLVM means it, it counts elements, even those of 64 bits. */
  readonly index: Bits;
  readonly width: number;
}

/** Undefined outside the tuple, where the hardware would touch some other register. */
function offsetOf(wave: Wave, { tuple, start, index, width }: Element): number | undefined {
  const offset = start + Number(BigInt.asIntN(32, index.value)) * width;
  return index.unknown || offset < 0 || offset + width > wave.widthOf(tuple) ? undefined : offset;
}

function readElement(wave: Wave, result: RegisterOperand, element: Element): void {
  const [offset, read] = [offsetOf(wave, element), wave.reader(element.tuple)];
  wave.write(result, (lane) =>
    offset === undefined ? undefinedBits(element.width) : slice(read(lane), offset, element.width),
  );
}

function writeElement(wave: Wave, result: RegisterOperand, element: Element, source: Operand): void {
  const [offset, read, value] = [
    offsetOf(wave, element),
    wave.reader(element.tuple),
    wave.reader(source, element.width),
  ];
  wave.write(result, (lane) =>
    offset === undefined
      ? undefinedBits(wave.widthOf(result))
      : spliced(read(lane), offset, element.width, value(lane)),
  );
}

function pseudoMeaning(isWrite: boolean, usesM0: boolean, width: number): Meaning {
  return (wave, instruction) => {
    const args = argumentsOf(instruction);
    const index = usesM0 ? wave.read(M0) : wave.scalar(args.at(-2)!, 32);
    const element = {
      tuple: instruction.operand(1, 'register'),
      start: subRegisterOperand(args.at(-1)!).offset,
      index,
      width,
    };
    if (isWrite) writeElement(wave, resultOf(instruction), element, args[1]);
    else readElement(wave, resultOf(instruction), element);
  };
}

/** A real relative move names its first register, and has the whole tuple as an implicit operand. */
function elementFrom(
  instruction: Instruction,
  { register, subRegister }: RegisterOperand,
  index: Bits,
  width: number,
): Element {
  if (register.isVirtual) return { tuple: use(register), start: subRegister?.offset ?? 0, index, width };
  const wholes = instruction.operands.flatMap((operand) =>
    operand.kind === 'register' && operand.isImplicit && !operand.register.isVirtual ? operand.register : [],
  );
  const whole =
    wholes.find((each) => each.contains(register)) ?? notModelled('a relative move that does not name its tuple');
  return { tuple: use(whole), start: 32 * (register.first - whole.first), index, width };
}

function relativeMove(isWrite: boolean, usesM0: boolean, width: number): Meaning {
  return (wave, instruction) => {
    const index = usesM0 ? wave.read(M0) : (wave.gprIndex ?? notModelled('an indirect move without GPR indexing'));
    const element = elementFrom(instruction, instruction.operand(isWrite ? 0 : 1, 'register'), index, width);
    if (isWrite) writeElement(wave, def(element.tuple.register), element, instruction.operands[1]);
    else readElement(wave, resultOf(instruction), element);
  };
}

export function indirectMeaning(opcode: string): Meaning | undefined {
  const width = opcode.includes('_B64') ? 64 : 32;
  if (opcode.includes('_INDIRECT_REG_'))
    return pseudoMeaning(opcode.includes('WRITE'), opcode.includes('MOVREL'), width);
  if (/^[SV]_MOVREL[SD]_B(32|64)(_e32)?$/.test(opcode)) return relativeMove(opcode.includes('MOVRELD'), true, width);
  if (opcode.startsWith('V_MOV_B32_indirect_')) return relativeMove(opcode.endsWith('write'), false, width);
  if (opcode !== 'S_SET_GPR_IDX_ON' && opcode !== 'S_SET_GPR_IDX_OFF') return undefined;
  return (wave, instruction) => {
    wave.gprIndex = opcode.endsWith('ON') ? wave.scalar(instruction.operands[0], 32) : undefined;
    if (wave.gprIndex) wave.assign(M0, undefinedBits(32));
  };
}
