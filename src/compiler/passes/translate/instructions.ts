// One rule for each kind of IR instruction.

import { memoryOperand } from '../../mir/memory.ts';
import type { MemoryBase, MemoryOperand } from '../../mir/memory.ts';
import { intrinsic, use } from '../../mir/operands.ts';
import type { PhysicalRegister, Register } from '../../mir/registers.ts';
import { AddressSpace, S16, S32 } from '../../mir/types.ts';
import type { LowLevelType } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { IrInstruction, IrOperand, IrType } from '../../syntax/ir/tree.ts';
import { elementOf } from '../../syntax/ir/types.ts';
import { channelCount, imageIntrinsic } from '../../target/image-intrinsics.ts';
import { intrinsicInfo } from '../../target/intrinsics.ts';
import { RegisterQueue } from './arguments.ts';
import { fieldsOf, flagsOf, lowLevelTypeOf } from './context.ts';
import type { InstructionRule, Translation } from './context.ts';
import { OPERATION_RULES } from './operations.ts';
import { splitIntoParts } from './register-parts.ts';

const STORABLE_SPACES: readonly number[] = [
  AddressSpace.flat,
  AddressSpace.global,
  AddressSpace.local,
  AddressSpace.private,
];

const call: InstructionRule = {
  id: 'translate.call',
  emit(translation, instruction) {
    const { callee, name, type, operands } = instruction;
    const { build } = translation;
    const { name: called, isConvergent, hasSideEffects, immediateArguments } = intrinsicInfo(callee!)!;
    const results = fieldsOf(type).map((field) => build.register(lowLevelTypeOf(field)));
    const sources = operands.map((operand, position) =>
      immediateArguments.includes(position) ? valueOf(operand) : translation.registerOf(operand),
    );
    const opcode = `G_INTRINSIC${isConvergent ? '_CONVERGENT' : ''}${hasSideEffects ? '_W_SIDE_EFFECTS' : ''}` as const;
    build.emit(opcode, results, [intrinsic(called), ...sources], {
      flags: flagsOf(instruction),
      memory: hasSideEffects ? [imageAccess(instruction)] : [],
    });
    if (name) translation.define(name, results);
  },
  why: ({ callee }) =>
    `The call to ${callee} becomes one generic instruction, with the arguments that the hardware encodes as immediates.`,
};

const extractValue: InstructionRule = {
  id: 'translate.extractvalue',
  emit(translation, { name, operands: [source], field }) {
    translation.define(name!, [translation.registersOf(source)[field!]]);
  },
  why: ({ name, operands: [source], field }) =>
    `Each field of ${source.text} has a register already, so ${name} is only another name for that of field ${field}.`,
};

const store: InstructionRule = {
  id: 'translate.store',
  emit(translation, { operands: [value, address], alignment, isVolatile }) {
    const type = lowLevelTypeOf(value.type);
    const addressSpace = lowLevelTypeOf(address.type).addressSpace!;
    if (!STORABLE_SPACES.includes(addressSpace)) throw new NotModelled(`a store to address space ${addressSpace}`);
    if (type.isVector && type.element.bits === 1) throw new NotModelled(`a store of ${value.type.text}`);
    const base: MemoryBase =
      address.kind === 'local'
        ? { kind: 'value', text: memoryName(translation, address) }
        : { kind: 'constant', text: `\`${address.type.text} ${address.text}\`` };
    const baseAlignment = alignment ?? naturalAlignment(type);
    const memory = [memoryOperand({ isStore: true, isVolatile, type, base, baseAlignment, addressSpace })];
    translation.build.emit('G_STORE', [], [translation.registerOf(value), translation.registerOf(address)], { memory });
  },
  why: ({ operands: [value, address] }) =>
    `The store of ${value.type.text} through ${address.text} becomes a G_STORE, whose memory operand keeps the size, alignment and address space.`,
};

const ret: InstructionRule = {
  id: 'translate.return',
  emit(translation, { operands: [value] }) {
    const { build } = translation;
    if (!value) {
      build.emit('S_ENDPGM', [], [0]);
      return;
    }
    const queue = new RegisterQueue();
    const registers = translation.registersOf(value);
    const parts = fieldsOf(value.type).flatMap((type, field) => {
      const file = returnFile(type);
      return splitIntoParts(build, registers[field]).map((part) => ({ part, location: queue.take(file, 1)[0] }));
    });
    for (const { part, location } of parts) build.emit('COPY', [location], [returnable(translation, part, location)]);
    const implicit = parts.map(({ location }) => use(location, { isImplicit: true }));
    build.emit('SI_RETURN_TO_EPILOG', [], [], { implicit });
  },
  why: ({ operands: [value] }) =>
    value
      ? `A shader leaves ${value.text} in registers for the code that follows it: floats in VGPRs, integers in SGPRs.`
      : 'A shader that returns nothing ends its wave.',
};

export const INSTRUCTION_RULES: Readonly<Record<string, InstructionRule>> = {
  call,
  extractvalue: extractValue,
  ...OPERATION_RULES,
  store,
  ret,
};

function valueOf(operand: IrOperand): bigint {
  return operand.kind === 'number' ? operand.value : 0n;
}

function naturalAlignment({ bits }: LowLevelType): number {
  return 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
}

function memoryName({ memoryNames }: Translation, { text }: IrOperand): string {
  const name = memoryNames.get(text);
  if (!name) throw new NotModelled('a store through a pointer that is not an argument');
  return name;
}

/** Only the channels that the mask selects are accessed. */
function imageAccess({ callee, type, operands }: IrInstruction): MemoryOperand {
  const image = imageIntrinsic(callee!)!;
  const { family, dmask } = image;
  if (family !== 'store' && !image.hasResult) throw new NotModelled(`a call to ${callee}`);
  const data = lowLevelTypeOf(family === 'store' ? operands[0].type : fieldsOf(type)[0]);
  const channels = dmask === undefined ? data.length : Math.max(1, channelCount(image, valueOf(operands[dmask])));
  const accessed = data.withLength(Math.min(channels, data.length));
  const policy = valueOf(operands.at(-1)!);
  if (policy < 0n) throw new NotModelled('a volatile image access');
  return memoryOperand({
    isLoad: family !== 'store',
    isStore: family === 'store' || family === 'atomic',
    isVolatile: family === 'atomic',
    isDereferenceable: true,
    type: accessed,
    baseAlignment: naturalAlignment(accessed),
    addressSpace: AddressSpace.bufferResource,
  });
}

function returnFile(type: IrType): 'sgpr' | 'vgpr' {
  const { text, kind } = elementOf(type);
  if (text === 'half' || text === 'float') return 'vgpr';
  if (text === 'i32' || (type.kind !== 'vector' && (text === 'i64' || kind === 'float'))) return 'sgpr';
  throw new NotModelled(`a result of type ${type.text}`);
}

function returnable({ build }: Translation, part: Register, location: PhysicalRegister): Register {
  if (part.type === S16) return build.value('G_ANYEXT', S32, part);
  if (location.file === 'vgpr') return part;
  return build.value('G_INTRINSIC_CONVERGENT', S32, intrinsic('llvm.amdgcn.readfirstlane'), part);
}
