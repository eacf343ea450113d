import { join } from 'node:path';
import { PASSES } from '../../src/compiler/driver/stages.ts';
import { ANY_OPCODE } from '../../src/compiler/rewrite/pass.ts';
import type { RuleSummary } from '../../src/compiler/rewrite/pass.ts';

export const OPCODES_PAGE = join(import.meta.dirname, '../../docs/opcodes.md');

const HEAD = `# Modelled opcodes

<!-- Generated from the rules by \`npm run generate:coverage\`. -->

An opcode is listed when some rule is for it. A type or bank that none of its rules fits is still
[declined](coverage.md#what-is-not-modelled). Intrinsics are shown without \`llvm.amdgcn.\`.
`;

/** An id is pass, family, case: `select.add.scalar`. */
function familiesOf(rules: readonly RuleSummary[]): Map<string, RuleSummary[]> {
  const families = new Map<string, RuleSummary[]>();
  for (const rule of rules) {
    const family = rule.id.split('.')[1];
    families.set(family, [...(families.get(family) ?? []), rule]);
  }
  return families;
}

const MOST_LISTED_KIN = 3;

/** Many intrinsics that start with the same word become one entry: `image.* (40)`. */
function condensed(names: readonly string[]): string[] {
  const stemOf = (name: string): string => (name.startsWith('llvm.') ? name : name.split('.')[0]);
  return [...new Set(names.map(stemOf))].flatMap((stem) => {
    const kin = names.filter((name) => stemOf(name) === stem);
    return kin.length > MOST_LISTED_KIN ? `${stem}.\\* (${kin.length})` : kin;
  });
}

function rowOf([family, rules]: [string, RuleSummary[]]): string {
  const opcodes = new Set(rules.flatMap((rule) => rule.opcodes.map((name) => name.replace('llvm.amdgcn.', ''))));
  const named = [...opcodes].filter((name) => name !== ANY_OPCODE).sort();
  return `| ${family} | ${new Set(rules.map(({ id }) => id)).size} | ${condensed(named).join(', ') || 'any'} |`;
}

export function opcodesPage(): string {
  const passes = new Set(PASSES.flatMap(({ code, stage }) => (stage.reads === 'mir' ? code() : [])));
  const sections = [...passes].map((pass) => {
    const rows = [...familiesOf(pass.rules)].sort(([a], [b]) => (a < b ? -1 : 1)).map(rowOf);
    const table = ['| Family | Rules | Opcodes and intrinsics |', '| --- | --- | --- |', ...rows].join('\n');
    return `## ${pass.name}\n\n<!-- prettier-ignore -->\n${table}\n`;
  });
  return [HEAD, ...sections].join('\n');
}
