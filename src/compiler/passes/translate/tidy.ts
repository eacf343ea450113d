// Between the translator and the legalizer, llc runs a combiner and moves constants to their users.
// This does what those do to the little that the translator emits, and declines whatever else they might touch.
import type { Instruction } from '../../mir/instruction.ts';
import { producer } from '../../mir/look.ts';
import type { Register } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { ANY_OPCODE, ruleMaker } from '../../rewrite/rule.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { isTriviallyDead } from '../../target/instruction-traits.ts';

const rule = ruleMaker<RuleContext>();
const JOINS = ['G_BUILD_VECTOR', 'G_CONCAT_VECTORS', 'G_MERGE_VALUES'];
const CONSTANTS = ['G_CONSTANT', 'G_FCONSTANT'];

function forward(build: Builder, values: readonly Register[], _context: RuleContext, root: Instruction): void {
  values.forEach((value, index) => build.replaceUses(root.virtual(index), value));
}

const removeDead = rule({
  id: 'translate.tidy.dead',
  opcodes: [ANY_OPCODE],
  match: (root) => (isTriviallyDead(root) ? root : undefined),
  emit: () => undefined,
  why: (root) => `Nothing reads ${root.results.join(' or ')}, so the combiner that runs after translation removes it.`,
});

const undoSplit = rule<readonly Register[]>({
  id: 'translate.tidy.round-trip',
  opcodes: ['COPY', 'G_ANYEXT', 'G_UNMERGE_VALUES'],
  shape: 'a value that only undoes what its source did',
  match(root) {
    const [source] = root.sources;
    const inverses = root.opcode === 'G_ANYEXT' ? ['G_TRUNC'] : JOINS;
    const values = root.opcode === 'COPY' ? [source] : inverses.flatMap((opcode) => producer(source, opcode)?.sources ?? []);
    const { results } = root;
    const fits = values.length === results.length && values.every(({ type }, index) => type && type === results[index].type);
    return fits ? values : undefined;
  },
  emit: forward,
  why: (values, _context, root) =>
    `${root.results.join(', ')} only repeats ${values.join(', ')}, so the combiner that runs after translation uses that directly.`,
});

const localize = rule({
  id: 'translate.tidy.localize',
  opcodes: CONSTANTS,
  emit(build, root) {
    const firstUser = [...root.virtual(0).users].reduce((a, b) => (build.block.precedes(a, b) ? a : b));
    build.before(firstUser).move(root);
  },
  why: (root) => `The constant ${root.register(0)} moves down to its first user, to hold a register for less time.`,
});

export const TIDY_RULES = [removeDead, undoSplit, localize];

const cleanups = new RuleSet([removeDead]);
const combines = new RuleSet([undoSplit]);
const moves = new RuleSet([localize]);

/** For each opcode that the combiner looks at, the producers of its sources that it is known to leave alone. */
const OPAQUE = ['COPY', 'G_INTRINSIC'];
const LEFT_ALONE: Readonly<Record<string, readonly string[]>> = {
  G_ANYEXT: [...OPAQUE, 'G_UNMERGE_VALUES'],
  G_TRUNC: OPAQUE,
  G_UNMERGE_VALUES: [...OPAQUE, 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'],
};

function mayCombine(instruction: Instruction): boolean {
  const producers = instruction.sources.map(({ definition }) => definition?.opcode ?? 'COPY');
  if (instruction.opcode === 'G_STORE') return producers[0] === 'G_IMPLICIT_DEF';
  if (instruction.opcode === 'G_BUILD_VECTOR') return producers.every((opcode) => opcode === 'G_IMPLICIT_DEF');
  const known = LEFT_ALONE[instruction.opcode];
  return known !== undefined && !known.some((opcode) => producers[0].startsWith(opcode));
}

export function tidy(context: RuleContext): void {
  const { fn } = context;
  for (const instruction of fn.instructions) combines.tryApply(instruction, context);
  for (const instruction of fn.instructions.reverse()) cleanups.tryApply(instruction, context);
  const open = fn.instructions.find(mayCombine);
  if (open) throw new NotModelled(`what llc's combiner does to this ${open.opcode} before the legalizer`, open);
  for (const instruction of fn.instructions.reverse()) moves.tryApply(instruction, context);
}
