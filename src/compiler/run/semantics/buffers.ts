// Accesses through a buffer descriptor, as intrinsics and as the legalizer leaves them. Every access is in range.
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand } from '../../mir/operands.ts';
import * as int from '../arithmetic/integers.ts';
import type { Operation } from '../arithmetic/integers.ts';
import { joined, slice, undefinedBits, ZERO } from '../bits.ts';
import { notModelled } from '../stops.ts';
import type { Reader, Wave } from '../wave.ts';
import { atomic, ATOMICS, compareAndSwap, load, store } from './accesses.ts';
import type { Extension } from './accesses.ts';
import { elementwise } from './generic-arithmetic.ts';
import { argumentsOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

/** A descriptor starts with 48 bits of address and 14 of stride. */
export function bufferAddress(wave: Wave, operand: Operand, offset: Reader, index: Reader = () => ZERO): Reader {
  const read = wave.reader(operand, 128);
  return (lane) => {
    const descriptor = read(lane);
    if (descriptor.unknown) return undefinedBits(64);
    wave.memory.descriptors.add(descriptor.value);
    const within = int.add(32, offset(lane), int.multiply(32, index(lane), slice(descriptor, 48, 14)));
    return int.add(64, slice(descriptor, 0, 48), within);
  };
}

type Kind = 'LOAD' | 'STORE' | Operation;

/** After its data, an instruction has the descriptor, perhaps an index, and `offsetCount` offsets. */
function bufferAccess(
  kind: Kind,
  hasIndex: boolean,
  offsetCount: number,
  extension: Extension,
  size?: number,
): Meaning {
  return (wave: Wave, instruction: Instruction) => {
    const args = argumentsOf(instruction);
    const data = args.splice(0, kind === 'LOAD' ? 0 : kind === compareAndSwap ? 2 : 1).map((each) => wave.reader(each));
    const descriptor = args.shift()!;
    const index = hasIndex ? wave.reader(args.shift()!, 32) : undefined;
    const offsets = args.slice(0, offsetCount).map((operand) => wave.reader(operand, 32));
    const type = instruction.type(kind === 'STORE' && instruction.intrinsic ? 1 : 0);
    const bits = size ?? Math.min(type.bits, (kind === 'STORE' && instruction.memory[0]?.type?.bits) || Infinity);
    if (bits % 8 || (kind === 'LOAD' && instruction.defCount > 1) || (typeof kind !== 'string' && type.isVector))
      notModelled(`this form of ${instruction.operation}`);
    const offset: Reader = (lane) => int.add(32, ...offsets.map((read) => read(lane)));
    const access = {
      space: 'global',
      address: bufferAddress(wave, descriptor, offset, index),
      bytes: bits / 8,
    } as const;
    if (kind === 'LOAD') load(wave, instruction, [access], extension);
    else if (kind === 'STORE') store(wave, instruction, access, data[0]);
    else
      atomic(wave, instruction, access, kind, (lane) =>
        joined(
          data.map((read) => read(lane)),
          bits,
        ),
      );
  };
}

function kindOf(name: string): Kind | undefined {
  if (name === 'LOAD' || name === 'STORE') return name;
  if (name === 'ATOMIC_CMPSWAP') return compareAndSwap;
  return ATOMICS.find(([, generic, flat]) => name === `ATOMIC_${generic === 'FADD' ? generic : flat}`)?.[0];
}

const makeDescriptor = elementwise((to, { operation }) => {
  if (to !== 128) notModelled(`this form of ${operation}`);
  return (_, base, stride, records, flags) => {
    const low = joined([slice(base, 0, 16), slice(base, 16, 16), slice(base, 32, 16), stride], 16);
    return joined([low, joined([records, flags], 32)], 64);
  };
});

export function bufferMeaning(operation: string): Meaning | undefined {
  if (operation === 'llvm.amdgcn.make.buffer.rsrc') return makeDescriptor;
  if (operation === 'llvm.amdgcn.s.buffer.load') return bufferAccess('LOAD', false, 1, 'any');
  const [, form, action = ''] = /^llvm\.amdgcn\.(raw|struct)(?:\.ptr)?\.buffer\.([a-z.]+)$/.exec(operation) ?? [];
  const [, isScalar, name = action.toUpperCase().replace('.', '_'), sign, size] =
    /^G_AMDGPU_(S_)?BUFFER_(\w+?)(?:_([SU]?)(BYTE|SHORT))?$/.exec(operation) ?? [];
  const kind = kindOf(name);
  if (!kind) return undefined;
  if (form) return bufferAccess(kind, form === 'struct', 2, 'any');
  const bits = size ? (size === 'BYTE' ? 8 : 16) : undefined;
  return bufferAccess(kind, !isScalar, isScalar ? 1 : 3, sign === 'S' ? 'sign' : 'zero', bits);
}
