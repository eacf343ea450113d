// Reductions, which fold all the elements of a vector into one value.
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { chunks } from '../../actions/elements.ts';
import { isPowerOfTwo, typeInContext } from '../../conditions.ts';
import { lower } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion } from '../../table.ts';

const STEPS = new Map<OpcodeName, OpcodeName>([
  ['G_VECREDUCE_ADD', 'G_ADD'],
  ['G_VECREDUCE_MUL', 'G_MUL'],
  ['G_VECREDUCE_AND', 'G_AND'],
  ['G_VECREDUCE_OR', 'G_OR'],
  ['G_VECREDUCE_XOR', 'G_XOR'],
  ['G_VECREDUCE_SMIN', 'G_SMIN'],
  ['G_VECREDUCE_SMAX', 'G_SMAX'],
  ['G_VECREDUCE_UMIN', 'G_UMIN'],
  ['G_VECREDUCE_UMAX', 'G_UMAX'],
  ['G_VECREDUCE_FMUL', 'G_FMUL'],
  ['G_VECREDUCE_FMINIMUM', 'G_FMINIMUM'],
  ['G_VECREDUCE_FMAXIMUM', 'G_FMAXIMUM'],
  ['G_VECREDUCE_FMIN', 'G_FMINNUM'],
  ['G_VECREDUCE_FMAX', 'G_FMAXNUM'],
]);

const reduceByElements: Expansion = (build, root) => {
  const { element, length } = root.type(1);
  const step = (left: Register, right: Register): Register =>
    build.value(STEPS.get(root.opcode)!, element, left, right);
  let values = build.unmergeAfresh(element, root.register(1));
  while (isPowerOfTwo(length) && values.length > 1)
    values = chunks(values, 2).map(([left, right]) => step(left, right));
  build.value('COPY', root.register(0), values.reduce(step));
};

const givesElement = typeInContext(
  0,
  'the type of an element',
  (type, { types }) => types[1].isVector && type === types[1].element,
);

export const reduceRules = table({
  family: 'reduce',
  opcodes: [...STEPS.keys()],
  rows: lower('by-elements', 'combines the elements two at a time', reduceByElements, givesElement),
});
