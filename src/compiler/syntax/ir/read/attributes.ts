import { Attributes, NO_ATTRIBUTES, stringKey } from '../../../ir/attributes.ts';
import type { AttributeGroup, AttributeValue } from '../../../ir/attributes.ts';
import { powerOfTwoAtLeast } from '../../../mir/rounding.ts';
import { ReadError, quote, unknownName } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { ATTRIBUTES, CONVENTIONS, NUMBER_ATTRIBUTES, NUMBERED_CONVENTIONS, TYPE_ATTRIBUTES } from '../keywords.ts';
import type { Reading } from './context.ts';
import { readType } from './types.ts';

const HIGHEST_ALIGNMENT = 2 ** 32;
const HIGHEST_CONVENTION = 1023;

export function readConvention({ lexer }: Reading): string {
  if (CONVENTIONS.has(lexer.text)) return lexer.advance();
  if (lexer.text.startsWith('amdgpu')) throw unknownName('calling convention', lexer.text, CONVENTIONS, lexer.span);
  if (!/^cc\d{0,4}$/.test(lexer.text)) return 'ccc';
  const number = Number(lexer.advance().slice(2) || lexer.expectCount('a calling convention', HIGHEST_CONVENTION));
  return NUMBERED_CONVENTIONS[number] ?? `cc ${number}`;
}

/** The number after `align`. */
export function readAlignment({ lexer }: Reading): number {
  const alignment = lexer.expectCount('an alignment', HIGHEST_ALIGNMENT);
  if (alignment === powerOfTwoAtLeast(alignment)) return alignment;
  throw new ReadError('an alignment is a power of two', lexer.previousSpan);
}

/** As many as there are. Where no other word may follow, `isAlone` lets unknown ones be named as attributes. */
export function readAttributes(reading: Reading, isAlone = false): Attributes {
  const { lexer } = reading;
  let own: Map<string, AttributeValue> | undefined;
  const groups: AttributeGroup[] = [];
  for (;;) {
    if (lexer.isAt('hash') && !lexer.text.startsWith('#dbg')) groups.push(reading.takeGroup());
    else if (lexer.isAt('string') || ATTRIBUTES.has(lexer.text)) readAttribute(reading, (own ??= new Map()));
    else if (isAlone && lexer.isAt('word') && /^[a-z]/.test(lexer.text)) skipUnknown(reading);
    else return own || groups.length > 0 ? new Attributes(own, groups) : NO_ATTRIBUTES;
    if (groups.length > LIMITS.nesting) {
      throw new ReadError(pastLimit('many attribute groups', LIMITS.nesting), lexer.previousSpan);
    }
  }
}

/** What follows `attributes`. */
export function readAttributeGroup(reading: Reading): void {
  const { lexer } = reading;
  if (!lexer.isAt('hash')) throw lexer.unexpected("a name such as '#0'");
  const group = reading.takeGroup();
  reading.missing.delete(`#${group.number}`);
  reading.module.attributeGroups.set(group.number, group);
  lexer.expect('=');
  lexer.expect('{');
  for (const [key, value] of readAttributes(reading, true).own) group.attributes.set(key, value);
  if (group.attributes.size > LIMITS.attributes) throw tooMany(reading);
  lexer.expect('}');
}

function tooMany({ lexer }: Reading): ReadError {
  return new ReadError(pastLimit('many attributes', LIMITS.attributes), lexer.span);
}

function readAttribute(reading: Reading, attributes: Map<string, AttributeValue>): void {
  const { lexer } = reading;
  if (attributes.size >= LIMITS.attributes) throw tooMany(reading);
  if (lexer.isAt('string')) {
    const key = stringKey(reading.takeString('an attribute'));
    return void attributes.set(key, lexer.take('=') ? reading.takeString('a value in quotes') : '');
  }
  const key = lexer.advance();
  if (!TYPE_ATTRIBUTES.has(key) && !NUMBER_ATTRIBUTES.has(key)) {
    return void attributes.set(key, lexer.is('(') ? lexer.parenthesized() : '');
  }
  const isBracketed = lexer.take('(');
  if (!isBracketed && !lexer.take('=') && key !== 'align') throw lexer.unexpected("'('");
  if (TYPE_ATTRIBUTES.has(key)) attributes.set(key, readType(reading));
  else if (key === 'align') attributes.set(key, String(readAlignment(reading)));
  else attributes.set(key, String(lexer.expectCount('a number of bytes', Number.MAX_SAFE_INTEGER)));
  if (isBracketed) lexer.expect(')');
}

/** A near miss of a known attribute is an error. Any other is taken for one of a later LLVM. */
function skipUnknown(reading: Reading): void {
  const { lexer } = reading;
  const error = unknownName('attribute', lexer.text, ATTRIBUTES, lexer.span);
  if (error.diagnostic.fix || lexer.isAtLineStart) throw error;
  reading.warn(`LLVM 22 has no attribute ${quote(lexer.text)}, so it is left out`, lexer.span);
  lexer.advance();
  if (lexer.is('(')) lexer.parenthesized();
}
