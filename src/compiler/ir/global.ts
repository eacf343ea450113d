import type { Span } from '../mir/instruction.ts';
import { PLAIN_SIGNATURE } from './attributes.ts';
import type { Signature } from './attributes.ts';
import type { Constant } from './constants.ts';
import { NO_ATTACHMENTS } from './metadata.ts';
import type { Attachments } from './metadata.ts';
import { spellName } from './spelling.ts';
import { I8 } from './types.ts';
import type { IrType, PointerType } from './types.ts';

/**
 * A variable, an alias, or the name and signature of a function. As a value it is a pointer. It is immutable once the
 * module is read: a pass that needs another makes one `with` changes, and the printer lets that replace the original.
 */
export class IrGlobal {
  role: 'variable' | 'function' | 'alias' | 'ifunc' = 'variable';
  /** What it points to. A function's is a `FunctionType`. */
  valueType: IrType = I8;
  linkage = 'external';
  /** The words after the linkage, in order: `dso_local`, `hidden`, `thread_local(localexec)`, `unnamed_addr`. */
  marks: readonly string[] = [];
  isConstant = false;
  isExternallyInitialized = false;
  /** A variable's initial value, or what an alias stands for. */
  initializer: Constant | undefined = undefined;
  alignment: number | undefined = undefined;
  /** A variable has only `attributes`. */
  signature: Signature = PLAIN_SIGNATURE;
  /** What no pass looks into, as text, and the constant that may follow it: `section ".x"`, `personality`. */
  clauses: readonly (readonly [text: string, value?: Constant])[] = [];
  metadata: Attachments = NO_ATTACHMENTS;
  /** False for an intrinsic that is only called, and for a name that a dump mentions and leaves out. */
  isDeclared = true;
  /** Of a function. */
  hasBody = false;
  /** Of its name. */
  span: Span | undefined = undefined;

  constructor(
    readonly name: string,
    public type: PointerType,
    readonly isNumbered = false,
  ) {}

  get kind(): 'global' {
    return 'global';
  }

  /** With its `@`. */
  get spelling(): string {
    return `@${spellName(this)}`;
  }

  /** No other module can replace it. */
  get isLocal(): boolean {
    return this.linkage === 'private' || this.linkage === 'internal';
  }

  with(changes: Partial<Omit<IrGlobal, 'kind' | 'spelling' | 'isLocal' | 'with'>>): IrGlobal {
    return Object.assign(new IrGlobal(this.name, this.type), this, changes);
  }

  toString(): string {
    return this.spelling;
  }
}
