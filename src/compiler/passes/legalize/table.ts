// A table says, for some opcodes, what happens to each type. The first row that fits wins, and an instruction that
// a row has changed goes through its table again, until it reaches a `legal` row. The rows are in rows.ts.
//
//   table({
//     family: 'add',                          // rule ids are legalize.add.legal.s32, legalize.add.split, …
//     opcodes: ['G_ADD', 'G_SUB'],
//     widen: widenAll('G_ANYEXT'),            // how to widen; `split` and `pad` are element-wise unless given
//     rows: [
//       legalFor(S32),
//       when(has16Bit, legalFor(S16), atLeast(0, S16)),
//       atLeast(0, S32),
//       scalarize(0),
//       lower('by-halves', 'is done as two adds with a carry', (build, root) => {…}, typeIs(0, S64)),
//       unsupported(),                        // LLVM fails on the rest; without this row the rest is not modelled
//     ],
//   });
import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import type { LowLevelType } from '../../mir/types.ts';
import type { CseBuilder } from '../../rewrite/cse-builder.ts';
import { NotModelled, Rejection } from '../../rewrite/failures.ts';
import { infoOf } from '../../target/opcodes.ts';
import { padElementwise, splitElementwise } from './actions/elements.ts';
import { stateAll } from './conditions.ts';
import type { Condition, Query } from './conditions.ts';
import { rule } from './context.ts';
import type { Action, LegalizeContext, LegalizeRule, Verdict } from './context.ts';

/** Moves type `index` of the root towards `type`, by editing the root or by emitting what replaces it. */
export type Retype = (build: CseBuilder, root: Instruction, type: LowLevelType, index: number) => void;
export type Expansion = (build: CseBuilder, root: Instruction, context: LegalizeContext) => void;
export type RetypeAction = Exclude<Action, 'legal' | 'lower' | 'unsupported'>;

/** How one row carries out its action, in place of the table's way. `note` is as in `Table.notes`. */
export interface Way {
  readonly retype: Retype;
  readonly note: string;
}

export type Row = {
  readonly conditions: readonly Condition[];
  /** Ends the rule's id, where a table has several rows that do the same. */
  readonly variant?: string;
} & (
  | { readonly action: 'legal' | 'unsupported' }
  | {
      readonly action: RetypeAction;
      readonly index: number;
      readonly to: (query: Query) => LowLevelType;
      readonly way?: Way;
    }
  | { readonly action: 'lower'; readonly name: string; readonly how: string; readonly expand: Expansion }
);
export type Rows = Row | readonly Rows[];

export interface Table extends Partial<Record<RetypeAction, Retype>> {
  readonly family: string;
  readonly opcodes: readonly OpcodeName[];
  readonly rows: Rows;
  /** What an action comes to for these opcodes, as a phrase to end its sentence: "with a carry between the parts". */
  readonly notes?: Partial<Record<RetypeAction, string>>;
}

/** A rule that comes from a row, and so can also answer for an instruction that does not exist. */
type RowRule = LegalizeRule & { readonly row?: Row };

const OUTCOMES: Record<RetypeAction, (from: LowLevelType, to: LowLevelType) => string> = {
  widen: (from, to) => `has its ${from} widened to ${to}`,
  narrow: (from, to) => `has its ${from} narrowed to ${to}`,
  split: (from, to) => `has its ${from} split into pieces of ${to}`,
  pad: (from, to) => `has its ${from} padded to ${to}`,
  bitcast: (from, to) => `treats its ${from} as ${to}`,
};

export function table(definition: Table): LegalizeRule[] {
  const actions = { split: splitElementwise, pad: padElementwise, ...definition };
  const rows = flatten(definition.rows);
  return rows.map((row): RowRule => ({ ...ruleFor(idOf(definition.family, row, rows), row, actions), row }));
}

export function flatten(rows: Rows): Row[] {
  return 'action' in rows ? [rows] : rows.flatMap(flatten);
}

/** The verdict of the first row that fits, among the rules of one opcode. */
export function verdictOf(rules: readonly RowRule[], query: Query): Verdict {
  const fitting = rules.find(({ row }) => row?.conditions.every((each) => each.holds(query)));
  if (!fitting?.row) throw new NotModelled(`${query.opcode} with ${query.types.join(', ')}`);
  return fitting.row;
}

/** For an action that meets a case on which LLVM's own gives up. Call it before changing anything. */
export function giveUp(root: Instruction, what: string): never {
  throw new Rejection(`LLVM has no way to legalize ${root.opcode} ${what}.`, root);
}

const deedOf = (row: Row): string => (row.action === 'lower' ? row.name : row.action);

function idOf(family: string, row: Row, rows: readonly Row[]): string {
  const hasTwin = rows.some((other) => other !== row && deedOf(other) === deedOf(row));
  return `legalize.${family}.${deedOf(row)}${hasTwin && row.variant ? `.${row.variant}` : ''}`;
}

function ruleFor(id: string, row: Row, definition: Table): LegalizeRule {
  const head = {
    id,
    opcodes: definition.opcodes,
    match: queryOf,
    guards: row.conditions.map((each) => ({
      holds: (_root: Instruction, _context: unknown, query: Query) => each.holds(query),
      whyNot: (_root: Instruction, _context: unknown, query: Query) => `Here ${each.state(query)}.`,
    })),
  };
  const why = (query: Query): string => explain(row, query, definition);
  if (row.action === 'unsupported') return rule({ ...head, reject: why });
  if (row.action === 'lower') {
    return rule({ ...head, why, emit: (build, _query, context, root) => row.expand(build, root, context) });
  }
  if (!('to' in row)) return rule({ ...head, why });
  const retype = row.way?.retype ?? definition[row.action];
  return rule({
    ...head,
    why,
    emit(build, query, _context, root) {
      if (!retype) throw new NotModelled(`${root.opcode} that ${outcome(row, query)}`);
      retype(build, root, row.to(query), row.index);
    },
  });
}

function explain(row: Row, query: Query, { notes }: Table): string {
  const { opcode, types, target } = query;
  const note = 'to' in row && (row.way?.note ?? notes?.[row.action]);
  const fate = `${outcome(row, query)}${note ? `, ${note}` : ''}`;
  if (row.conditions.length > 0) return `Since ${stateAll(row.conditions, query)}, ${opcode} ${fate}.`;
  const subject = types.length > 0 ? `${opcode} on ${[...new Set(types)].join(' and ')}` : opcode;
  if (row.action === 'legal' || row.action === 'unsupported') return `${subject} ${fate}.`;
  return `${subject} is not legal on ${target.name}, so it ${fate}.`;
}

function outcome(row: Row, query: Query): string {
  if (row.action === 'lower') return row.how;
  if ('to' in row) return OUTCOMES[row.action](query.types[row.index], row.to(query));
  return row.action === 'legal' ? 'is legal as it stands' : 'cannot be legalized by LLVM';
}

function queryOf(root: Instruction, { target }: LegalizeContext): Query {
  return { opcode: root.opcode, types: typesOf(root), target, root };
}

function typesOf(root: Instruction): LowLevelType[] {
  if (root.opcode === 'G_UNMERGE_VALUES') return [root.type(0), root.type(root.operands.length - 1)];
  const positions = infoOf(root).typePositions;
  const types = new Array<LowLevelType>(positions.length);
  for (let index = 0; index < positions.length; index++) types[index] = root.type(positions[index]);
  return types;
}
