import type { LowLevelType } from './types.ts';

export type AtomicOrdering = 'unordered' | 'monotonic' | 'acquire' | 'release' | 'acq_rel' | 'seq_cst';

/** What a memory operand says that it points at. */
export interface MemoryBase {
  /** `value` is `%ir.x`, `constant` is quoted in backticks, and `pseudo` is `%stack.0`, `got` and their kin. */
  readonly kind: 'value' | 'global' | 'constant' | 'pseudo';
  /** As MIR spells it. */
  readonly text: string;
}

/** What follows `::`. Immutable. */
export interface MemoryOperand {
  readonly isLoad: boolean;
  readonly isStore: boolean;
  readonly isVolatile: boolean;
  readonly isNonTemporal: boolean;
  readonly isDereferenceable: boolean;
  readonly isInvariant: boolean;
  /** Without quotes: `amdgpu-noclobber`. */
  readonly targetFlags: readonly string[];
  readonly syncScope: string | undefined;
  readonly ordering: AtomicOrdering | undefined;
  readonly failureOrdering: AtomicOrdering | undefined;
  /** Undefined for `unknown-size`. */
  readonly type: LowLevelType | undefined;
  readonly base: MemoryBase | undefined;
  readonly offset: number;
  /** The alignment of the base in bytes. See `alignmentOf` for that of the access. */
  readonly baseAlignment: number;
  readonly addressSpace: number;
  /** By kind, without the `!`: `{ tbaa: '!3', range: '!0' }`. */
  readonly metadata: Readonly<Record<string, string>>;
  /** The text of one in a log that could not be read, which is printed as it is. */
  readonly unread?: string;
}

const NO_TARGET_FLAGS: MemoryOperand['targetFlags'] = [];
const NO_METADATA: MemoryOperand['metadata'] = {};

export function memoryOperand(fields: Partial<MemoryOperand>): MemoryOperand {
  return {
    isLoad: false,
    isStore: false,
    isVolatile: false,
    isNonTemporal: false,
    isDereferenceable: false,
    isInvariant: false,
    targetFlags: NO_TARGET_FLAGS,
    syncScope: undefined,
    ordering: undefined,
    failureOrdering: undefined,
    type: undefined,
    base: undefined,
    offset: 0,
    baseAlignment: 1,
    addressSpace: 0,
    metadata: NO_METADATA,
    ...fields,
  };
}

/** The alignment that remains at `offset` bytes from an aligned address. */
export function alignmentAt(alignment: number, offset: number): number {
  while (offset % alignment !== 0) alignment /= 2;
  return alignment;
}

export function alignmentOf(memory: MemoryOperand): number {
  return alignmentAt(memory.baseAlignment, memory.offset);
}

/** The access to one piece of what `memory` covers. A value range does not hold for a piece. */
export function pieceOf(memory: MemoryOperand, offset: number, type: LowLevelType): MemoryOperand {
  const { range, ...metadata } = memory.metadata;
  // With no base to be an offset from, only the alignment can record the move.
  const baseAlignment = memory.base ? memory.baseAlignment : alignmentAt(memory.baseAlignment, offset);
  return { ...memory, type, offset: memory.offset + offset, baseAlignment, metadata };
}
