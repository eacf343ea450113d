import { describe, expect, it } from 'vitest';
import { GPUS } from './gpus.ts';
import { isInlineConstant } from './inline-constants.ts';
import { createSubtarget, UnknownTarget } from './subtarget.ts';

describe('createSubtarget', () => {
  it('knows a GPU by either name', () => {
    expect(createSubtarget({ cpu: 'tahiti' })).toMatchObject({ gpu: 'gfx600', name: 'tahiti', generation: 6 });
  });

  it.each(GPUS)('gives $name its generation and default wave size', ({ name, generation }) => {
    expect(createSubtarget({ cpu: name })).toMatchObject({ generation, waveSize: generation < 10 ? 64 : 32 });
  });

  it('picks the default GPU by operating system', () => {
    expect(createSubtarget()).toMatchObject({ generation: 6, waveSize: 64 });
    const hsa = createSubtarget({ triple: 'amdgcn-amd-amdhsa' });
    expect([hsa.generation, hsa.has('flat-for-global'), hsa.has('unaligned-access-mode')]).toEqual([7, true, true]);
  });

  it('uses flat addressing for global memory where buffers have no 64-bit address', () => {
    const usesFlat = (cpu, features) => createSubtarget({ cpu, features }).has('flat-for-global');
    expect([usesFlat('hawaii', ''), usesFlat('fiji', ''), usesFlat('fiji', '-flat-for-global')]).toEqual([
      false,
      true,
      false,
    ]);
  });

  it('applies -mattr with what each feature implies, and lists unknown names', () => {
    const target = createSubtarget({ cpu: 'gfx1100', features: '+wavefrontsize64,-real-true16,+warp' });
    expect(target).toMatchObject({ waveSize: 64, usesRealTrue16: false, generation: 11, unknownFeatures: ['warp'] });
    expect(target.laneMaskClass.name).toBe('sreg_64_xexec');
    expect(createSubtarget({ cpu: 'tahiti', features: '+gfx9' }).has('vop3p')).toBe(true);
  });

  it('suggests the nearest GPU for a misspelt one', () => {
    expect(() => createSubtarget({ cpu: 'tahity' })).toThrow("Did you mean 'tahiti'?");
    expect(() => createSubtarget({ triple: 'x86_64-linux' })).toThrow(UnknownTarget);
  });
});

describe('isInlineConstant', () => {
  it.each([
    [64n, 32, 'tahiti', true],
    [65n, 32, 'tahiti', false],
    [0xfffffff0n, 32, 'tahiti', true],
    [0xfffffff0n, 64, 'tahiti', false],
    [0x3f800000n, 32, 'tahiti', true],
    [0x3e22f983n, 32, 'tahiti', false],
    [0x3e22f983n, 32, 'fiji', true],
    [0xc010000000000000n, 64, 'fiji', true],
    [0x3c00n, 16, 'fiji', true],
  ])('%s in %i bits on %s: %s', (value, bits, cpu, expected) => {
    expect(isInlineConstant(value, bits, createSubtarget({ cpu }))).toBe(expected);
  });
});
