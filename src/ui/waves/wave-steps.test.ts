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
  expect(needing(65)).toContain('A wave can have 64 VGPRs, and this code needs 65');
});

it.each([
  [['vgpr'], { vgpr: 1 }, 'Limited by VGPRs: 1 VGPR fewer would gain a wave.'],
  [['vgpr', 'sgpr'], { vgpr: 2, sgpr: 6 }, 'Limited by VGPRs and SGPRs: 2 VGPRs and 6 SGPRs fewer would gain a wave.'],
  [['vgpr', 'lds'], undefined, 'Limited by VGPRs and LDS: fewer registers would gain nothing.'],
])('names the limits %j, and what would gain a wave', (limits, toGain, sentence) => {
  expect(describeLimit({ limits, toGain })).toBe(sentence);
});
