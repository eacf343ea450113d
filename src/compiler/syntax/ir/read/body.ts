// The blocks of a function. After an error in an instruction, reading goes on at the next one.
import type { IrBlock } from '../../../ir/block.ts';
import { IrInstruction } from '../../../ir/instruction.ts';
import type { InstructionRecipe } from '../../../ir/instruction.ts';
import type { Named } from '../../../ir/spelling.ts';
import { UNKNOWN, VOID } from '../../../ir/types.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError, quote } from '../../diagnostics.ts';
import { LIMITS } from '../../limits.ts';
import { nameIn } from './context.ts';
import type { Reading } from './context.ts';
import { isInstructionWord, readInstruction } from './instructions.ts';
import type { Scope } from './scope.ts';

/** Takes the place of an instruction that has an error, so that its name is known. */
const UNREAD: InstructionRecipe = { opcode: 'freeze', type: UNKNOWN, operands: [] };
const NEEDS_ALIGNMENT = new Set(['alloca', 'load', 'store', 'atomicrmw', 'cmpxchg']);

/** From its `{` to its `}`. */
export function readBody(reading: Reading, scope: Scope): void {
  const { lexer } = reading;
  const errorsBefore = reading.errorCount;
  const isSound = (): boolean => reading.errorCount === errorsBefore;
  const report = (error: unknown): void => {
    if (!(error instanceof ReadError) || reading.errorCount < errorsBefore + LIMITS.errorsInFunction) {
      reading.report(error);
    }
  };
  let block: IrBlock | undefined;
  const endBlock = (): void => {
    if (!isSound() || block?.terminator || (!block && !lexer.is('}'))) return;
    const what = block ? `the block ${quote(block.spelling)}` : 'the function';
    report(new ReadError(`${what} needs a terminator, such as 'br' or 'ret', before its end`, lexer.span));
  };

  lexer.expect('{');
  while (!lexer.is('}')) {
    if (lexer.isAt('end') || lexer.is('define') || lexer.is('declare')) throw lexer.unexpected("'}'");
    const { span } = lexer;
    try {
      if (lexer.is('uselistorder')) skipUseListOrder(reading);
      else if (lexer.isAt('label') || !block || block.terminator) {
        endBlock();
        reading.count('blocks');
        block = scope.defineBlock(lexer.isAt('label') ? nameIn(lexer.advance().slice(0, -1)) : undefined, span);
      } else readLine(reading, scope, block);
    } catch (error) {
      report(error);
      if (lexer.line === span.line && lexer.column === span.column) lexer.advance();
      while (!isAtRestart(reading)) lexer.advance();
    }
  }
  endBlock();
  lexer.advance();
  const wasSound = isSound();
  for (const error of scope.finish()) if (wasSound) report(error);
}

function readLine(reading: Reading, scope: Scope, block: IrBlock): void {
  const { lexer } = reading;
  const start = lexer.span;
  reading.count('instructions');
  const named = lexer.isAt('local') ? reading.takeName() : undefined;
  let recipe: InstructionRecipe;
  try {
    if (named) lexer.expect('=');
    recipe = readInstruction(reading);
  } catch (error) {
    if (named && error instanceof ReadError) add(scope, block, UNREAD, named, start, start);
    throw error;
  }
  if (named && recipe.type === VOID) throw new ReadError('this instruction has no result to name', start);
  const instruction = add(scope, block, recipe, named, start, lexer.spanFrom(start));
  if (!instruction.details.alignment && NEEDS_ALIGNMENT.has(recipe.opcode)) reading.unaligned.push(instruction);
}

function add(
  scope: Scope,
  block: IrBlock,
  recipe: InstructionRecipe,
  named: Named | undefined,
  nameSpan: Span,
  span: Span,
): IrInstruction {
  const instruction = new IrInstruction(scope.definition.nextInstructionId++, recipe);
  instruction.span = span;
  scope.definition.insert(instruction, block);
  if (recipe.type !== VOID) scope.defineValue(instruction, named, nameSpan);
  return instruction;
}

function isAtRestart({ lexer }: Reading): boolean {
  if (!lexer.isAtLineStart) return lexer.isAt('end');
  return (
    ['local', 'label', 'end'].includes(lexer.kind) ||
    isInstructionWord(lexer.text) ||
    ['}', 'define', 'declare'].includes(lexer.text)
  );
}

/** The order of uses means nothing to any pass here. */
export function skipUseListOrder({ lexer }: Reading): void {
  while (!lexer.isAt('end') && !(lexer.isAfterComma && lexer.is('{'))) lexer.advance();
  lexer.expect('{');
  lexer.list('}', () => lexer.expectCount('an index'), LIMITS.text);
}
