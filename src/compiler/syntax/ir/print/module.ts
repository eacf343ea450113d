import { spellAttribute } from '../../../ir/attributes.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import type { IrGlobal } from '../../../ir/global.ts';
import type { MetadataNode } from '../../../ir/metadata.ts';
import type { IrModule } from '../../../ir/module.ts';
import { spellString } from '../../../ir/spelling.ts';
import { braced, I8, textsOf } from '../../../ir/types.ts';
import { printDefinition, printGlobal } from './globals.ts';
import { AS_WRITTEN, printMetadata, printNode } from './values.ts';
import type { Naming } from './values.ts';

const MENTION = /@(?:[-\w$.]+|"[^"\n]*")|!\d+/g;
const SCOPE_KEEPER = 'order.of.scopes';
const GROUP_MENTION = /"[^"]*"|#\d+/g;

/**
 * A module that llvm-as reads. `definitions` are the module's own, or changed clones of them; any other function is
 * only declared. Globals and metadata that a pass has made are printed if these reach them. Given `code`, the MIR of
 * these functions, whatever neither they nor it needs is left out.
 */
export function printModule(
  module: IrModule,
  definitions: readonly IrDefinition[] = module.definitions,
  code?: string,
): string {
  const globals = new Map<string, IrGlobal>();
  const reached = new Set<IrGlobal | MetadataNode>(code === undefined ? module.metadata.values() : []);
  const naming: Naming = {
    ...AS_WRITTEN,
    global(global) {
      const { spelling } = global;
      const isImplied = !global.isDeclared && global.name.startsWith('llvm.');
      if (!isImplied && (!globals.has(spelling) || module.globals.get(spelling) !== global)) {
        globals.set(spelling, global);
        reached.add(global);
      }
      return spelling;
    },
    node(node) {
      const number = module.knownNumberOf(node);
      if (number !== undefined) reached.add(node);
      return number;
    },
  };
  // To drop a numbered global would renumber others, and LLVM's own variables count without being mentioned.
  for (const global of module.globals.values()) {
    if (code === undefined || global.isNumbered || (global.role === 'variable' && global.name.startsWith('llvm.')))
      naming.global(global);
  }
  for (const [mention] of code?.matchAll(MENTION) ?? []) {
    const found = mention[0] === '@' ? module.globals.get(mention) : module.nodeNumbered(Number(mention.slice(1)));
    if (found?.kind === 'global') naming.global(found);
    else if (found) naming.node(found);
  }

  const texts = new Map(definitions.map((each) => [naming.global(each.symbol), printDefinition(each, naming)]));
  const defined = new Set(texts.keys());
  const named = [...module.namedMetadata].map(
    ([name, items]) => `!${name} = !{${items.map((item) => printMetadata(item, naming)).join(', ')}}`,
  );
  const numbered = new Map<number, string>();
  // The set grows as it is printed.
  for (const each of reached) {
    if (each.kind === 'node') numbered.set(module.numberOf(each), printNode(each, naming));
    else if (!defined.has(each.spelling)) texts.set(each.spelling, printGlobal(withoutBody(each, defined), naming));
  }

  const order = [...new Set([...module.globals.keys(), ...globals.keys()])].filter((spelling) => texts.has(spelling));
  const entities = order.map(
    (spelling) => (globals.get(spelling)!.role === 'function' ? '\n' : '') + texts.get(spelling),
  );
  const groups = code === undefined ? undefined : new Set(entities.flatMap((text) => text.match(GROUP_MENTION) ?? []));
  const sections = [
    settingsOf(module),
    module.directives,
    structsOf(module),
    scopeKeeper(module, definitions, code),
    entities,
    groupsOf(module, groups),
    named,
    [...numbered].sort(([a], [b]) => a - b).map(([number, text]) => `!${number} = ${text}`),
  ];
  return `${sections
    .map((lines) => lines.join('\n').trimStart())
    .filter(Boolean)
    .join('\n\n')}\n`;
}

/** How a symbol is addressed depends on whether it is local, so that much of its linkage stays. */
function withoutBody(global: IrGlobal, defined: ReadonlySet<string>): IrGlobal {
  const target = global.role === 'variable' ? undefined : global.initializer;
  // An alias must point to a definition, which its function may no longer be.
  const isOrphan = target?.kind === 'global' && target.hasBody && !defined.has(target.spelling);
  if (!global.hasBody && !isOrphan) return global;
  const marks = global.isLocal ? [...new Set(['dso_local', ...global.marks])] : global.marks;
  const declared = global.with({ linkage: 'external', marks, clauses: [], metadata: [] });
  return isOrphan ? declared.with({ role: 'variable', valueType: I8, initializer: undefined }) : declared;
}

/** MIR's fences name their scopes by number, in the order of first mention. This keeps that order if code has gone. */
function scopeKeeper({ syncScopes, globals }: IrModule, definitions: readonly IrDefinition[], code = ''): string[] {
  if (syncScopes.size === 0 || (code === '' && globals.has(`@${SCOPE_KEEPER}`))) return [];
  const atomics = definitions.flatMap(({ instructions }) => instructions.filter(({ details }) => details.ordering));
  const [mentioned, all] = [
    [...new Set(atomics.flatMap(({ details }) => details.syncScope ?? []))].filter((scope) => scope !== 'singlethread'),
    [...syncScopes],
  ];
  const hasFence = code.includes('_FENCE') || atomics.some(({ opcode }) => opcode === 'fence');
  const isInOrder =
    mentioned.every((scope, index) => scope === all[index]) && (code === '' || mentioned.length === all.length);
  if (!hasFence || isInOrder) return [];
  const fences = all.map((scope) => `  fence syncscope(${spellString(scope)}) seq_cst`);
  return [
    '; Never compiled: it keeps the numbers by which MIR names scopes.',
    `define available_externally void @${SCOPE_KEEPER}() {`,
    ...fences,
    '  ret void',
    '}',
  ];
}

function settingsOf({ sourceFilename, dataLayout, triple }: IrModule): string[] {
  const settings = { source_filename: sourceFilename, 'target datalayout': dataLayout, 'target triple': triple };
  return Object.entries(settings).flatMap(([name, text]) =>
    text === undefined ? [] : `${name} = ${spellString(text)}`,
  );
}

function structsOf({ structs }: IrModule): string[] {
  return [...structs].map(
    ([name, { isOpaque, fields, isPacked }]) =>
      `${name} = type ${isOpaque ? 'opaque' : braced(textsOf(fields), isPacked)}`,
  );
}

function groupsOf({ attributeGroups }: IrModule, wanted: ReadonlySet<string> | undefined): string[] {
  return [...attributeGroups.values()]
    .filter(({ number, attributes }) => attributes.size > 0 && (wanted?.has(`#${number}`) ?? true))
    .map(({ number, attributes }) => {
      const spelt = [...attributes].map(([key, value]) => spellAttribute(key, value, true));
      return `attributes #${number} = { ${spelt.join(' ')} }`;
    });
}
