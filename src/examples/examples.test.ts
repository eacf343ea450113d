// Each example shows what its title, its summary and its comment say, on the stage that it opens with.
import { expect, it } from 'vitest';
import { compile } from '../compiler/index.ts';
import { EXAMPLES } from './index.ts';

function open(source, { stage, edit = ['', ''], ...request } = {}) {
  const compilation = compile({ source: source.replace(...edit), ...request });
  const view = compilation.view(stage ?? compilation.result.suggestedStage);
  const text = view.after.rows.map((row) => row.text).join('\n');
  return { ...view, text, stages: compilation.result.stages, count: (word) => text.split(word).length - 1 };
}

const loopsByLane = ({ blocks }) =>
  blocks.some(
    ({ number, successors, hasDivergentBranch }) => hasDivergentBranch && successors.some((to) => to <= number),
  );
const movesOf = ({ moves }) => moves.map(({ to }) => `${to.file[0]}${to.first}×${to.count}`).join(' ');

const CLAIMS = {
  'A table lookup, through every stage': (show) => {
    expect(show().stages.map(({ id }) => id)).toEqual(['input', 'legalize', 'banks', 'select', 'allocate', 'expand']);
    expect(show().text).toMatch(/S_LOAD_DWORDX4.*S_CSELECT.*V_FMA/s);
    expect(show({ stage: 'expand' }).text).toMatch(/[SV]_MOV_B32/);
    expect(show({ stage: 'expand' }).text).not.toMatch(/COPY|%\d/);
  },
  '64-bit and 8-bit adds': (show) => expect(show().text).toMatch(/G_UADDO.*G_UADDE.*\(s16\) = G_ADD/s),
  'Integer division': (show) => expect(['G_UDIV', 'G_AMDGPU_RCP', 'intpred(uge)'].map(show().count)).toEqual([0, 1, 2]),
  'Packed and unpacked texels': (show) => {
    expect(show().text).toContain('(<4 x s32>) = G_AMDGPU_INTRIN_IMAGE_LOAD_D16');
    expect(show({ runLine: 1 }).text).toContain('(<4 x s16>) = G_AMDGPU_INTRIN_IMAGE_LOAD_D16');
  },
  'A texel with its status word': (show) =>
    expect(show().text).toMatch(/\(<2 x s32>\) = G_AMDGPU_INTRIN_IMAGE_LOAD_D16 \S+ 5,.*\(s16\) = G_IMPLICIT_DEF/s),
  'FMA with repair copies': (show) => {
    expect(show().text).toMatch(/vgpr\(s32\) = COPY %a.*vgpr\(s32\) = COPY %b.*vgpr\(s32\) = G_FMA/s);
    expect(show({ edit: ['COPY $vgpr2', 'COPY $sgpr2'], cpu: 'gfx1200' }).text).toContain('sgpr(s32) = G_FMA');
  },
  'Uniform, then divergent': (show) => {
    expect(show().text).toMatch(/sgpr\(s32\) = G_MUL.*vgpr\(s32\) = G_ADD/s);
    expect(show().count('vgpr(s32) = G_AND')).toBe(2);
  },
  'A waterfall loop': (show) => {
    expect([show().before, show().after].map(loopsByLane)).toEqual([false, true]);
    expect(show().text).toMatch(/READFIRSTLANE.*S_AND_SAVEEXEC.*IMAGE_LOAD.*SI_WATERFALL_LOOP/s);
  },
  'A boolean across a divergent branch': (show) => {
    expect(show().after.blocks[0].hasDivergentBranch).toBe(true);
    expect(show({ stage: 'lanemasks' }).text).toMatch(/S_AND_B32 \$exec_lo.*S_OR_B32.*= PHI/s);
    expect(show().stages.flatMap(({ passes }) => passes)).toContain('amdgpu-regbanklegalize');
  },
  'Offsets across generations': (show) => {
    const forms = [0, 1, 2].map((runLine) => /S_LOAD_DWORDX4_(\w+)/.exec(show({ runLine }).text)[1]);
    expect(forms).toEqual(['SGPR', 'IMM_ci', 'IMM']);
    expect(show().text).toMatch(/S_ADD_U32.*S_ADDC_U32/s);
  },
  'Why is my load not scalar?': (show) => expect(show().text).toMatch(/%named:sgpr.*COPY %base.*%unnamed:vgpr/s),
  'A load that LLVM cannot select': (show) => {
    expect(show().stage.outcome).toMatchObject({ kind: 'rejected', text: expect.stringContaining('G_LOAD') });
    expect(show({ edit: [/\(s128\)/g, '(<4 x s32>)'] }).text).toContain('S_LOAD_DWORDX4');
  },
  'Insert into a VGPR tuple': (show) => {
    expect(show().text).toContain('V_INDIRECT_REG_WRITE_GPR_IDX');
    expect(show({ runLine: 1 }).text).toMatch(/\$m0 = COPY %index.*V_INDIRECT_REG_WRITE_MOVREL/s);
  },
  'Insert at index + 2': (show) => {
    expect(show().text).toMatch(/\$m0 = COPY %i\n.*S_INDIRECT_REG_WRITE/);
    expect([show(), show({ edit: ['i32 2', 'i32 4'] })].map(({ count }) => count('S_ADD'))).toEqual([0, 1]);
  },
  'Folds across instructions': (show) =>
    expect(show().text).toMatch(/V_LSHL_ADD_U32.*V_MUL_F32_e64 3, %float.*GLOBAL_STORE_DWORD %out, %product, 256/s),
  'Overlapping VGPR tuples': (show) => expect(show().copies.map(movesOf)).toEqual(['v5×1 v4×1 v3×1 v2×1']),
  'SGPR pairs, then SGPRs to VGPRs': (show) =>
    expect(show().copies.map(movesOf)).toEqual(['s0×2 s2×2 s4×1', 'v3×1 v2×1 v1×1']),
  'Blend two images': (show) => {
    expect(show().text).toMatch(/S_LOAD_DWORD.*vreg_128 = GLOBAL_LOAD_DWORDX4.*GLOBAL_STORE_DWORDX4/s);
    expect(show().count('GLOBAL_LOAD_DWORDX4')).toBe(2);
  },
  'Collatz steps': (show) => {
    expect(loopsByLane(show().after)).toBe(true);
    expect(show({ stage: 'allocate' }).text).toContain('S_CBRANCH_EXECNZ');
  },
  '4x4 matrix product': (show) => {
    expect(show().after.peak.vgpr.count).toBeGreaterThanOrEqual(32);
    expect(show().after.waves.waves).toBeLessThan(10);
  },
};

it('every example has its claims', () => {
  expect(Object.keys(CLAIMS)).toEqual(EXAMPLES.map(({ title }) => title));
});

it.each(EXAMPLES)('$title shows what it says', ({ title, source }) => {
  expect(open(source).stage.stepCount > 0 || open(source).stage.outcome.kind === 'rejected').toBe(true);
  CLAIMS[title]((request) => open(source, request));
});
