// Cuts a module of LLVM IR down to some functions. llc runs its passes on every definition, and may crash on the others.
import { strFromU8 } from 'fflate';
import type { MachineFunction } from '../mir/function.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { printMir } from './mir/print.ts';

const NAME = String.raw`(?:[-\w$.]+|"[^"\n]*")`;
const ENTITY_START = new RegExp(
  String.raw`^[ \t]*(?:(?:define|declare|attributes|target|source_filename|module|uselistorder\w*)\b(?![\w.$-]*:)|[@!$^]${NAME}[ \t]*=|%${NAME}[ \t]*=[ \t]*type\b)`,
  'gm',
);
const REFERENCE = new RegExp(String.raw`[@$]${NAME}|[#!]\d+|"[^"\n]*"`, 'g');
const STRING_OR_COMMENT = /"[^"\n]*"|;.*/g;
/** Named metadata and `@llvm.` variables count without being mentioned. To drop a numbered global would renumber others. */
const ALWAYS_KEPT =
  /^(?:(?!declare|define|attributes|uselistorder)[a-z%]|![^\d]|@llvm\.|@\d|(?:declare|define)[^@]*@\d)/;
const LOCAL_LINKAGE = /\b(?:private|internal)\s+(?:dso_local\s+)?/;
const SHARED_LINKAGE = /\b(?:available_externally|(?:linkonce|weak)(?:_odr)?)\s+/;
const ALIAS = new RegExp(String.raw`^(@${NAME}\s*=\s*)([^"@]*?)\b(?:alias|ifunc)\b([^]*)`);

/** A whole .mir file of some of the module's functions. */
export function printExtract(
  functions: readonly MachineFunction[],
  module: string | undefined,
  target: Subtarget,
): string {
  const names = functions.map(({ name }) => name);
  return printMir(functions, module && extractFunctions(module, names, printMir(functions, '', target)), target);
}

/** llc takes functions in the order of their definitions, whatever the order of their MIR documents. */
export function inModuleOrder<T extends { readonly name: string }>(
  functions: readonly T[],
  module: string | undefined,
): readonly T[] {
  if (!module || functions.length < 2) return functions;
  const definitions = entitiesIn(module).filter(isDefinition);
  const places = new Map(definitions.map((entity, index) => [keyOf(entity), index]));
  const placeOf = ({ name }: T): number => places.get(`@${name}`) ?? definitions.length;
  return [...functions].sort((a, b) => placeOf(a) - placeOf(b));
}

/**
 * The named functions, and what they or their MIR, `code`, need. Other functions that they mention become declarations.
 * A module that defines no other function stays as it is.
 */
export function extractFunctions(module: string, names: readonly string[], code = ''): string {
  const own = new Set(names.flatMap((name) => [`@${name}`, `$${name}`]));
  const entities = entitiesIn(module);
  const isOtherDefinition = (entity: string): boolean => isDefinition(entity) && !own.has(keyOf(entity));
  if (!entities.some(isOtherDefinition)) return module;

  const reduced = entities.map((entity) =>
    isOtherDefinition(entity) ? declarationOf(entity) : entity.replace(ALIAS, aliasDeclaration),
  );
  const byKey = new Map(reduced.map((entity) => [keyOf(entity), entity]));
  const roots = reduced.filter((entity) => ALWAYS_KEPT.test(entity) || own.has(keyOf(entity)));
  const kept = new Set([code, ...roots]);
  for (const entity of kept) {
    // A bare `comdat` is the one that has its owner's name.
    if (/\bcomdat\b/.test(entity)) kept.add(byKey.get(`$${keyOf(entity).slice(1)}`) ?? code);
    for (const [reference] of entity.matchAll(REFERENCE)) kept.add(byKey.get(unquoted(reference)) ?? code);
  }
  return `${reduced.filter((entity) => kept.has(entity)).join('\n')}\n`;
}

function isDefinition(entity: string): boolean {
  return /^define\b/.test(entity);
}

function withoutComments(module: string): string {
  return module.replace(STRING_OR_COMMENT, (found) => (found[0] === ';' ? '' : found));
}

function entitiesIn(module: string): string[] {
  const text = withoutComments(module);
  const starts = [...text.matchAll(ENTITY_START)].map(({ index }) => index);
  return starts.map((start, index) => text.slice(start, starts[index + 1]).trim());
}

/** What others call an entity: `@f`, `#0`, `!3` or `$comdat`. */
function keyOf(entity: string): string {
  if (!/^(?:define|declare|attributes|[@!$])/.test(entity) || /^![^\d]/.test(entity)) return '';
  const sigil = /^de/.test(entity) ? '@' : '@#!$';
  for (const [reference] of entity.matchAll(REFERENCE)) if (sigil.includes(reference[0])) return unquoted(reference);
  return '';
}

/** In quotes, LLVM IR may spell a name's UTF-8 bytes in hexadecimal. */
function unquoted(reference: string): string {
  if (reference[1] !== '"') return reference;
  const decode = (escapes: string): string =>
    strFromU8(Uint8Array.from(escapes.slice(1).split('\\'), (hex) => parseInt(hex, 16)));
  const name = reference
    .slice(2, -1)
    .replace(/\\\\|(?:\\[\da-f]{2})+/gi, (found) => (found === '\\\\' ? '\\' : decode(found)));
  return reference[0] + name;
}

/** How a symbol is addressed depends on whether it is local, so that much of its linkage stays. */
function declaredLinkage(words: string): string {
  return words.replace(LOCAL_LINKAGE, 'dso_local ').replace(SHARED_LINKAGE, '');
}

function declarationOf(definition: string): string {
  const nameStart = definition.indexOf('@');
  let [depth, end] = [0, definition.length];
  for (const { 0: mark, index } of definition.slice(nameStart).matchAll(/"[^"\n]*"|[()]/g)) {
    depth += Number(mark === '(') - Number(mark === ')');
    if (mark !== ')' || depth > 0) continue;
    end = nameStart + index + 1;
    break;
  }
  const addressSpace = /^\s*(?:\w*unnamed_addr\s+)?(addrspace\(\d+\))/.exec(definition.slice(end))?.[1];
  const lead = declaredLinkage(definition.slice('define'.length, nameStart));
  return `declare${lead}${definition.slice(nameStart, end)}${addressSpace ? ` ${addressSpace}` : ''}`;
}

/** An alias must point to a definition, which its function may no longer be. */
function aliasDeclaration(alias: string, name: string, linkage: string, rest: string): string {
  const isOfFunction = /^[^,]*\([^]*\),\s*ptr @/.test(rest);
  return isOfFunction ? `${name}external ${declaredLinkage(linkage).replace(/^external\s+/, '')}global i8` : alias;
}
