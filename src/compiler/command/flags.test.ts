import { describe, expect, it } from 'vitest';
import { parseFlags } from './flags.ts';
import { llc } from './llc.ts';

describe('flags', () => {
  it.each([
    [['-O0'], 0],
    [['-O=1'], 1],
    [['-O0', '--O3'], 3],
  ])('reads the level of %s', (args, optimizationLevel) => {
    expect(parseFlags(args)).toEqual({ optimizationLevel, unknown: [] });
  });

  it.each(['-regbankselect-fast', '-disable-gisel-legality-check', '-amdgpu-enable-vopd=0', '-debug-only=legalizer'])(
    'accepts %s',
    (flag) => expect(parseFlags([flag])).toEqual({ unknown: [] }),
  );

  it.each([
    '-regbankselect-greedy',
    '-amdgpu-vgpr-index-mode',
    '-debugify-and-strip-all-safe',
    '-print-pipeline-passes',
  ])("does not accept %s, which can change llc's answer", (flag) => expect(parseFlags([flag]).unknown).toEqual([flag]));

  it.each(['-O0', '-O1'])('declines LLVM IR at %s', (level) => {
    const { status, stderr } = llc([level, '-stop-after=irtranslator'], 'define amdgpu_ps void @f() {\n  ret void\n}');
    expect(status).toBe(2);
    expect(stderr).toContain(`LLVM IR at ${level}`);
  });
});
