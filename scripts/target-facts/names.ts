import type { Dump } from './dump-types.ts';
import { appearsInMir } from './opcodes.ts';
import { operandNames } from './operand-names.ts';

const NAMES_PER_LINE = 8;

function union(type: string, names: readonly string[]): string {
  const lines: string[] = [];
  for (let start = 0; start < names.length; start += NAMES_PER_LINE) {
    const members = names.slice(start, start + NAMES_PER_LINE).map((name) => ` | '${name}'`);
    lines.push(` ${members.join('')}`);
  }
  return `export type ${type} =\n${lines.join('\n')};`;
}

/** The types that src/compiler/mir/names.ts puts together. */
export function nameTypes(dump: Dump): string {
  const opcodes = dump.opcodes.filter(appearsInMir).map(({ name }) => name);
  const matching = (spelling: RegExp): string[] => opcodes.filter((name) => spelling.test(name));
  const intrinsics = dump.intrinsics.map(({ name }) => name);
  return [
    union('GenericOpcode', matching(/^G_/)),
    union('MachineOpcode', matching(/^(?!G_|IMAGE_)/)),
    union('IntrinsicName', intrinsics),
    union('OperandName', [...new Set(operandNames(dump).values())].sort()),
  ].join('\n');
}
