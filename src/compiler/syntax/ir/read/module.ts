import type { IrDefinition } from '../../../ir/definition.ts';
import { abiAlignment, preferredAlignment, storeSize } from '../../../ir/layout.ts';
import type { IrModule } from '../../../ir/module.ts';
import { powerOfTwoAtLeast } from '../../../mir/rounding.ts';
import { ReadError, START_OF_TEXT, quote, unknownName } from '../../diagnostics.ts';
import type { Diagnostic } from '../../diagnostics.ts';
import { sizeRefusal } from '../../limits.ts';
import { readAttributeGroup } from './attributes.ts';
import { skipUseListOrder } from './body.ts';
import { GivingUp, Reading } from './context.ts';
import { readFunction, readVariable } from './globals.ts';
import { readMetadataDefinition } from './metadata.ts';
import { checkStructs, readTypeDefinition } from './types.ts';
import { upgrade } from './upgrade.ts';

export interface IrFile {
  /** After an error it holds what could be read, which no pass may be given: see `soundFunctions`. */
  readonly module: IrModule;
  readonly diagnostics: Diagnostic[];
  /** The types, globals, attribute groups and metadata that are used and not defined, by their spelling. */
  readonly undeclared: readonly string[];
}

export interface ReadOptions {
  /** For a function alone, as `-print-after-all` dumps it. */
  readonly allowsUndeclared?: boolean;
}

/** Called once the keyword is taken. */
const ENTITIES = new Map<string, (reading: Reading) => void>([
  ['define', (reading) => readFunction(reading, true)],
  ['declare', (reading) => readFunction(reading, false)],
  ['attributes', readAttributeGroup],
  ['target', readTarget],
  ['source_filename', (reading) => (reading.module.sourceFilename = readSetting(reading))],
  ['module', readModuleAssembly],
  ['uselistorder', skipUseListOrder],
  ['uselistorder_bb', skipUseListOrder],
]);
const WHAT_SIGILS_NAME: Readonly<Record<string, string>> = { '%': 'type', '@': 'global', '!': 'metadata' };

/** Bad input never throws, and an error in one function leaves the others readable. */
export function readIr(text: string, { allowsUndeclared = false }: ReadOptions = {}): IrFile {
  const refusal = sizeRefusal(text);
  const reading = new Reading(refusal ? '' : text);
  const { lexer, module, diagnostics, missing } = reading;
  try {
    if (refusal) reading.report(new ReadError(refusal, START_OF_TEXT));
    while (!lexer.isAt('end')) readEntityOrSkipIt(reading);
    checkStructs(reading);
    supplyAlignments(reading);
    soundFunctions({ module, diagnostics }).forEach(upgrade);
    for (const spelling of missing.keys()) if (spelling.startsWith('@llvm.')) missing.delete(spelling);
    if (!allowsUndeclared && diagnostics.every(({ severity, functionName }) => severity !== 'error' || functionName)) {
      reportMissing(reading);
    }
  } catch (error) {
    if (!(error instanceof GivingUp)) throw error;
    diagnostics.push({ severity: 'error', message: 'reading stopped here', span: lexer.previousSpan });
  }
  return { module, diagnostics, undeclared: [...missing.keys()] };
}

/** The functions that were read whole. There are none after an error outside all functions. */
export function soundFunctions({ module, diagnostics }: Omit<IrFile, 'undeclared'>): Set<IrDefinition> {
  const faulty = new Set(
    diagnostics.flatMap(({ severity, functionName }) => (severity === 'error' ? [functionName] : [])),
  );
  return new Set(faulty.has(undefined) ? [] : module.definitions.filter(({ name }) => !faulty.has(name)));
}

function readEntityOrSkipIt(reading: Reading): void {
  const { lexer } = reading;
  const { line, column } = lexer;
  try {
    readEntity(reading);
  } catch (error) {
    reading.report(error);
    if (lexer.line === line && lexer.column === column) lexer.advance();
    const startsEntity = (): boolean => ENTITIES.has(lexer.text) || lexer.isAt('global') || lexer.isAt('metadata');
    while (!lexer.isAt('end') && !(lexer.isAtLineStart && startsEntity())) lexer.advance();
  }
  reading.scope = reading.functionName = undefined;
}

function readEntity(reading: Reading): void {
  const { lexer } = reading;
  if (ENTITIES.has(lexer.text)) return ENTITIES.get(lexer.advance())!(reading);
  if (lexer.isAt('global')) return readVariable(reading);
  if (lexer.isAt('metadata')) return readMetadataDefinition(reading);
  if (lexer.isAt('local')) return readTypeDefinition(reading);
  if (lexer.isAt('comdat')) return readComdat(reading);
  if (lexer.take('^')) return skipSummary(reading);
  if (lexer.isAt('word')) throw unknownName('keyword', lexer.text, ENTITIES.keys(), lexer.span);
  throw lexer.unexpected('a function, a global, a type, attributes or metadata');
}

function readSetting(reading: Reading): string {
  reading.lexer.expect('=');
  return reading.takeString('text in quotes');
}

function readTarget(reading: Reading): void {
  const setting = reading.lexer.expectOneOf(new Set(['triple', 'datalayout']), 'setting');
  reading.module[setting === 'triple' ? 'triple' : 'dataLayout'] = readSetting(reading);
}

function readModuleAssembly({ lexer, module }: Reading): void {
  lexer.expect('asm');
  module.directives.push(`module asm ${lexer.expectKind('string', 'assembly in quotes')}`);
}

function readComdat({ lexer, module }: Reading): void {
  const name = lexer.advance();
  lexer.expect('=');
  lexer.expect('comdat');
  module.directives.push(`${name} = comdat ${lexer.expectKind('word', "a kind of comdat, such as 'any'")}`);
}

/** `^0 = module: (…)`, which only the linker reads. */
function skipSummary({ lexer }: Reading): void {
  lexer.expectCount('the number of a summary');
  lexer.expect('=');
  lexer.expectKind('label', 'a kind of summary');
  if (lexer.is('(')) lexer.parenthesized();
  else lexer.expectKind('word', 'a number');
}

function supplyAlignments({ unaligned }: Reading): void {
  for (const instruction of unaligned) {
    const { opcode, details } = instruction;
    let alignment: number;
    if (opcode === 'alloca') alignment = preferredAlignment(details.elementType!);
    else if (opcode === 'load' || opcode === 'store') alignment = abiAlignment(instruction.accessType);
    else alignment = powerOfTwoAtLeast(storeSize(instruction.accessType));
    instruction.details = { ...details, alignment };
  }
}

function reportMissing(reading: Reading): void {
  const { module } = reading;
  const hadErrors = reading.errorCount > 0;
  for (const [spelling, span] of reading.missing) {
    const what = WHAT_SIGILS_NAME[spelling[0]];
    // After an error, what was taken for a type may be the name of the next instruction.
    if (what === 'type' && hadErrors) continue;
    const known = what === 'global' ? module.globals.keys() : what === 'type' ? module.structs.keys() : [];
    if (what) reading.report(unknownName(what, spelling, known, span));
    // llc too goes on without them.
    else reading.warn(`the attributes ${quote(spelling)} are not defined, and are taken to be none`, span);
  }
}
