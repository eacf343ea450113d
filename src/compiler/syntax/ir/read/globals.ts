// Variables, aliases and functions.
import { Attributes, NO_ATTRIBUTES, PLAIN_SIGNATURE } from '../../../ir/attributes.ts';
import { IrDefinition } from '../../../ir/definition.ts';
import type { IrGlobal } from '../../../ir/global.ts';
import { NO_ATTACHMENTS } from '../../../ir/metadata.ts';
import { spellString } from '../../../ir/spelling.ts';
import { functionType, pointerType } from '../../../ir/types.ts';
import type { PointerType } from '../../../ir/types.ts';
import { IrArgument } from '../../../ir/values.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError, quote, unknownName } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { ATTRIBUTES, GLOBAL_MARKS, LINKAGES } from '../keywords.ts';
import { readAlignment, readAttributes, readConvention } from './attributes.ts';
import { readBody } from './body.ts';
import type { Reading } from './context.ts';
import { isAtAttachment, readAttachment } from './metadata.ts';
import { Scope } from './scope.ts';
import { readAddressSpace, readAnyType, readType, startsType } from './types.ts';
import { readAnyConstant, readConstant, readTypedConstant } from './constants.ts';

const ROLES: ReadonlySet<string> = new Set(['global', 'constant', 'alias', 'ifunc']);
const TEXT_CLAUSES = ['section', 'partition', 'code_model', 'gc'];
const CONSTANT_CLAUSES = ['prefix', 'prologue', 'personality'];
const SANITIZER_CLAUSES = [
  'no_sanitize_address',
  'no_sanitize_hwaddress',
  'sanitize_address_dyninit',
  'sanitize_memtag',
];
const FLAT_POINTER = pointerType(0);

function readMarks({ lexer }: Reading): string[] {
  const marks = new Set<string>();
  while (GLOBAL_MARKS.has(lexer.text)) {
    const mark = lexer.advance();
    marks.add(mark === 'thread_local' && lexer.is('(') ? `${mark}(${lexer.parenthesized()})` : mark);
  }
  return [...marks];
}

/** Takes the name that is being defined. `wasUsed` says that an earlier use has given it a type. */
function takeDefined(reading: Reading): { global: IrGlobal; wasUsed: boolean; span: Span } {
  const { lexer, globals } = reading;
  const [{ span }, known] = [lexer, globals.size];
  if (!lexer.isAt('global')) throw lexer.unexpected("a name that starts with '@'");
  const global = reading.takeGlobal(FLAT_POINTER);
  reading.define(global.spelling, span);
  reading.module.globals.set(global.spelling, Object.assign(global, { isDeclared: true, span }));
  return { global, wasUsed: globals.size === known, span };
}

function setType({ global, wasUsed, span }: ReturnType<typeof takeDefined>, type: PointerType): void {
  const assumed = global.type;
  global.type = type;
  if (!wasUsed || assumed === type) return;
  throw new ReadError(`${quote(global.spelling)} is ${type.text}, but is used above as ${assumed.text}`, span);
}

/** Returns whether there was one. */
function readClause(reading: Reading, global: IrGlobal): boolean {
  const { lexer } = reading;
  const word = lexer.text;
  if (lexer.take('align')) return Boolean((global.alignment = readAlignment(reading)));
  const isText = TEXT_CLAUSES.includes(word);
  const isConstant = CONSTANT_CLAUSES.includes(word);
  if (!isText && !isConstant && word !== 'comdat' && !SANITIZER_CLAUSES.includes(word)) return false;
  if (global.clauses.length >= LIMITS.nesting)
    throw new ReadError(pastLimit('many clauses', LIMITS.nesting), lexer.span);
  lexer.advance();
  let text = word;
  if (isText) text += ` ${spellString(reading.takeString('text in quotes'))}`;
  else if (word === 'comdat') text += `(${lexer.is('(') ? lexer.parenthesized() : `$${global.spelling.slice(1)}`})`;
  global.clauses = [...global.clauses, isConstant ? [text, readTypedConstant(reading)] : [text]];
  return true;
}

