// Between the translator and the legalizer, llc runs a combiner and moves constants to their users.
// This does what those do to the little that the translator emits, and declines whatever else they might touch.
import type { Instruction } from '../../mir/instruction.ts';
import { constantOf, producer } from '../../mir/look.ts';
import type { OpcodeName } from '../../mir/names.ts';
import type { Register } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { ANY_OPCODE } from '../../rewrite/pass.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { isTriviallyDead } from '../../target/instruction-traits.ts';

const { rule } = ruleMakers<RuleContext>();
const JOINS: readonly OpcodeName[] = ['G_BUILD_VECTOR', 'G_CONCAT_VECTORS', 'G_MERGE_VALUES'];
const LONGEST_CHAIN = 256;
const CONSTANTS: readonly OpcodeName[] = ['G_CONSTANT', 'G_FCONSTANT'];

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
    const inverses: readonly OpcodeName[] = root.opcode === 'G_ANYEXT' ? ['G_TRUNC'] : JOINS;
    const values =
      root.opcode === 'COPY' ? [source] : inverses.flatMap((opcode) => producer(source, opcode)?.sources ?? []);
    const { results } = root;
    const fits =
      values.length === results.length && values.every(({ type }, index) => type && type === results[index].type);
    return fits ? values : undefined;
  },
  emit: forward,
  why: (values, _context, root) =>
    `${root.results.join(', ')} only repeats ${values.join(', ')}, so the combiner that runs after translation uses that directly.`,
});

const pickElement = rule<readonly Register[]>({
  id: 'translate.tidy.known-element',
  opcodes: ['G_EXTRACT_VECTOR_ELT'],
  shape: 'a vector that was built from its elements',
  match(root) {
    const index = Number(constantOf(root.register(2)));
    return producer(root.register(1), 'G_BUILD_VECTOR')?.sources.slice(index, index + 1);
  },
  emit: forward,
  why: ([element], _context, root) => `${root.register(1)} was built from ${element}, so that is used directly.`,
});

/** The elements after a chain of insertions, if all of them are known. */
function insertedElements(last: Instruction): Register[] | undefined {
  const result = last.virtual(0);
  if (result.useCount === 1 && result.users[0].opcode === last.opcode) return undefined;
  const elements = Array<Register | undefined>(last.type(0).length).fill(undefined);
  let vector: Register = result;
  let steps = 0;
  for (let step = producer(vector, last.opcode); step; step = producer(vector, last.opcode)) {
    if (++steps > LONGEST_CHAIN) throw new NotModelled(`a chain of more than ${LONGEST_CHAIN} insertions`, last);
    elements[Number(constantOf(step.register(3)))] ??= step.register(2);
    vector = step.register(1);
  }
  const known = elements.map((element, at) => element ?? producer(vector, 'G_BUILD_VECTOR')?.sources[at]);
  return known.every((element) => element !== undefined) ? known : undefined;
}

const buildAtOnce = rule({
  id: 'translate.tidy.build-vector',
  opcodes: ['G_INSERT_VECTOR_ELT'],
  shape: 'the last of a chain of insertions that leaves no element unknown',
  match: insertedElements,
  emit: (build, elements, _context, root) =>
    build.replaceUses(root.virtual(0), build.value('G_BUILD_VECTOR', root.type(0), ...elements)),
  why: (_elements, _context, root) => `Every element of ${root.register(0)} is known, so it is built in one step.`,
});

const constantToRight = rule({
  id: 'translate.tidy.commute',
  opcodes: ['G_FADD', 'G_FMUL'],
  shape: 'a constant on the left',
  match: (root) => producer(root.register(1), 'G_FCONSTANT') && root,
  emit: (build, root) => build.edit(root, { operands: [0, 2, 1].map((position) => root.operands[position]) }),
  why: (root) => `The constant ${root.register(1)} moves to the right, where later rules look for it.`,
});

const localize = rule({
  id: 'translate.tidy.localize',
  opcodes: CONSTANTS,
  emit(build, root) {
    const firstUser = root.virtual(0).users.reduce((a, b) => (build.block.precedes(a, b) ? a : b));
    build.before(firstUser).move(root);
  },
  why: (root) => `The constant ${root.register(0)} moves down to its first user, to hold a register for less time.`,
});

const COMBINES = [undoSplit, pickElement, buildAtOnce, constantToRight];
export const TIDY_RULES = [removeDead, ...COMBINES, localize];

const cleanups = new RuleSet([removeDead]);
const combines = new RuleSet(COMBINES);
const moves = new RuleSet([localize]);

/** For each opcode that the combiner looks at, the producers of its sources that it is known to leave alone. */
const OPAQUE = ['COPY', 'G_INTRINSIC', 'G_FADD', 'G_FSUB', 'G_FMUL', 'G_FP', 'G_EXTRACT_VECTOR_ELT'];
const LEFT_ALONE: Readonly<Record<string, readonly string[]>> = {
  G_ANYEXT: [...OPAQUE, 'G_UNMERGE_VALUES'],
  G_TRUNC: OPAQUE,
  G_EXTRACT_VECTOR_ELT: OPAQUE,
  G_INSERT_VECTOR_ELT: [...OPAQUE, 'G_INSERT_VECTOR_ELT'],
  G_UNMERGE_VALUES: [...OPAQUE, 'G_INSERT_VECTOR_ELT', 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'],
};

function isConstant({ definition }: Register): boolean {
  return definition?.opcode === 'G_BUILD_VECTOR'
    ? definition.sources.every(isConstant)
    : definition !== undefined && CONSTANTS.includes(definition.opcode);
}

function mayCombine(instruction: Instruction): boolean {
  const producers = instruction.sources.map(({ definition }) => definition?.opcode ?? 'COPY');
  if (instruction.opcode === 'G_STORE') return producers[0] === 'G_IMPLICIT_DEF';
  if (instruction.opcode === 'G_BUILD_VECTOR') return producers.every((opcode) => opcode === 'G_IMPLICIT_DEF');
  if (instruction.opcode.startsWith('G_F') && instruction.sources.length > 0)
    return isConstant(instruction.sources[0]) && instruction.opcode !== 'G_FSUB';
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
