// Operands: names, constants, metadata and inline assembly.
import { METADATA } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import type { InlineAssembly, IrValue } from '../../../ir/values.ts';
import { readConstant } from './constants.ts';
import type { Reading } from './context.ts';
import { readMetadata } from './metadata.ts';
import { readType } from './types.ts';

const ASSEMBLY_MARKS = ['sideeffect', 'alignstack', 'inteldialect', 'unwind'];

/** A type, then a value. */
export function readOperand(reading: Reading): IrValue {
  return readValue(reading, readType(reading));
}

export function readValue(reading: Reading, type: IrType): IrValue {
  const { lexer, scope } = reading;
  if (type === METADATA) return { kind: 'metadata', type, metadata: readMetadata(reading) };
  if (lexer.take('asm')) return readAssembly(reading, type);
  if (!lexer.isAt('local') || !scope) return readConstant(reading, type);
  const { span } = lexer;
  return scope.value(reading.takeName(), type, span);
}

function readAssembly(reading: Reading, type: IrType): InlineAssembly {
  const marks = ASSEMBLY_MARKS.filter((mark) => reading.lexer.take(mark));
  const text = reading.takeString('assembly in quotes');
  reading.lexer.expect(',');
  return { kind: 'assembly', type, marks, text, constraints: reading.takeString('constraints in quotes') };
}
