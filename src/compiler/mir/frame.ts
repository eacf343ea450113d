// A function's share of scratch memory. Sizes and offsets are in bytes for each lane.

export const STACK_OBJECT_KINDS = ['default', 'spill-slot', 'variable-sized'] as const;

export interface StackObject {
  readonly id: number;
  /** Placed by the calling convention, like an argument on the stack. */
  readonly isFixed: boolean;
  readonly name: string;
  readonly kind: (typeof STACK_OBJECT_KINDS)[number];
  /** From the start of the frame. Until the frame is laid out, only fixed objects have one other than 0. */
  readonly offset: number;
  readonly size: number;
  readonly alignment: number;
  /** The other keys of its entry in the header. */
  readonly carried: Readonly<Record<string, unknown>>;
}

export interface Frame {
  /** The fixed ones first, and each kind by id. */
  readonly objects: readonly StackObject[];
  /** 0 until the frame is laid out. */
  readonly stackSize: number;
  readonly hasCalls: boolean;
  readonly isReturnAddressTaken: boolean;
  /** The other keys of `frameInfo`. */
  readonly carried: Readonly<Record<string, unknown>>;
}

export const EMPTY_FRAME: Frame = {
  objects: [],
  stackSize: 0,
  hasCalls: false,
  isReturnAddressTaken: false,
  carried: {},
};

export function stackSpelling(isFixed: boolean, id: number, name = ''): string {
  return `%${isFixed ? 'fixed-stack' : 'stack'}.${id}${name && `.${name}`}`;
}
