// The instructions for exceptions and their kin, which no pass looks into. Their text is kept as a template.
import type { IrBlock } from '../../../ir/block.ts';
import type { InstructionRecipe } from '../../../ir/instruction.ts';
import type { IrOpcode, Slot } from '../../../ir/operation.ts';
import { TOKEN, VOID } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import { readCall } from './calls.ts';
import type { Reading } from './context.ts';
import { readType } from './types.ts';
import { readOperand, readValue } from './values.ts';

export function readBlockName(reading: Reading): IrBlock {
  const { lexer } = reading;
  const { span } = lexer;
  if (!lexer.isAt('local')) throw lexer.unexpected("the name of a block, with its '%'");
  return reading.scope!.block(reading.takeName(), span);
}

export function readLabel(reading: Reading): IrBlock {
  reading.lexer.expect('label');
  return readBlockName(reading);
}

/** Reads the pieces of an instruction, and writes down what it read. */
class Recorder {
  readonly template: (string | Slot)[] = [];
  readonly operands: IrValue[] = [];
  readonly blocks: IrBlock[] = [];
  type: IrType = VOID;

  constructor(private readonly reading: Reading) {}

  maybe(word: string): boolean {
    return this.reading.lexer.take(word) && this.template.push(word) > 0;
  }

  word(word: string): this {
    this.reading.lexer.expect(word);
    return this.note(word);
  }

  result(): this {
    this.type = readType(this.reading);
    return this.note(this.type.text);
  }

  operand(): this {
    this.operands.push(readOperand(this.reading));
    return this.note({ slot: 'operand' });
  }

  token(): this {
    this.operands.push(readValue(this.reading, TOKEN));
    return this.note({ slot: 'bare operand' });
  }

  label(): this {
    this.blocks.push(readLabel(this.reading));
    return this.note({ slot: 'block' });
  }

  list(item: 'operand' | 'label'): this {
    this.word('[');
    if (this.maybe(']')) return this;
    do this[item]();
    while (this.maybe(','));
    return this.word(']');
  }

  within(item: 'operand' | 'label'): this {
    this.type = TOKEN;
    return this.word('within').token().list(item);
  }

  unwind(): this {
    return this.word('unwind').maybe('to') ? this.word('caller') : this.label();
  }

  private note(piece: string | Slot): this {
    this.template.push(piece);
    return this;
  }
}

/** For `invoke` and `callbr`, what follows the call. */
export const UNUSUAL_SYNTAX: Partial<Record<IrOpcode, (read: Recorder) => unknown>> = {
  invoke: (read) => read.word('to').label().word('unwind').label(),
  callbr: (read) => read.word('to').label().list('label'),
  indirectbr: (read) => read.operand().word(',').list('label'),
  resume: (read) => read.operand(),
  va_arg: (read) => read.operand().word(',').result(),
  landingpad(read) {
    read.result().maybe('cleanup');
    while (read.maybe('catch') || read.maybe('filter')) read.operand();
  },
  catchswitch: (read) => read.within('label').unwind(),
  catchpad: (read) => read.within('operand'),
  cleanuppad: (read) => read.within('operand'),
  catchret: (read) => read.word('from').token().word('to').label(),
  cleanupret: (read) => read.word('from').token().unwind(),
};

export function readUnusual(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const call = opcode === 'invoke' || opcode === 'callbr' ? readCall(reading, opcode) : undefined;
  const recorder = new Recorder(reading);
  UNUSUAL_SYNTAX[opcode]!(recorder);
  const { type, operands, blocks, template } = recorder;
  return { opcode, type, operands, ...call, blocks, details: { ...call?.details, template } };
}
