// The first release's Translate ended with a few combines and the localizer. Its steps and ids are counted by doing
// the same to a copy of today's translation, which has the same instructions under the same ids.
import { cloneFunction } from '../../mir/clone.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { constantOf, producer } from '../../mir/look.ts';
import type { Register } from '../../mir/registers.ts';
import { CseBuilder } from '../../rewrite/cse-builder.ts';
import { changesSomething, Tracer } from '../../rewrite/trace.ts';
import type { Rewrite } from '../../rewrite/trace.ts';
import { isTriviallyDead } from '../../target/instruction-traits.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const JOINS = ['G_BUILD_VECTOR', 'G_CONCAT_VECTORS', 'G_MERGE_VALUES'] as const;

export interface Tidied {
  readonly fn: MachineFunction;
  readonly steps: readonly Rewrite[];
}

export function tidiedAsAtFirst(translated: MachineFunction, target: Subtarget): Tidied {
  const fn = cloneFunction(translated);
  const tracer = new Tracer(fn, { records: true });
  const build = new CseBuilder({ fn, target, tracer });
  const step = (rule: 'replace' | 'commute' | 'move', root: Instruction, change: () => void): void =>
    tracer.rewrite({ rule, root, why: () => '' }, change);
  const replace = (root: Instruction, values: () => readonly Register[]): void =>
    step('replace', root, () => {
      build.before(root);
      values().forEach((value, index) => build.replaceUses(root.virtual(index), value));
      if (!root.isErased) build.erase(root);
    });

  for (const root of fn.instructions) {
    const [repeated, elements] = [repeatedValues(root), insertedElements(root)];
    if (repeated) replace(root, () => repeated);
    else if (elements) replace(root, () => [build.value('G_BUILD_VECTOR', root.type(0), ...elements)]);
    else if (['G_FADD', 'G_FMUL'].includes(root.opcode) && producer(root.register(1), 'G_FCONSTANT'))
      step('commute', root, () => build.edit(root, { operands: [0, 2, 1].map((position) => root.operands[position]) }));
  }
  for (const root of fn.instructions.reverse()) if (isTriviallyDead(root)) replace(root, () => []);
  for (const root of fn.instructions.reverse()) {
    if (root.opcode !== 'G_CONSTANT' && root.opcode !== 'G_FCONSTANT') continue;
    const firstUser = root.virtual(0).users.reduce((a, b) => (root.block!.precedes(a, b) ? a : b));
    step('move', root, () => build.before(firstUser).move(root));
  }
  return { fn, steps: tracer.rewrites.filter(changesSomething) };
}

/** The registers that its results only repeat. */
function repeatedValues({ opcode, results, sources }: Instruction): readonly Register[] | undefined {
  const [source, index] = sources;
  if (opcode === 'G_EXTRACT_VECTOR_ELT') {
    const element = producer(source, 'G_BUILD_VECTOR')?.sources[Number(constantOf(index))];
    return element && [element];
  }
  const inverses = opcode === 'G_ANYEXT' ? (['G_TRUNC'] as const) : opcode === 'G_UNMERGE_VALUES' ? JOINS : [];
  const values = opcode === 'COPY' ? [source] : inverses.flatMap((each) => producer(source, each)?.sources ?? []);
  const fits = values.length === results.length && values.every(({ type }, at) => type && type === results[at].type);
  return fits && values.length > 0 ? values : undefined;
}

/** For the last of a chain of insertions that leaves no element unknown. */
function insertedElements(last: Instruction): Register[] | undefined {
  if (last.opcode !== 'G_INSERT_VECTOR_ELT') return undefined;
  const result = last.virtual(0);
  if (result.useCount === 1 && result.users[0].opcode === last.opcode) return undefined;
  const elements = Array<Register | undefined>(last.type(0).length).fill(undefined);
  let vector: Register = result;
  for (let link = producer(vector, last.opcode); link; link = producer(vector, last.opcode)) {
    elements[Number(constantOf(link.register(3)))] ??= link.register(2);
    vector = link.register(1);
  }
  const known = elements.map((element, at) => element ?? producer(vector, 'G_BUILD_VECTOR')?.sources[at]);
  return known.every((element) => element !== undefined) ? known : undefined;
}
