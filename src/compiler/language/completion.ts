// What could be typed next, from the start of the line alone. The editor adds the function's own registers and blocks.
import { intrinsicNames } from '../target/intrinsics.ts';
import { isAvailable, isEncodedOpcode, opcodeNames } from '../target/opcodes.ts';
import { shortName, SPECIAL_REGISTER_NAMES, tuple, tupleAlignment } from '../target/physical-registers.ts';
import { SUB_REGISTER_INDICES } from '../target/sub-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { allClasses } from '../target/class-table.ts';
import { describeGenericOpcode } from './glossary/generic-opcodes.ts';
import {
  BANKS,
  describeClass,
  describePredicate,
  describeType,
  INSTRUCTION_FLAGS,
  MEMORY_WORDS,
  OPERAND_FLAGS,
} from './glossary/words.ts';
import { describeOpcode } from './hover.ts';
import { codeOf } from './symbols.ts';

export interface Suggestion {
  readonly text: string;
  readonly detail: string | undefined;
}

export interface Completion {
  /** The offset in the line of the word that a suggestion replaces. */
  readonly from: number;
  readonly suggestions: readonly Suggestion[];
}

const MOST_SUGGESTED = 300;
const TYPES = 's1 s8 s16 s32 s64 s128 p0 p1 p3 p4 p5'
  .split(' ')
  .concat('<2 x s16>', '<4 x s16>', '<2 x s32>', '<4 x s32>', '<8 x s32>');
const PREDICATES = {
  int: 'eq ne slt sle sgt sge ult ule ugt uge'.split(' '),
  float: 'oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno'.split(' '),
};

interface Choices {
  readonly names: Iterable<string>;
  describe?(name: string): string | undefined;
}

const fromTable = (...tables: ReadonlyMap<string, string>[]): Choices => {
  const table = new Map(tables.flatMap((each) => [...each]));
  return { names: table.keys(), describe: (name) => table.get(name) };
};

function physicalRegisters(typed: string): Choices {
  const [, file, digits] = /^\$([sva]gpr)(\d{1,2})/.exec(typed) ?? [];
  if (!file) return { names: ['sgpr0', 'vgpr0', 'agpr0', ...SPECIAL_REGISTER_NAMES].map((name) => `$${name}`) };
  const first = Number(digits);
  const tuples = [1, 2, 3, 4, 8, 16]
    .filter((count) => first % tupleAlignment(file, count) === 0)
    .map((count) => tuple(file, first, count));
  return {
    names: tuples.map(({ name }) => name),
    describe: (name) => shortName(tuples.find((each) => each.name === name)!),
  };
}

function opcodes(typed: string, target: Subtarget): Choices {
  const matching = opcodeNames().filter((name) => name.startsWith(typed.toUpperCase()) || name.startsWith(typed));
  const usable = matching.filter(
    (name) => name.startsWith('G_') || (!isEncodedOpcode(name) && isAvailable(name, target)),
  );
  return {
    names: [...usable.sort((a, b) => a.length - b.length), ...INSTRUCTION_FLAGS.keys()],
    describe: (name) => INSTRUCTION_FLAGS.get(name) ?? describeOpcode(name),
  };
}

function choicesFor(before: string, typed: string, target: Subtarget): Choices | undefined {
  const predicateKind = /(int|float)pred\($/.exec(before)?.[1] as keyof typeof PREDICATES | undefined;
  if (predicateKind)
    return { names: PREDICATES[predicateKind], describe: (name) => describePredicate(name, predicateKind === 'float') };
  if (typed.startsWith('$')) return physicalRegisters(typed);
  if (typed.startsWith('@'))
    return {
      names: intrinsicNames().map((name) => `@${name}`),
      describe: (name) => describeGenericOpcode(name.slice(1)),
    };
  if (typed.startsWith('%subreg.')) return { names: SUB_REGISTER_INDICES.map(({ name }) => `%subreg.${name}`) };
  if (typed.startsWith('%')) return undefined;
  if (/%[\w-]+:$/.test(before)) {
    const classes = allClasses().filter(({ name, isAllocatable }) => isAllocatable && !/_(with|and)_/.test(name));
    return {
      names: [...BANKS.keys(), ...classes.map(({ name }) => name)],
      describe: (name) => BANKS.get(name) ?? describeClass(name),
    };
  }
  if (/(%[\w-]+(:\w+)?|(load|store) )\($/.test(before)) return { names: TYPES, describe: describeType };
  if (before.includes('::')) return fromTable(MEMORY_WORDS);
  // After a colon and a space comes the value of a header's key.
  if (typed === '' || /:\s/.test(before)) return undefined;
  return /(?<![%@.\w])[A-Z]/.test(before) ? fromTable(OPERAND_FLAGS) : opcodes(typed, target);
}

export function completionAt(lineStart: string, target: Subtarget): Completion {
  const from = lineStart.search(/[%$@]?[\w.-]*$/);
  const typed = lineStart.slice(from);
  const choices =
    codeOf(lineStart) === lineStart ? choicesFor(` ${lineStart.slice(0, from)}`, typed, target) : undefined;
  const names = [...(choices?.names ?? [])].filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
  return {
    from,
    suggestions: names.slice(0, MOST_SUGGESTED).map((text) => ({ text, detail: choices?.describe?.(text) })),
  };
}
