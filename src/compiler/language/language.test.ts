import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { compile } from '../index.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { completionAt } from './completion.ts';
import { describeOpcode, hoverAt } from './hover.ts';
import { blocksIn, functionsIn, referencesAt, renameAt } from './symbols.ts';

/** `‸` marks the place. */
function hover(marked, cpu = 'gfx900', hasShortNames = false) {
  const { notes = [] } =
    hoverAt(marked.replace('‸', ''), marked.indexOf('‸'), createSubtarget({ cpu }), hasShortNames) ?? {};
  return notes.map(({ title, text }) => `${title} — ${text}`).join('\n');
}

describe('a hover', () => {
  it.each([
    ['%2:_(s32) = G_‸SMIN %0, %1', 'smaller of two integers. The integers are signed'],
    ['%2:_(s32) = G_‸SUB %0, %1', /wrapping around\.$/],
    ['%2:_(<4 ‸x s32>) = G_LOAD %0', '128 bits in all'],
    ['%2:_(‸p3) = COPY $vgpr0', 'A pointer of 32 bits. Address space 3 is local'],
    ['%2:‸vcc(s1) = COPY %0', 'lane-mask bank'],
    ['%2:‸vreg_64_align2 = COPY %0', '64 bits in VGPRs. The tuple must start at an even'],
    ['%2 = COPY ‸$sgpr4_sgpr5', 'A tuple of 2 registers, s[4:5]'],
    ['%2 = COPY %0.‸sub2_sub3', 'dwords 2 to 3'],
    ['%2 = REG_SEQUENCE %0, %subreg.‸sub1', 'dword 1'],
    ['%2 = ‸nuw G_ADD %0, %1', 'No unsigned wrap'],
    ['G_STORE %0, %1 :: (store (s32), ‸addrspace 1)', 'global'],
    ['%2:_(s1) = G_FCMP ‸floatpred(uge), %0, %1', 'at least, or if either is a NaN'],
    ['%2 = V_ADD_F32_e64 ‸3, %0, 0, %1, 0, 0', /src0_modifiers.*negate, absolute value/],
    ['%2 = V_MOV_B32_e32 ‸1065353216, implicit $exec', '0x3f800000, or 1 as a float'],
    ['%2 = G_FCONSTANT half ‸0xH3E00', 'The float 1.5'],
    ['%2 = GLOBAL_LOAD_DWORD %0, 16, ‸3, implicit $exec', /cpol.*glc.*slc/],
    ['%3 = S_INDIRECT_REG_WRITE_MOVREL_B32_V4 %0, %1, ‸3, implicit $m0', 'sub0 is dword 0'],
    ['%1:_(s32) = G_AMDGPU_INTRIN_IMAGE_LOAD intrinsic(@llvm.amdgcn.image.load.2d), ‸5, %0', /dmask.*red, blue/],
    ['%2 = ‸V_CMP_NLT_F32_e64 0, %0, 0, %1, 0', 'not less than the second (32-bit float)'],
  ])('explains %s', (line, expected) => {
    expect(hover(line)).toMatch(expected);
  });

  it("decodes by the GPU's rules", () => {
    expect(hover('%1 = S_LOAD_DWORD_IMM %0, ‸255, 0', 'tahiti')).toContain('1020 bytes');
    expect(hover('%1 = S_LOAD_DWORD_IMM %0, 4, ‸16', 'gfx1200')).toContain('scope device');
  });

  it('tells a short register name from a type, and is silent in comments', () => {
    expect(hover('%0:_(s32) = COPY ‸s32', 'gfx900', true)).toContain('Scalar: one value');
    expect(hover('%0:_(‸s32) = COPY s32', 'gfx900', true)).toContain('A scalar of 32 bits');
    expect(hover('; ‸G_ADD')).toBe('');
  });

  it.each(['tahiti', 'gfx900', 'gfx942', 'gfx1200'])('has words for every opcode of the examples on %s', (cpu) => {
    const texts = EXAMPLES.flatMap(({ source }) => {
      const compilation = compile({ source, cpu });
      return compilation.result.stages.flatMap(({ id }) => compilation.view(id).after.rows.map(({ text }) => text));
    });
    const opcodes = new Set(texts.flatMap((text) => /(?<![%@.\w])[A-Z][A-Z0-9_]\w*/.exec(text)?.[0] ?? []));
    expect(opcodes.size).toBeGreaterThan(80);
    expect([...opcodes].filter((opcode) => !describeOpcode(opcode))).toEqual([]);
  });
});

describe('completion', () => {
  const offered = (start, cpu = 'gfx900') =>
    completionAt(start, createSubtarget({ cpu })).suggestions.map(({ text }) => text);

  it.each([
    ['    %1:_(s32) = G_FM', 'G_FMA'],
    ['    g_sto', 'G_STORE'],
    ['    %1:', 'vgpr'],
    ['    %1:vreg_', 'vreg_64'],
    ['    %1:_(', '<4 x s32>'],
    ['    %1:_(s1) = G_ICMP intpred(', 'ult'],
    ['    %1 = COPY $sgpr4', '$sgpr4_sgpr5_sgpr6_sgpr7'],
    ['    S_ENDPGM 0, impl', 'implicit'],
    ['    %1 = G_INTRINSIC intrinsic(@llvm.amdgcn.rc', '@llvm.amdgcn.rcp'],
  ])('after "%s" offers %s', (start, expected) => {
    expect(offered(start)).toContain(expected);
  });

  it('leaves out what the GPU or the alignment forbids', () => {
    expect(offered('  V_ADD3', 'tahiti')).toEqual([]);
    expect(offered('  COPY $sgpr3')).toEqual(['$sgpr3']);
    expect(offered('  ; G_')).toEqual([]);
  });
});

describe('symbols', () => {
  const lines = `name: first
registers:
  - { id: 0, class: _ }
body: |
  bb.0.entry:
    %0:_(s32) = COPY $vgpr0 ; %1 is next
    %1:_(s32) = G_ADD %0, %0
    %10:_(s32) = G_ADD %1, %1
    G_BR %bb.1
  bb.1:
---
name: second
body: |
  bb.0:
    %1:_(s32) = COPY $vgpr0`.split('\n');
  const places = (occurrences) => occurrences.map(({ span, role }) => `${span.line}:${span.column} ${role}`);

  it('make an outline', () => {
    const functions = functionsIn(lines);
    expect(functions.map(({ name }) => name)).toEqual(['first', 'second']);
    expect(blocksIn(lines, functions[0]).map(({ name }) => name)).toEqual(['bb.0.entry', 'bb.1']);
  });

  it('are found within their function, and not in comments or longer names', () => {
    expect(places(referencesAt(lines, 8, 25))).toEqual(['7:5 definition', '8:24 use', '8:28 use']);
    expect(places(referencesAt(lines, 9, 12))).toEqual(['9:10 use', '10:3 definition']);
  });

  it('are renamed only where the result is still valid', () => {
    expect(renameAt(lines, 7, 5, 'twice').map(({ text }) => text)).toEqual(['%twice', '%twice', '%twice']);
    expect(renameAt(lines, 6, 5, '%7').map(({ text }) => text)).toEqual(['7', '%7', '%7', '%7']);
    expect(renameAt(lines, 7, 5, '10')).toContain('already has');
    expect(renameAt(lines, 6, 5, 'x')).toContain('must be numbers');
    expect(renameAt(lines, 7, 5, 'a b')).toContain('A name is');
  });
});
