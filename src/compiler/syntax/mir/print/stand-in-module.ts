// LLVM IR that declares the names in MIR that came without its module, so that llc can read what we print.
import { matchesAny } from '../../search.ts';
import type { CluedPattern } from '../../search.ts';

/** A body that names anything of LLVM IR, save intrinsics and the block `entry`, which llc supplies itself. */
const NEEDS_MODULE: readonly CluedPattern[] = [
  [/%ir[.-]|%stack\.\d+\.|^ {2}bb\.\d+\.(?!entry\b)/m],
  [/[ `]@/, '@'],
  [/!\d/, '!'],
];
const NAME = String.raw`([\w.$-]+|"[^"\n]*")`;
const VALUE = new RegExp(String.raw`%ir\.${NAME}`, 'g');
const BLOCK = new RegExp(String.raw`(?:%ir-block|^ {2}bb\.\d+)\.${NAME}`, 'gm');
const ALLOCA = new RegExp(String.raw`%stack\.\d+\.${NAME}`, 'g');
const GLOBAL = new RegExp(String.raw`(?:\(p(\d+)\) = G_GLOBAL_VALUE)?[ \x60]@${NAME}`, 'g');
const METADATA = /!\d+/g;
const RANGE = /s(\d+)>?\)[^()\n]{0,999}!range (!\d+)/g;
const MOST_UNNAMED_VALUES = 100_000;

/** `bodies` are printed, by function name. Undefined when llc needs no module. */
export function standInModule(bodies: ReadonlyMap<string, string>): string | undefined {
  if (![...bodies.values()].some((body) => matchesAny(body, NEEDS_MODULE))) return undefined;
  const code = [...bodies.values()].join('');
  const declarations = new Map<string, string>();
  for (const [, addressSpace, name] of code.matchAll(GLOBAL)) {
    if (bodies.has(name) || (declarations.has(name) && !addressSpace)) continue;
    declarations.set(name, `@${name} = external addrspace(${addressSpace ?? 1}) global i8`);
  }
  for (const [node] of code.matchAll(METADATA)) declarations.set(node, `${node} = !{}`);
  // A range that says nothing of any bit.
  for (const [, bits, node] of code.matchAll(RANGE)) declarations.set(node, `${node} = !{i${bits} 0, i${bits} -1}`);
  const definitions = [...bodies].map(([name, body]) => standInFunction(name, body));
  return ['; A stand-in for the LLVM IR, which the input lacked.', ...definitions, ...declarations.values()].join('\n');
}

function standInFunction(name: string, body: string): string {
  const namesOf = (pattern: RegExp): Set<string> => new Set([...body.matchAll(pattern)].map(([, found]) => found));
  const [values, blocks, allocas] = [VALUE, BLOCK, ALLOCA].map(namesOf);
  const isNumber = (text: string): boolean => /^\d+$/.test(text);
  const highest = [...values, ...blocks].filter(isNumber).reduce((most, text) => Math.max(most, Number(text)), -1);
  // Unnamed values and blocks are numbered together, with no gaps.
  const numbers = Array.from({ length: Math.min(highest + 1, MOST_UNNAMED_VALUES) }, (_, number) => String(number));

  const lines = [
    `define void @"${name.replace(/["\\\r\n]/g, (mark) => `\\${mark.charCodeAt(0).toString(16).padStart(2, '0')}`)}"() {`,
    'stand-in:',
  ];
  for (const local of new Set([...numbers, ...values, ...blocks, ...allocas])) {
    if (blocks.has(local)) lines.push('  unreachable', `${local}:`);
    else lines.push(`  %${local} = ${allocas.has(local) ? 'alloca i8, addrspace(5)' : 'load ptr, ptr poison'}`);
  }
  return [...lines, '  unreachable', '}'].join('\n');
}
