/** The type of a generic virtual register. Types are interned, so `===` compares them. */
export class LowLevelType {
  /** The element of a vector; any other type is its own element. */
  readonly element: LowLevelType;

  constructor(
    readonly kind: 'scalar' | 'pointer' | 'vector',
    readonly text: string,
    /** The size of the whole value. */
    readonly bits: number,
    /** The number of elements: 1 unless a vector. */
    readonly length: number,
    /** Set for pointers and vectors of pointers. */
    readonly addressSpace: number | undefined,
    element?: LowLevelType,
  ) {
    this.element = element ?? this;
  }

  get isScalar(): boolean {
    return this.kind === 'scalar';
  }

  get isPointer(): boolean {
    return this.kind === 'pointer';
  }

  get isVector(): boolean {
    return this.kind === 'vector';
  }

  /** As a `TypeTest`, a type accepts only itself. */
  accepts(type: LowLevelType): boolean {
    return type === this;
  }

  withElement(element: LowLevelType): LowLevelType {
    return scalarOrVector(this.length, element);
  }

  withLength(length: number): LowLevelType {
    return scalarOrVector(length, this.element);
  }

  toString(): string {
    return this.text;
  }
}

export const AddressSpace = {
  flat: 0,
  global: 1,
  region: 2,
  local: 3,
  constant: 4,
  private: 5,
  constant32Bit: 6,
  bufferFatPointer: 7,
  bufferResource: 8,
  bufferStridedPointer: 9,
} as const;

const POINTER_BITS = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];

const scalars = new Map<number, LowLevelType>();
const pointers = new Map<number, LowLevelType>();
const vectors = new Map<LowLevelType, Map<number, LowLevelType>>();

function remember<Key, Value>(table: Map<Key, Value>, key: Key, value: Value): Value {
  table.set(key, value);
  return value;
}

export function scalar(bits: number): LowLevelType {
  return scalars.get(bits) ?? remember(scalars, bits, new LowLevelType('scalar', `s${bits}`, bits, 1, undefined));
}

export function pointer(addressSpace: number): LowLevelType {
  const known = pointers.get(addressSpace);
  if (known) return known;
  const bits = POINTER_BITS[addressSpace] ?? 64;
  return remember(pointers, addressSpace, new LowLevelType('pointer', `p${addressSpace}`, bits, 1, addressSpace));
}

export function vector(length: number, element: LowLevelType): LowLevelType {
  const byLength = vectors.get(element) ?? remember(vectors, element, new Map<number, LowLevelType>());
  const known = byLength.get(length);
  if (known) return known;
  const text = `<${length} x ${element.text}>`;
  const type = new LowLevelType('vector', text, length * element.bits, length, element.addressSpace, element);
  return remember(byLength, length, type);
}

/** MIR has no vectors of one element. */
function scalarOrVector(length: number, element: LowLevelType): LowLevelType {
  return length === 1 ? element : vector(length, element);
}

export const S1 = scalar(1);
export const S8 = scalar(8);
export const S16 = scalar(16);
export const S32 = scalar(32);
export const S64 = scalar(64);
export const S128 = scalar(128);
export const V2S16 = vector(2, S16);
export const V4S16 = vector(4, S16);
export const V2S32 = vector(2, S32);
export const V4S32 = vector(4, S32);
