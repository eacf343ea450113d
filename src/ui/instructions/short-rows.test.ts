import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { buildScene } from '../../worker/build-scene.ts';
import { displayText } from '../mir-text/tokens.ts';
import { matches, patternOf } from './matches.ts';
import { countLines, linesOf } from './row-lines.ts';
import { markWidth, shortRow } from './short-rows.ts';

describe('a row on one line', () => {
  it.each([
    ['%2:_(s32) = G_ADD %0, %1', '%2:_(s32) = G_ADD %0, %1', undefined],
    ['%2:_(s32) = G_ADD %0, %1, debug-location !7', '%2:_(s32) = G_ADD %0, %1', undefined],
    ['%1:vgpr_32 = V_MOV_B32_e32 0, implicit $exec', '%1:vgpr_32 = V_MOV_B32_e32 0', '+1'],
    ['S_CBRANCH_SCC1 %bb.2, implicit killed $scc', 'S_CBRANCH_SCC1 %bb.2', '+1'],
    ['SI_RETURN implicit $vgpr0, implicit $vgpr1', 'SI_RETURN implicit $vgpr0, implicit $vgpr1', undefined],
    ['S_NOP implicit-def $scc, implicit $exec', 'S_NOP', '+2'],
    ['G_STORE %0(s32), %1(p1) :: (store (s32), addrspace 1)', 'G_STORE %0(s32), %1(p1)', 'mem'],
    ['DS_WRITE_B32 %0, %1, 0, 0, implicit $m0, implicit $exec :: (store (s32))', 'DS_WRITE_B32 %0, %1, 0, 0', '+2 mem'],
    ['v_dual_mov_b32 v0, 1 :: v_dual_mov_b32 v1, 2', 'v_dual_mov_b32 v0, 1 :: v_dual_mov_b32 v1, 2', undefined],
    ['%implicit = add i32 %a, 1, !dbg !4', '%implicit = add i32 %a, 1', undefined],
    ['%44:vgpr(p1) = nuw nusw inbounds G_PTR_ADD %62, %24(s64)', '%44:vgpr(p1) = … G_PTR_ADD %62, %24', '…'],
    ['%5:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.workitem.id.x)', '%5:_(s32) = G_INTRINSIC workitem.id.x', '…'],
    [
      '%7:vgpr_32, %8:sreg_64_xexec = V_ADD_CO_U32_e64 %3, %4, 0, implicit $exec',
      '%7:vgpr_32, %8:… = V_ADD_CO_U32_e64 %3, %4, 0',
      '…',
    ],
    [
      `${[0, 1, 2, 3, 4, 5, 6, 7].map((n) => `%${n}:_(s32)`).join(', ')} = G_UNMERGE_VALUES %9(<8 x s32>)`,
      '%0:…, … = G_UNMERGE_VALUES %9',
      '…',
    ],
  ])('%s', (exact, text, mark) => expect(shortRow(exact, 48)).toEqual({ text, mark }));

  const texts = ['kernel-blend', 'waterfall'].flatMap((id) =>
    ['banks', 'allocate'].flatMap((stage) => {
      const { panes } = buildScene({ source: EXAMPLES.find((each) => each.id === id).source, stage }).picture;
      return Object.values(panes).flatMap(({ listing }) => listing.rows.map(({ text }) => text));
    }),
  );
  const registersIn = (text) => text.match(/[%$]\w+/g) ?? [];

  it.each([32, 45, 60])(
    'fits in %i characters, says so when it leaves operands out, and splits no register',
    (room) => {
      expect(texts.length).toBeGreaterThan(100);
      for (const exact of texts) {
        const { text, mark } = shortRow(exact, room);
        expect(displayText(text, false).length + markWidth(mark), exact).toBeLessThanOrEqual(room);
        expect(registersIn(exact), text).toEqual(expect.arrayContaining(registersIn(text)));
        if (!mark) expect(text).toBe(displayText(exact, true).replaceAll('renamable ', ''));
      }
    },
  );

  it.each(['wrapped', 'open', 'exact'])('is as high as it is drawn when %s', (form) => {
    for (const text of texts) expect(linesOf(text, form, 24).lines).toHaveLength(countLines(text, form, 24));
  });
});

describe('find', () => {
  it.each([
    ['v_mov', '$vgpr0 = V_MOV_B32_e32 0', true],
    ['%1', '%12:_(s32) = COPY %10', false],
    ['%1', '%12:_(s32) = COPY %1(s32)', true],
    ['v1', '$vgpr1 = COPY $vgpr12', true],
    ['v1', '$vgpr10 = COPY $vgpr12', false],
    ['s[4:5]', '%0 = COPY $sgpr4_sgpr5', true],
    ['(load', '%0 = G_LOAD %1 :: (load (s32))', true],
  ])('looks for %s in %s', (query, text, isFound) => expect(matches(text, patternOf(query))).toBe(isFound));
});
