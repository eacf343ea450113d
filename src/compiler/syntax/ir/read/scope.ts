// The names of one function's values and blocks, which may be used before they are defined.
import { IrBlock } from '../../../ir/block.ts';
import { poisonOf } from '../../../ir/constants.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { spellName } from '../../../ir/spelling.ts';
import type { Named } from '../../../ir/spelling.ts';
import { UNKNOWN } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import { IrArgument, isLocal } from '../../../ir/values.ts';
import type { IrValue, Local } from '../../../ir/values.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError, quote, unknownName } from '../../diagnostics.ts';
import { LIMITS } from '../../limits.ts';

type Key = string | number;

const keyOf = ({ name, isNumbered }: Named): Key => (isNumbered ? Number(name) : name);
const quoted = (named: Named): string => quote(`%${spellName(named)}`);

export class Scope {
  private readonly defined = new Map<Key, Local>();
  /** A stand-in for each value, or the block itself, with the span of its first use. */
  private readonly awaited = new Map<Key, IrArgument | IrBlock>();
  private readonly arrived = new Map<IrValue, IrValue>();
  private nextNumber = 0;

  constructor(readonly definition: IrDefinition) {}

  value(named: Named, type: IrType, span: Span): IrValue {
    const value = this.find(named, span, () => new IrArgument(-1, type, -1)) as IrValue | IrBlock;
    if (value instanceof IrBlock) throw new ReadError(`${quoted(named)} is a block, not a value`, span);
    if (isLocal(value) && value.type === UNKNOWN) value.type = type;
    if (value.type !== type) throw new ReadError(`${quoted(named)} is ${value.type.text}, not ${type.text}`, span);
    return value;
  }

  block(named: Named, span: Span): IrBlock {
    const block = this.find(named, span, () => this.newBlock());
    if (!(block instanceof IrBlock)) throw new ReadError(`${quoted(named)} is a value, not a block`, span);
    return block;
  }

  /** With no name, it gets the next number. */
  defineValue(value: IrArgument | IrInstruction, written: Named | undefined, span: Span): void {
    const standIn = this.define(value, written, span);
    if (standIn instanceof IrBlock) throw new ReadError(`${quoted(value)} is a value, not a block`, standIn.span!);
    if (!standIn) return;
    if (value.type === UNKNOWN) value.type = standIn.type;
    if (standIn.type !== value.type) {
      throw new ReadError(`${quoted(value)} is ${value.type.text}, not ${standIn.type.text}`, standIn.span!);
    }
    this.arrived.set(standIn, value);
  }

  defineBlock(written: Named | undefined, span: Span): IrBlock {
    const awaited = this.awaited.get(written ? keyOf(written) : this.nextNumber);
    if (awaited instanceof IrArgument) throw new ReadError(`${quoted(awaited)} is a block, not a value`, awaited.span!);
    const block = awaited ?? this.newBlock();
    this.define(block, written, span);
    block.span = span;
    this.definition.blocks.push(block);
    return block;
  }

  /** Puts each value in the place of its stand-in. Gives an error for the first few names that never came. */
  finish(): ReadError[] {
    const isStandIn = (value: IrValue): boolean => value.kind === 'argument' && value.id < 0;
    const real = (value: IrValue): IrValue =>
      isStandIn(value) ? (this.arrived.get(value) ?? poisonOf(value.type)) : value;
    for (const user of this.definition.instructions) {
      if (user.operands.some(isStandIn)) this.definition.setOperands(user, user.operands.map(real));
    }
    return [...this.awaited.values()].slice(0, LIMITS.errorsInFunction).map((missing) => {
      const isBlock = missing instanceof IrBlock;
      const alike = [...this.defined.values()].filter((each) => each instanceof IrBlock === isBlock);
      const known = missing.isNumbered ? [] : alike.map(({ spelling }) => spelling);
      return unknownName(isBlock ? 'block' : 'value', missing.spelling, known, missing.span!);
    });
  }

  private newBlock(): IrBlock {
    return new IrBlock(this.definition.nextInstructionId++, this.definition);
  }

  private find(named: Named, span: Span, make: () => IrArgument | IrBlock): Local {
    const key = keyOf(named);
    const known = this.defined.get(key) ?? this.awaited.get(key);
    if (known) return known;
    const made = Object.assign(make(), named, { span });
    this.awaited.set(key, made);
    return made;
  }

  private define(local: Local, written: Named | undefined, span: Span): IrArgument | IrBlock | undefined {
    const named = written?.name ? written : { name: String(this.nextNumber), isNumbered: true };
    const key = keyOf(named);
    if (this.defined.has(key)) throw new ReadError(`${quoted(named)} is defined twice`, span);
    local.name = named.name;
    local.isNumbered = named.isNumbered;
    this.defined.set(key, local);
    const awaited = this.awaited.get(key);
    this.awaited.delete(key);
    if (typeof key === 'number') {
      if (key < this.nextNumber) throw new ReadError(`numbers must rise: the next is %${this.nextNumber}`, span);
      this.nextNumber = key + 1;
    }
    return awaited;
  }
}
