// The names of each atomic operation in the instruction families, and which GPUs have it.
import type { GenericOpcode, OpcodeName, Stem } from '../../../../mir/names.ts';
import { S32, S64, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Feature, Subtarget } from '../../../../target/subtarget.ts';

type VectorName = Stem<'GLOBAL_ATOMIC_', '_SADDR_RTN'>;

/** The name in FLAT, GLOBAL and BUFFER instructions, then the name and the type letter in DS. */
type IntegerAtomic = readonly [
  vector: VectorName,
  lds: Stem<'DS_', '_RTN_B32' | '_RTN_I32' | '_RTN_U32'>,
  'B' | 'I' | 'U',
];

const INTEGER_ATOMICS = new Map<OpcodeName, IntegerAtomic>([
  ['G_ATOMICRMW_XCHG', ['SWAP', 'WRXCHG', 'B']],
  ['G_ATOMICRMW_ADD', ['ADD', 'ADD', 'U']],
  ['G_ATOMICRMW_SUB', ['SUB', 'SUB', 'U']],
  ['G_ATOMICRMW_AND', ['AND', 'AND', 'B']],
  ['G_ATOMICRMW_OR', ['OR', 'OR', 'B']],
  ['G_ATOMICRMW_XOR', ['XOR', 'XOR', 'B']],
  ['G_ATOMICRMW_MIN', ['SMIN', 'MIN', 'I']],
  ['G_ATOMICRMW_MAX', ['SMAX', 'MAX', 'I']],
  ['G_ATOMICRMW_UMIN', ['UMIN', 'MIN', 'U']],
  ['G_ATOMICRMW_UMAX', ['UMAX', 'MAX', 'U']],
  ['G_ATOMICRMW_UINC_WRAP', ['INC', 'INC', 'U']],
  ['G_ATOMICRMW_UDEC_WRAP', ['DEC', 'DEC', 'U']],
]);

const LDS_FLOAT_ATOMICS = new Map<OpcodeName, Stem<'DS_', '_RTN_F64'>>([
  ['G_ATOMICRMW_FADD', 'ADD'],
  ['G_ATOMICRMW_FMIN', 'MIN'],
  ['G_ATOMICRMW_FMAX', 'MAX'],
]);

export const ATOMIC_OPCODES: readonly OpcodeName[] = [
  ...INTEGER_ATOMICS.keys(),
  ...LDS_FLOAT_ATOMICS.keys(),
  'G_ATOMIC_CMPXCHG',
  'G_AMDGPU_ATOMIC_CMPXCHG',
];

/** The features are those that FLAT needs, that GLOBAL and BUFFER need, and that will do if the result is unused. */
type FloatAtomic = readonly [
  GenericOpcode,
  LowLevelType,
  VectorName,
  flat: Feature,
  global: Feature,
  withoutResult?: Feature,
];

const FLOAT_ATOMICS: readonly FloatAtomic[] = [
  [
    'G_ATOMICRMW_FADD',
    S32,
    'ADD_F32',
    'flat-atomic-fadd-f32-inst',
    'atomic-fadd-rtn-insts',
    'atomic-fadd-no-rtn-insts',
  ],
  ['G_ATOMICRMW_FADD', S64, 'ADD_F64', 'flat-buffer-global-fadd-f64-inst', 'flat-buffer-global-fadd-f64-inst'],
  [
    'G_ATOMICRMW_FADD',
    V2S16,
    'PK_ADD_F16',
    'atomic-flat-pk-add-16-insts',
    'atomic-buffer-global-pk-add-f16-insts',
    'atomic-buffer-global-pk-add-f16-no-rtn-insts',
  ],
  ['G_ATOMICRMW_FMIN', S32, 'FMIN', 'atomic-fmin-fmax-flat-f32', 'atomic-fmin-fmax-global-f32'],
  ['G_ATOMICRMW_FMAX', S32, 'FMAX', 'atomic-fmin-fmax-flat-f32', 'atomic-fmin-fmax-global-f32'],
  ['G_ATOMICRMW_FMIN', S64, 'MIN_F64', 'atomic-fmin-fmax-flat-f64', 'atomic-fmin-fmax-global-f64'],
  ['G_ATOMICRMW_FMAX', S64, 'MAX_F64', 'atomic-fmin-fmax-flat-f64', 'atomic-fmin-fmax-global-f64'],
];

export interface Atomic {
  readonly opcode: OpcodeName;
  readonly type: LowLevelType;
  readonly hasResult: boolean;
}

const isWord = (type: LowLevelType): boolean => type === S32 || type === S64;

/** The middle of the opcode: `ATOMIC_ADD_X2`. */
export function vectorAtomicName(
  { opcode, type, hasResult }: Atomic,
  isFlat: boolean,
  target: Subtarget,
): string | undefined {
  const integerName = opcode === 'G_AMDGPU_ATOMIC_CMPXCHG' ? 'CMPSWAP' : INTEGER_ATOMICS.get(opcode)?.[0];
  if (integerName) return isWord(type) ? `ATOMIC_${integerName}${type.bits === 64 ? '_X2' : ''}` : undefined;
  const row = FLOAT_ATOMICS.find((each) => each[0] === opcode && each[1] === type);
  if (!row) return undefined;
  const [, , name, flat, global, withoutResult] = row;
  const isPresent = isFlat
    ? target.has(flat)
    : target.has(global) || (!hasResult && withoutResult && target.has(withoutResult));
  return isPresent ? `ATOMIC_${name}` : undefined;
}

function ldsAtomicParts({ opcode, type }: Atomic, target: Subtarget): readonly [string, string] | undefined {
  if (opcode === 'G_ATOMICRMW_FADD' && type === V2S16)
    return target.has('atomic-ds-pk-add-16-insts') ? ['PK_ADD', 'F16'] : undefined;
  if (!isWord(type)) return undefined;
  if (opcode === 'G_ATOMIC_CMPXCHG') return [target.generation >= 11 ? 'CMPSTORE' : 'CMPST', `B${type.bits}`];
  if (opcode === 'G_ATOMICRMW_FADD' && !target.has(type.bits === 32 ? 'gfx8-insts' : 'gfx90a-insts')) return undefined;
  const floatName = LDS_FLOAT_ATOMICS.get(opcode);
  if (floatName) return [floatName, `F${type.bits}`];
  const row = INTEGER_ATOMICS.get(opcode);
  return row && [row[1], row[2] + type.bits];
}

/** The middle of the opcode: `ADD_RTN_U32`. */
export function ldsAtomicName(atomic: Atomic, target: Subtarget): string | undefined {
  return ldsAtomicParts(atomic, target)?.join(atomic.hasResult || atomic.opcode === 'G_ATOMICRMW_XCHG' ? '_RTN_' : '_');
}
