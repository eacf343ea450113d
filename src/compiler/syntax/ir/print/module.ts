import { spellAttribute } from '../../../ir/attributes.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import type { IrGlobal } from '../../../ir/global.ts';
import type { IrModule } from '../../../ir/module.ts';
import { spellString } from '../../../ir/spelling.ts';
import { braced, textsOf } from '../../../ir/types.ts';
import { printDefinition, printGlobal } from './globals.ts';
import { AS_WRITTEN, printMetadata, printNode } from './values.ts';
import type { Naming } from './values.ts';

/**
 * A module that llvm-as reads. `definitions` are the module's own, or changed clones of them; any other function is
 * only declared. Globals and metadata that a pass has made are printed if these reach them.
 */
export function printModule(module: IrModule, definitions: readonly IrDefinition[] = module.definitions): string {
  const globals = new Map(module.globals);
  const nodes = new Map(module.metadata);
  const naming: Naming = {
    ...AS_WRITTEN,
    global(global) {
      const { spelling } = global;
      const isImplied = !global.isDeclared && global.name.startsWith('llvm.');
      if (!isImplied && module.globals.get(spelling) !== global) globals.set(spelling, global);
      return spelling;
    },
    node(node) {
      const number = module.knownNumberOf(node);
      if (number !== undefined) nodes.set(number, node);
      return number;
    },
  };

  const bodies = new Map(definitions.map((each) => [each.symbol.spelling, printDefinition(each, naming)]));
  for (const { symbol } of definitions) if (!globals.has(symbol.spelling)) globals.set(symbol.spelling, symbol);
  const named = [...module.namedMetadata].map(
    ([name, items]) => `!${name} = !{${items.map((item) => printMetadata(item, naming)).join(', ')}}`,
  );
  // Both maps may grow as they are walked.
  const [entities, numbered]: string[][] = [[], []];
  for (const [spelling, global] of globals) {
    const text = bodies.get(spelling) ?? printGlobal(withoutBody(global), naming);
    entities.push(global.role === 'function' ? `\n${text}` : text);
  }
  for (const [number, node] of nodes) numbered.push(`!${number} = ${printNode(node, naming)}`);

  const sections = [
    settingsOf(module),
    module.directives,
    structsOf(module),
    entities,
    groupsOf(module),
    named,
    numbered,
  ];
  const texts = sections.map((lines) => lines.join('\n').trimStart()).filter(Boolean);
  return `${texts.join('\n\n')}\n`;
}

/** How a symbol is addressed depends on whether it is local, so that much of its linkage stays. */
function withoutBody(global: IrGlobal): IrGlobal {
  if (!global.hasBody) return global;
  const marks = global.isLocal ? [...new Set(['dso_local', ...global.marks])] : global.marks;
  return global.with({ linkage: 'external', marks, clauses: [], metadata: [] });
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

function groupsOf({ attributeGroups }: IrModule): string[] {
  return [...attributeGroups.values()]
    .filter(({ attributes }) => attributes.size > 0)
    .map(({ number, attributes }) => {
      const spelt = [...attributes].map(([key, value]) => spellAttribute(key, value, true));
      return `attributes #${number} = { ${spelt.join(' ')} }`;
    });
}
