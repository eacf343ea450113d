// Each meaning against a value worked out by hand, at every stage that the function goes through.
import { describe, expect, it } from 'vitest';
import { compile } from '../../views/compile.ts';

const FIRST = '%a:_(s32) = COPY $vgpr0';
const SECOND = '%b:_(s32) = COPY $vgpr1';
const intrinsic = (name, ...args) => `G_INTRINSIC intrinsic(@llvm.amdgcn.${name}), ${args.join(', ')}`;
const compiled = (...lines) =>
  compile({ source: [FIRST, SECOND, ...lines, 'SI_RETURN implicit $vgpr0'].join('\n'), cpu: 'gfx900' });

describe('in lane 5', () => {
  it.each([
    ['G_FDIV %a, %b', 0x3f800000, 0x40400000, 0x3eaaaaab],
    ['G_FSQRT %a', 0x40000000, 0, 0x3fb504f3],
    ['G_FLDEXP %a, %b', 0x3fc00000, -2, 0x3ec00000],
    ['G_INTRINSIC_ROUND %a', 0xc0200000, 0, 0xc0400000],
    ['G_AMDGPU_CVT_F32_UBYTE1 %a', 0x01020304, 0, 0x40400000],
    [intrinsic('mul.i24', '%a', '%b'), 0x7ffffffe, 3, 0xfffffffa],
    [intrinsic('sffbh', '%a'), 0xfffffff0, 0, 28],
    [intrinsic('mbcnt.lo', '%a', '%b'), 0b1101101, 10, 13],
    ['G_INTRINSIC_CONVERGENT intrinsic(@llvm.amdgcn.ds.bpermute), %a, %b', 36, 'lane', 9],
  ])('%s', (text, v0, v1, expected) => {
    const { runs, result } = compiled(`%c:_(s32) = ${text}`, '$vgpr0 = COPY %c');
    expect(result.stages.at(-1)).toMatchObject({ id: 'expand', outcome: { kind: 'done' } });
    for (const { id } of result.stages) {
      const { after } = runs.playback(id, { inputs: { seed: 0, registers: { v0, v1 } } });
      const last = after.steps.flatMap(({ written }) => written).findLast(({ name }) => name === 'v0');
      expect(Number(last.dwords[0][5]), id).toBe(expected);
    }
  });
});

it('a sign may come from a float of another size', () => {
  const { runs } = compiled('%sign:_(s16) = G_TRUNC %b', '%c:_(s32) = G_FCOPYSIGN %a, %sign', '$vgpr0 = COPY %c');
  expect(runs.verdict('legalize').kind).toBe('same');
});

it('a division that may be approximate is not judged', () => {
  const { runs } = compiled('%c:_(s32) = afn G_FDIV %a, %b', '$vgpr0 = COPY %c');
  expect(runs.verdict('legalize')).toMatchObject({
    kind: 'not modelled',
    reason: expect.stringContaining('approximate'),
  });
});
