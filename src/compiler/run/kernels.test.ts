// The gallery's kernels, at every stage, against the same algorithms in plain TypeScript.
import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { reached } from '../timeline/timeline.ts';
import { journeyOf } from '../views/compile.ts';
import { known } from './bits.ts';
import { execute } from './execute.ts';
import { Inputs } from './inputs.ts';
import { Signature } from './signature.ts';

const GROUP = 1;
const ARRAYS = [0x1_0000, 0x2_0000, 0x3_0000];
const range = (length) => Array.from({ length }, (_, index) => index);
const bitsOf = (value) => new Uint32Array(new Float32Array([value]).buffer)[0];

// Small multiples of 1/4, so that sums of products are exact however they are fused.
const floatAt = (array, index) => (((index * 7 + array * 13) % 41) - 20) / 4;
const WEIGHT = 0.25;

const KERNELS = {
  blend: {
    scalars: [bitsOf(WEIGHT)],
    input: (array, index) => bitsOf(floatAt(array, index)),
    expected: (item) =>
      range(4).map((part) => bitsOf(floatAt(1, 4 * item + part) * WEIGHT + floatAt(2, 4 * item + part) * (1 - WEIGHT))),
  },
  collatz: {
    scalars: [],
    input: (_, index) => index - 64,
    expected: (item) => {
      let [value, count] = [item - 64, 0];
      for (; value > 1 && count < 100; count++) value = value % 2 ? 3 * value + 1 : value / 2;
      return [count];
    },
  },
  matrices: {
    scalars: [],
    input: (array, index) => bitsOf(floatAt(array, index)),
    expected: (item) =>
      range(16).map((cell) => {
        const terms = range(4).map(
          (k) => floatAt(1, 16 * item + (cell & 12) + k) * floatAt(2, 16 * item + 4 * k + (cell & 3)),
        );
        return bitsOf(terms.reduce((a, b) => a + b));
      }),
  },
};

class KernelInputs extends Inputs {
  constructor(signature, kernel) {
    super(signature, { seed: 0, registers: { s4: 0, s5: 0, s6: GROUP } });
    this.kernel = kernel;
  }

  memory(_, dword) {
    const array = ARRAYS.findLastIndex((base) => base / 4 <= dword);
    if (array >= 0) return this.kernel.input(array, Number(dword) - ARRAYS[array] / 4);
    return [...ARRAYS.flatMap((base) => [base, 0]), ...this.kernel.scalars][Number(dword)] ?? 0;
  }
}

describe.each(Object.entries(KERNELS))('the kernel %s', (name, kernel) => {
  it.each(['gfx900', 'gfx90a'])('computes what TypeScript does at every stage on %s', (cpu) => {
    const { source } = EXAMPLES.find(({ id }) => id === `kernel-${name}`);
    const { timeline } = journeyOf({ source, cpu, banks: 'classic', from: 'banks' });
    const stages = [...reached(timeline)];
    expect(stages.map(({ key, stop }) => stop() ?? key)).toEqual(['input', 'banks', 'select', 'allocate', 'expand']);

    const inputs = new KernelInputs(new Signature(stages[0].code().fn, timeline.target), kernel);
    const expected = range(64).flatMap((lane) => kernel.expected(64 * GROUP + lane));
    const start = ARRAYS[0] + 4 * GROUP * expected.length;
    for (const { code } of stages) {
      const { wave, stop } = execute(code().fn, timeline.target, inputs, { stepLimit: 10_000 });
      expect(stop).toBeUndefined();
      const actual = expected.map((_, index) => wave.memory.load('global', known(start + 4 * index, 64), 4));
      expect(actual).toEqual(expected.map((word) => known(word, 32)));
    }
  });
});
