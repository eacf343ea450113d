import { describe, expect, it } from 'vitest';
import { parseFlags } from './flags.ts';

describe('flags', () => {
  it.each([
    [['-O0'], 0],
    [['-O=1'], 1],
    [['-O0', '--O3'], 3],
  ])('reads the level of %s', (args, optimizationLevel) => {
    expect(parseFlags(args)).toEqual({ optimizationLevel, unknown: [] });
  });

  it.each(['-disable-gisel-legality-check', '-amdgpu-enable-vopd=0', '-debug-only=legalizer'])('accepts %s', (flag) =>
    expect(parseFlags([flag])).toEqual({ unknown: [] }),
  );

  it.each(['-amdgpu-vgpr-index-mode', '-debugify-and-strip-all-safe', '-print-pipeline-passes'])(
    "does not accept %s, which can change llc's answer",
    (flag) => expect(parseFlags([flag]).unknown).toEqual([flag]),
  );

  it.each([
    ['-regbankselect-greedy', { selectsBanksGreedily: true }],
    ['-regbankselect-fast', { selectsBanksGreedily: false }],
    ['-new-reg-bank-select', { usesNewBankSelect: true }],
    ['-new-reg-bank-select=1', { usesNewBankSelect: true }],
    ['-new-reg-bank-select=0', { usesNewBankSelect: false }],
    ['-amdgpu-global-isel-new-legality', { usesNewLegality: true }],
    ['--amdhsa-code-object-version=4', { codeObjectVersion: 4 }],
    ['-denormal-fp-math=preserve-sign', { denormalMode: 'preserve-sign' }],
    ['-denormal-fp-math-f32=ieee', { denormalModeF32: 'ieee' }],
  ])('reads %s', (flag, meaning) => expect(parseFlags([flag])).toEqual({ ...meaning, unknown: [] }));

  it.each(['-new-reg-bank-select=2', '-denormal-fp-math=flush', '-amdhsa-code-object-version=five'])(
    'refuses %s',
    (flag) => expect(() => parseFlags([flag])).toThrow(flag.split('=')[0]),
  );
});
