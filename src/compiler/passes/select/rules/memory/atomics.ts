// The names of each atomic operation in the instruction families, and which GPUs have it.
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Feature, Subtarget } from '../../../../target/subtarget.ts';

/** By generic operation: its name in FLAT, GLOBAL and BUFFER instructions, then its name and type letter in DS. */
const INTEGER_ATOMICS: Readonly<Record<string, readonly [string, string, string] | undefined>> = {
  XCHG: ['SWAP', 'WRXCHG', 'B'],
  ADD: ['ADD', 'ADD', 'U'],
  SUB: ['SUB', 'SUB', 'U'],
  AND: ['AND', 'AND', 'B'],
  OR: ['OR', 'OR', 'B'],
  XOR: ['XOR', 'XOR', 'B'],
  MIN: ['SMIN', 'MIN', 'I'],
  MAX: ['SMAX', 'MAX', 'I'],
  UMIN: ['UMIN', 'MIN', 'U'],
  UMAX: ['UMAX', 'MAX', 'U'],
  UINC_WRAP: ['INC', 'INC', 'U'],
  UDEC_WRAP: ['DEC', 'DEC', 'U'],
};

export const ATOMIC_OPCODES = [
  ...[...Object.keys(INTEGER_ATOMICS), 'FADD', 'FMIN', 'FMAX'].map((operation) => `G_ATOMICRMW_${operation}`),
  'G_ATOMIC_CMPXCHG',
  'G_AMDGPU_ATOMIC_CMPXCHG',
];

/** The name, then the feature that FLAT needs, that GLOBAL and BUFFER need, and that will do if the result is unused. */
type FloatAtomic = readonly [name: string, flat: Feature, global: Feature, withoutResult?: Feature];

const FLOAT_ATOMICS: Readonly<Record<string, FloatAtomic | undefined>> = {
  'FADD s32': ['ADD_F32', 'flat-atomic-fadd-f32-inst', 'atomic-fadd-rtn-insts', 'atomic-fadd-no-rtn-insts'],
  'FADD s64': ['ADD_F64', 'flat-buffer-global-fadd-f64-inst', 'flat-buffer-global-fadd-f64-inst'],
  'FADD <2 x s16>': [
    'PK_ADD_F16',
    'atomic-flat-pk-add-16-insts',
    'atomic-buffer-global-pk-add-f16-insts',
    'atomic-buffer-global-pk-add-f16-no-rtn-insts',
  ],
  'FMIN s32': ['FMIN', 'atomic-fmin-fmax-flat-f32', 'atomic-fmin-fmax-global-f32'],
  'FMAX s32': ['FMAX', 'atomic-fmin-fmax-flat-f32', 'atomic-fmin-fmax-global-f32'],
  'FMIN s64': ['MIN_F64', 'atomic-fmin-fmax-flat-f64', 'atomic-fmin-fmax-global-f64'],
  'FMAX s64': ['MAX_F64', 'atomic-fmin-fmax-flat-f64', 'atomic-fmin-fmax-global-f64'],
};

interface Atomic {
  /** As in `G_ATOMICRMW_FADD`, without the prefix. */
  readonly operation: string;
  readonly type: LowLevelType;
  readonly hasResult: boolean;
}

const isWord = ({ isScalar, bits }: LowLevelType): boolean => isScalar && (bits === 32 || bits === 64);

/** The middle of the opcode: `ATOMIC_ADD_X2`. */
export function vectorAtomicName(
  { operation, type, hasResult }: Atomic,
  isFlat: boolean,
  target: Subtarget,
): string | undefined {
  const integerName = operation === 'G_AMDGPU_ATOMIC_CMPXCHG' ? 'CMPSWAP' : INTEGER_ATOMICS[operation]?.[0];
  if (integerName) return isWord(type) ? `ATOMIC_${integerName}${type.bits === 64 ? '_X2' : ''}` : undefined;
  const row = FLOAT_ATOMICS[`${operation} ${type}`];
  if (!row) return undefined;
  const [name, flat, global, withoutResult] = row;
  const isPresent = isFlat
    ? target.has(flat)
    : target.has(global) || (!hasResult && withoutResult && target.has(withoutResult));
  return isPresent ? `ATOMIC_${name}` : undefined;
}

function ldsAtomicParts({ operation, type }: Atomic, target: Subtarget): readonly [string, string] | undefined {
  if (operation === 'FADD' && type.text === '<2 x s16>')
    return target.has('atomic-ds-pk-add-16-insts') ? ['PK_ADD', 'F16'] : undefined;
  if (!isWord(type)) return undefined;
  if (operation === 'G_ATOMIC_CMPXCHG') return [target.generation >= 11 ? 'CMPSTORE' : 'CMPST', `B${type.bits}`];
  if (operation === 'FADD' && !target.has(type.bits === 32 ? 'gfx8-insts' : 'gfx90a-insts')) return undefined;
  if (operation.startsWith('F')) return [operation.slice(1), `F${type.bits}`];
  const row = INTEGER_ATOMICS[operation];
  return row && [row[1], row[2] + type.bits];
}

/** The middle of the opcode: `ADD_RTN_U32`. */
export function ldsAtomicName(atomic: Atomic, target: Subtarget): string | undefined {
  return ldsAtomicParts(atomic, target)?.join(atomic.hasResult || atomic.operation === 'XCHG' ? '_RTN_' : '_');
}
