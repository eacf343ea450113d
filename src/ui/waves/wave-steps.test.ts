import { expect, it } from 'vitest';
import { describeLimit, overflowOf, stepCorners, wavesWith } from './wave-steps.ts';

const curve = [
  { waves: 3, registers: 24 },
  { waves: 2, registers: 64 },
  { waves: 1, registers: 64 },
];

it('draws a step for each number of waves that some count of registers gives', () => {
  expect(stepCorners(curve)).toEqual([
    [0, 3],
    [24, 3],
    [24, 2],
    [64, 2],
  ]);
});

it('reads the curve', () => {
  expect([24, 25, 65].map((registers) => wavesWith(curve, registers))).toEqual([3, 2, 0]);
});

it('says when not even one wave fits', () => {
  const needing = (vgpr) => overflowOf({ counts: { vgpr, sgpr: 8 }, curves: { vgpr: curve, sgpr: curve } });
  expect(needing(64)).toBeUndefined();
  expect(needing(65)).toContain('A wave can have 64 VGPRs, and this needs 65');
});

it('says what would gain a wave', () => {
  expect(describeLimit({ waves: 6, maxWaves: 10, limitedBy: 'vgpr', toGain: 1 })).toBe(
    'Limited by VGPRs: 1 VGPR fewer would gain a wave.',
  );
});
