import { DEFAULT_IR_FUNCTION } from '../../mir/function-info.ts';
import { ReadError, START_OF_TEXT, quote, unknownName } from '../diagnostics.ts';
import { readIrModule } from '../ir-module.ts';
import type { IrModule } from '../ir-module.ts';
import { LIMITS, pastLimit } from '../limits.ts';
import { readBody } from './body.ts';
import { Tokens, UnmodelledIr } from './tokens.ts';
import type { IrArgument, IrDefinition, IrFile } from './tree.ts';
import { readType, startsType } from './types.ts';
import { Scope } from './values.ts';

export type { IrDefinition, IrFile };

const ENTITIES = ['define', 'declare', 'attributes', 'target', 'source_filename', 'module', 'uselistorder'];
/** What may stand around a function's return type and arguments without changing its translation. */
const HARMLESS = /^(?:amdgpu_\w+|dso_local|hidden|protected|noundef|noalias|nocapture|writeonly|readonly|cc|\d+)$/;

/** Reads the definitions of a module; the rest of it is only skimmed. Faults come back as diagnostics. */
export function readIr(text: string): IrFile {
  const file: IrFile = { functions: [], diagnostics: [] };
  if (text.length > LIMITS.text) {
    return { ...file, diagnostics: [new ReadError(pastLimit('much text', LIMITS.text), START_OF_TEXT).diagnostic] };
  }
  const module = readIrModule(text);
  const tokens = new Tokens(text);
  const names = new Set<string>();
  while (!tokens.isAtEnd && file.diagnostics.length < LIMITS.errors) {
    const count = file.functions.length;
    try {
      if (tokens.take('define')) readDefinition(tokens, module, file.functions, names);
      else skipEntity(tokens);
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      file.diagnostics.push({ ...error.diagnostic, functionName: file.functions[count]?.name });
      skipToDefinition(tokens);
    }
  }
  return file;
}

function skipEntity(tokens: Tokens): void {
  const { text, span } = tokens.advance();
  if (!ENTITIES.includes(text) && !/^[@!%$^]/.test(text)) throw unknownName('keyword', text, ENTITIES, span);
  let depth = 0;
  while (!tokens.isAtEnd && tokens.next.text !== 'define' && (depth > 0 || !tokens.isAtLineStart)) {
    const { text: token } = tokens.advance();
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
  }
}

function skipToDefinition(tokens: Tokens): void {
  while (!tokens.isAtEnd && tokens.next.text !== 'define') tokens.advance();
}

function readDefinition(tokens: Tokens, module: IrModule, functions: IrDefinition[], names: Set<string>): void {
  const { name, span } = tokens.nameOnLine();
  if (names.has(name)) throw new ReadError(`the function ${quote(name)} is defined twice`, span);
  names.add(name);
  const info = module.describe(name) ?? DEFAULT_IR_FUNCTION;
  const definition: IrDefinition = { name, span, info, arguments: [], label: '', body: [] };
  functions.push(definition);
  try {
    const scope = new Scope();
    skipAttributes(tokens, startsType);
    const returnType = readType(tokens);
    tokens.expectMatch(/^@./, "the function's name");
    tokens.expect('(');
    definition.arguments = tokens.list(')', () => readArgument(tokens, scope));
    while (!tokens.take('{')) tokens.expectMatch(/^(?!(?:define|ret|call|store)?$|%)/, "'{'");
    Object.assign(definition, readBody(tokens, scope, returnType));
  } catch (error) {
    if (!(error instanceof UnmodelledIr)) throw error;
    definition.notModelled = error.message;
    skipToDefinition(tokens);
  }
}

function skipAttributes(tokens: Tokens, isEnd: (text: string) => boolean): void {
  while (HARMLESS.test(tokens.next.text)) tokens.advance();
  const { text } = tokens.next;
  if (/^[a-z"]/.test(text) && !isEnd(text)) throw new UnmodelledIr(`the attribute or type ${quote(text)}`);
}

function readArgument(tokens: Tokens, scope: Scope): IrArgument {
  const first = tokens.next;
  if (first.text === '...') throw new UnmodelledIr('a variable number of arguments');
  const type = readType(tokens);
  if (type.kind === 'void') throw new ReadError('an argument cannot be void', first.span);
  skipAttributes(tokens, (text) => text === 'inreg');
  const isInRegister = tokens.take('inreg');
  skipAttributes(tokens, () => false);
  const name = scope.define(tokens.next.text.startsWith('%') ? tokens.advance() : undefined, type);
  return { name, type, isInRegister, span: tokens.spanFrom(first) };
}
