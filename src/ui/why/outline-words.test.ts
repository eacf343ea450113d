import { expect, it } from 'vitest';
import { compile } from '../../compiler/index.ts';
import { outlineSentence } from './outline-words.ts';

const WATERFALL = `name: f
legalized: true
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7, $vgpr8
    %all:_(<8 x s32>) = COPY $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7
    %x:_(s32) = COPY $vgpr8
    %texel:_(s32) = G_AMDGPU_INTRIN_IMAGE_LOAD intrinsic(@llvm.amdgcn.image.load.1d), 1, %x, %all, 0, 0, 0 :: (load (s32), addrspace 8)
    S_ENDPGM 0, implicit %texel
`;

it('a rewrite names the blocks that it adds, which are those that the listing gains', () => {
  const compilation = compile({ source: WATERFALL });
  const { steps, before, after } = compilation.view('banks');
  const { outline } = compilation.explain('banks', steps.at(-1).step);
  const added = outline.filter(({ kind }) => kind === 'added block').map(({ subject }) => subject);
  expect(added.toSorted()).toEqual(
    after.blocks
      .slice(before.blocks.length)
      .map(({ number }) => `%bb.${number}`)
      .sort(),
  );
  expect(outlineSentence('It', outline)).toMatch(
    /^It adds %bb\.1, .* and %bb\.\d; it splits %bb\.0; it changes the successors of /,
  );
  expect(compilation.explain('banks', steps[0].step).outline).toEqual([]);
});

it('a stage names the live-ins that it changes, and only those', () => {
  const source = `name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
  bb.1:
    S_NOP 0, implicit %0
  bb.2:
    S_ENDPGM 0
`;
  const { outline } = compile({ source }).view('allocate');
  expect(outlineSentence('Allocate', outline)).toBe('Allocate changes the live-ins of %bb.1.');
});

it('a long list is cut short', () => {
  const changes = Array.from({ length: 9 }, (_, number) => ({ kind: 'removed block', subject: `%bb.${number}` }));
  expect(outlineSentence('It', changes)).toBe('It removes %bb.0, %bb.1, %bb.2, %bb.3, %bb.4, %bb.5 and 3 more.');
  expect(outlineSentence('It', [])).toBeUndefined();
});