/** `@name = …` */
export function readVariable(reading: Reading): void {
  const { lexer } = reading;
  const defined = takeDefined(reading);
  const { global } = defined;
  lexer.expect('=');
  const linkage = LINKAGES.has(lexer.text) ? lexer.advance() : undefined;
  global.linkage = linkage ?? 'external';
  global.marks = readMarks(reading);
  const type = pointerType(readAddressSpace(reading) ?? 0);
  global.isExternallyInitialized = lexer.take('externally_initialized');
  const role = lexer.expectOneOf(ROLES, 'kind of global');
  if (role === 'alias' || role === 'ifunc') {
    global.role = role;
    global.valueType = readAnyType(reading);
    lexer.expect(',');
    const target = startsType(reading) ? readTypedConstant(reading) : readAnyConstant(reading, type);
    if (target.type.kind !== 'pointer') throw new ReadError('an alias stands for a pointer', lexer.previousSpan);
    global.initializer = target;
    setType(defined, target.type);
  } else {
    setType(defined, type);
    Object.assign(global, { role: 'variable', isConstant: role === 'constant', valueType: readType(reading) });
    if (!linkage?.startsWith('extern')) global.initializer = readConstant(reading, global.valueType);
  }
  while (lexer.take(',')) if (!readClause(reading, global)) global.metadata = readAttachment(reading, global.metadata);
  const attributes = readAttributes(reading);
  if (attributes !== NO_ATTRIBUTES) global.signature = { ...PLAIN_SIGNATURE, attributes };
}

/** What follows `define` or `declare`. */
export function readFunction(reading: Reading, hasBody: boolean): void {
  const { lexer } = reading;
  let metadata = NO_ATTACHMENTS;
  while (!hasBody && isAtAttachment(reading)) metadata = readAttachment(reading, metadata);
  const linkage = LINKAGES.has(lexer.text) ? lexer.advance() : 'external';
  const marks = readMarks(reading);
  const convention = readConvention(reading);
  const resultAttributes = readAttributes(reading);
  const result = readAnyType(reading);
  const defined = takeDefined(reading);
  const { global } = defined;
  if (hasBody) reading.functionName = global.name;
  Object.assign(global, { role: 'function', linkage, hasBody, metadata, valueType: functionType(result, []) });

  const definition = new IrDefinition(reading.module, global);
  const scope = new Scope(definition);
  if (hasBody) {
    reading.count('functions');
    reading.module.definitions.push(definition);
  }
  const argumentAttributes = readArguments(reading, scope);
  global.marks = [...marks, ...readMarks(reading)];
  setType(defined, pointerType(readAddressSpace(reading) ?? 0));
  let attributes = readAttributes(reading);
  global.alignment = attributes.own.has('align') ? attributes.number('align') : undefined;
  if (global.alignment) attributes = withoutOwn(attributes, 'align');
  global.signature = { convention, attributes, resultAttributes, argumentAttributes };
  while (readClause(reading, global));
  if (!hasBody) return;

  while (isAtAttachment(reading)) global.metadata = readAttachment(reading, global.metadata);
  if (lexer.isAt('word') && !lexer.isAtLineStart) throw unknownName('attribute', lexer.text, ATTRIBUTES, lexer.span);
  reading.scope = scope;
  readBody(reading, scope);
}

function withoutOwn({ own, groups }: Attributes, key: string): Attributes {
  return new Attributes(new Map([...own].filter(([each]) => each !== key)), groups);
}

/** Sets the function's arguments and its type, and gives each argument's attributes. */
function readArguments(reading: Reading, scope: Scope): Attributes[] {
  const { lexer } = reading;
  const { definition } = scope;
  const values: IrArgument[] = [];
  const attributes: Attributes[] = [];
  let isVariadic = false;
  lexer.expect('(');
  lexer.list(')', () => {
    if (isVariadic) throw lexer.unexpected("nothing after '...'");
    if ((isVariadic = lexer.take('...'))) return;
    const start = lexer.span;
    const argument = new IrArgument(definition.nextInstructionId++, readType(reading), values.length);
    attributes.push(readAttributes(reading, true));
    const { span } = lexer;
    scope.defineValue(argument, lexer.isAt('local') ? reading.takeName() : undefined, span);
    argument.span = lexer.spanFrom(start);
    values.push(argument);
  });
  definition.arguments = values;
  const types = values.map(({ type }) => type);
  definition.symbol.valueType = functionType(definition.type.result, types, isVariadic);
  return attributes;
}
