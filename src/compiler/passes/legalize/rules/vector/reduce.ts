// Reductions, which fold all the elements of a vector into one value.
import type { Register } from '../../../../mir/registers.ts';
import { chunks } from '../../actions/elements.ts';
import { isPowerOfTwo, typeIs } from '../../conditions.ts';
import { lower } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion } from '../../table.ts';

const STEPS: Record<string, string> = Object.fromEntries([
  ...'ADD MUL AND OR XOR SMIN SMAX UMIN UMAX  FMUL FMINIMUM FMAXIMUM'
    .split(' ')
    .map((name) => [`G_VECREDUCE_${name}`, `G_${name}`]),
  ['G_VECREDUCE_FMIN', 'G_FMINNUM'],
  ['G_VECREDUCE_FMAX', 'G_FMAXNUM'],
]);

const reduceByElements: Expansion = (build, root) => {
  const { element, length } = root.type(1);
  const step = (left: Register, right: Register): Register => build.value(STEPS[root.opcode], element, left, right);
  let values = build.unmergeAfresh(element, root.register(1));
  while (isPowerOfTwo(length) && values.length > 1)
    values = chunks(values, 2).map(([left, right]) => step(left, right));
  build.value('COPY', root.register(0), values.reduce(step));
};

const givesElement = typeIs(
  0,
  'the type of an element',
  (type, { types }) => types[1].isVector && type === types[1].element,
);

export const reduceRules = table({
  family: 'reduce',
  opcodes: Object.keys(STEPS),
  rows: lower('by-elements', 'combines the elements two at a time', reduceByElements, givesElement),
});
