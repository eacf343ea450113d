import { describe, expect, it } from 'vitest';
import { MachineFunction } from '../mir/function.ts';
import { S1, S8, S32, S64, V2S16 } from '../mir/types.ts';
import { tuple } from '../target/physical-registers.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { CseBuilder } from './cse-builder.ts';
import { Tracer } from './trace.ts';

function building(change) {
  const fn = new MachineFunction('f');
  fn.createBlock();
  const tracer = new Tracer(fn);
  const build = new CseBuilder({ fn, target: createSubtarget({ cpu: 'gfx900' }), tracer });
  return tracer.rewrite({ rule: 'test', why: () => '' }, () =>
    change(build, build.value('COPY', S32, tuple('vgpr', 0))),
  );
}

describe('reuse', () => {
  it('returns the equal instruction, moved up if it came too late', () =>
    building((build, input) => {
      const frozen = build.value('G_FREEZE', S32, input);
      const sum = build.value('G_ADD', S32, input, input);
      expect(build.before(frozen.definition).value('G_ADD', S32, input, input)).toBe(sum);
      expect(build.fn.instructions.map(({ opcode }) => opcode)).toEqual(['COPY', 'G_ADD', 'G_FREEZE']);
    }));

  it('copies into a destination that already exists', () =>
    building((build, input) => {
      const sum = build.value('G_ADD', S32, input, input);
      const { definition } = build.value('G_ADD', build.register(S32), input, input);
      expect([definition.opcode, definition.register(1)]).toEqual(['COPY', sum]);
    }));

  it('does not cross blocks, or return what was erased', () =>
    building((build) => {
      const first = build.constant(S32, 7);
      build.erase(first.definition);
      const second = build.constant(S32, 7);
      expect(new Set([first, second, build.at(build.fn.createBlock()).constant(S32, 7)]).size).toBe(3);
    }));
});

describe('folding', () => {
  it.each([
    ['G_ADD', 127, 1, -128n],
    ['G_LSHR', -1, 4, 15n],
    ['G_ASHR', -128, 200, -1n],
    ['G_SHL', 1, 8, 0n],
    ['G_SREM', -7, 2, -1n],
    ['G_UMIN', -1, 3, 3n],
    ['G_SMIN', -1, 3, -1n],
  ])('%s of the bytes %i and %i', (opcode, left, right, expected) =>
    building((build) => {
      const result = build.value(opcode, S8, build.constant(S8, left), build.constant(S8, right));
      expect(result.definition.immediate(1)).toBe(expected);
    }),
  );

  it('leaves a division by zero alone', () =>
    building((build) => {
      const zero = build.constant(S32, 0);
      expect(build.value('G_UDIV', S32, zero, zero).definition.opcode).toBe('G_UDIV');
    }));

  it('compares with or without a sign', () =>
    building((build) => {
      const [minusOne, one] = [build.constant(S32, -1), build.constant(S32, 1)];
      const verdicts = ['slt', 'ult'].map((predicate) => build.compare(predicate, S1, minusOne, one));
      expect(verdicts.map(({ definition }) => definition.immediate(1))).toEqual([-1n, 0n]);
    }));

  it('works element by element', () =>
    building((build) => {
      const { definition } = build.value('G_MUL', V2S16, build.constant(V2S16, 3), build.constant(V2S16, 5));
      expect(definition.sources.map((element) => element.definition.immediate(1))).toEqual([15n, 15n]);
    }));

  it('rounds a long integer to a float only once', () =>
    building((build) => {
      const justOverHalfway = build.constant(S64, (1n << 60n) + (1n << 36n) + 1n);
      expect(build.value('G_UITOFP', S32, justOverHalfway).definition.operand(1, 'float').pattern).toBe(0x5d800001n);
    }));
});
