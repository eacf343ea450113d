import type { Span } from '../mir/instruction.ts';
import type { Constant } from './constants.ts';
import type { IrInstruction } from './instruction.ts';
import type { Metadata } from './metadata.ts';
import { spellName } from './spelling.ts';
import type { IrType } from './types.ts';

/** An argument, an instruction or a block: what has a `%` name, and an id. */
export abstract class Local {
  /** Empty for an instruction with no result. Names are unique in a function: get one from `freshName`. */
  name = '';
  /** The name is the number that the text gave or implied. A whole function is printed with fresh numbers. */
  isNumbered = false;
  /** Where the source has it, or has what it was made for. */
  span: Span | undefined = undefined;

  /** Unique among the function's arguments, blocks and instructions, never reused, and kept by clones. */
  constructor(readonly id: number) {}

  /** With its `%`. */
  get spelling(): string {
    return `%${spellName(this)}`;
  }

  toString(): string {
    return this.spelling;
  }
}

/** A value that knows its users. */
export abstract class LocalValue extends Local {
  /** How many operands read it, not counting those of debug records. */
  useCount = 0;
  private uses: Map<IrInstruction, number> | undefined = undefined;

  constructor(
    id: number,
    public type: IrType,
  ) {
    super(id);
  }

  /** A copy, with each user once, and without debug records. */
  get users(): IrInstruction[] {
    return this.allUsers.filter((user) => !user.isDebug);
  }

  get allUsers(): IrInstruction[] {
    return [...(this.uses?.keys() ?? [])];
  }

  /** For `IrDefinition`, which keeps the lists current. */
  countUse(user: IrInstruction, change: 1 | -1): void {
    const count = ((this.uses ??= new Map()).get(user) ?? 0) + change;
    if (count > 0) this.uses.set(user, count);
    else this.uses.delete(user);
    if (!user.isDebug) this.useCount += change;
  }
}

/** Its attributes are in the function's signature. */
export class IrArgument extends LocalValue {
  constructor(
    id: number,
    type: IrType,
    readonly index: number,
  ) {
    super(id, type);
  }

  get kind(): 'argument' {
    return 'argument';
  }
}

export interface InlineAssembly {
  readonly kind: 'assembly';
  readonly type: IrType;
  /** `sideeffect`, `alignstack`, `inteldialect`, `unwind`. */
  readonly marks: readonly string[];
  readonly text: string;
  readonly constraints: string;
}

/** An intrinsic's argument of type `metadata`. */
export interface MetadataValue {
  readonly kind: 'metadata';
  readonly type: IrType;
  readonly metadata: Metadata;
}

export type IrValue = IrArgument | IrInstruction | Constant | InlineAssembly | MetadataValue;

export function isLocal(value: IrValue): value is IrArgument | IrInstruction {
  return value instanceof LocalValue;
}

export function isConstant(value: IrValue): value is Constant {
  return !isLocal(value) && value.kind !== 'assembly' && value.kind !== 'metadata';
}
