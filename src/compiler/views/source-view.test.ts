import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile, report } from '../index.ts';

const assembly = readFileSync(new URL('../syntax/assembly/samples/smooth.s', import.meta.url), 'utf8');

function listingOf(source, stage) {
  const compilation = compile({ source });
  return compilation.view(stage ?? compilation.result.stages[0].id).after;
}

function lineOf({ rows, source }, text) {
  const line = source.lines[source.ofRows[rows.findIndex((row) => row.text.includes(text))]];
  return line && `${line.file}:${line.line}`;
}

const sharesOf = ({ source }) =>
  source.peak.vgpr.map(({ registers, line, variable }) => [registers, line?.line, variable]);

test('assembly has the lines of its .loc directives, and none for line 0', () => {
  const listing = listingOf(assembly);
  expect(['v_fmamk', 'v_cmp_gt', 'v_fmac'].map((text) => lineOf(listing, text))).toEqual([
    'smooth.cl:3',
    'smooth.cl:13',
    undefined,
  ]);
});

test('a peak is grouped by line and variable, and the groups add up to it', () => {
  const listing = listingOf(assembly);
  expect(sharesOf(listing)).toEqual([
    [4, 8, 'near'],
    [4, 9, 'far'],
    [1, 15, 'item'],
  ]);
  for (const [pool, groups] of Object.entries(listing.source.peak))
    expect(groups.reduce((sum, { registers }) => sum + registers, 0)).toBe(listing.peak[pool].count);
  expect(report({ source: assembly }).functions[0].peakLines.vgprs[0]).toEqual({
    file: 'smooth.cl',
    line: 8,
    variable: 'near',
    registers: 4,
  });
});

test('a register that is live from an earlier block goes with the line that wrote it', () => {
  const source = `.file 1 "/work" "k.hip"\nf:\n.loc 1 4 0\nds_read_b64 v[2:3], v0\n.LBB0_1:\n.loc 1 7 0\nds_read_b128 v[4:7], v2
    ds_write_b128 v3, v[4:7]\ns_cbranch_scc1 .LBB0_1\ns_endpgm`;
  expect(sharesOf(listingOf(source))).toEqual([
    [4, 7, undefined],
    [2, 4, undefined],
  ]);
  expect(lineOf(listingOf(source), 'ds_read')).toBe('/work/k.hip:4');
});

const dump = (pass) => `# *** IR Dump After ${pass} (${pass}) ***:
# Machine code for function k: IsSSA, TracksLiveness

bb.0:
  liveins: $vgpr0
  %0:vgpr_32 = COPY $vgpr0
  %1:vreg_64 = DS_READ_B64_gfx9 %0:vgpr_32, 0, 0, implicit $exec, debug-location !8; lib.h:40:3 @[ k.hip:5:9 ]
  DBG_VALUE %1:vreg_64, $noreg, !"pair", !DIExpression(), debug-location !9; k.hip:0 line no:5
  DS_WRITE_B64_gfx9 %0:vgpr_32, %1:vreg_64, 0, 0, implicit $exec, debug-location !10; k.hip:6:2
  S_ENDPGM 0

# End machine code for function k.
`;

test("a log has the lines of its comments, in the user's own file, and its variables", () => {
  const listing = listingOf(dump('one') + dump('two'));
  expect(lineOf(listing, 'DS_READ')).toBe('k.hip:5');
  expect(sharesOf(listing).toSorted()).toEqual([
    [1, 5, undefined],
    [2, 5, 'pair'],
  ]);
});

test('a lone dump keeps its lines through our own passes', () => {
  expect(lineOf(listingOf(dump('one'), 'allocate'), 'DS_WRITE')).toBe('k.hip:6');
});

test('code with no debug information has no source', () => {
  expect(listingOf('v_mov_b32 v0, 0').source).toBeUndefined();
  expect(listingOf('%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec ; see a.c:3').source).toBeUndefined();
});

const METADATA = `!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "gr\\C3\\BCn.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = distinct !DISubprogram(name: "g", file: !7, line: 30, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DIFile(filename: "/include/g.h", directory: "/src")
!8 = !DILocation(line: 31, scope: !6, inlinedAt: !9)
!9 = distinct !DILocation(line: 4, scope: !3)
!10 = !DILocalVariable(name: "wide", scope: !3, file: !1, line: 2)`;

test('MIR has the lines and variables of its metadata, through our own passes too', () => {
  const source = `--- |\n${`define void @f() !dbg !3 {\n  ret void\n}\n${METADATA}`.replace(/^/gm, '  ')}
...
---
name: f
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s64) = G_SEXT %0, debug-location !5
    DBG_VALUE %1, $noreg, !10, !DIExpression(), debug-location !5
    %2:_(s64) = G_XOR %1, %1, debug-location !8
    $vgpr0_vgpr1 = COPY %2, debug-location !DILocation(line: 6, scope: !3)
`;
  const input = listingOf(source);
  expect(['G_SEXT', 'G_XOR', '= COPY %2'].map((text) => lineOf(input, text))).toEqual([
    '/src/grün.c:2',
    '/src/grün.c:4',
    '/src/grün.c:6',
  ]);
  expect(input.source.peak.none).toMatchObject([{ registers: 2, variable: 'wide', line: { line: 2 } }]);
  expect(lineOf(listingOf(source.replace(/.*DBG_VALUE.*\n/, ''), 'select'), 'V_XOR')).toBe('/src/grün.c:4');
});

test('LLVM IR hands its lines to the code that is made of it', () => {
  const source = `define i32 @f(i32 %x) !dbg !3 {\n  %y = mul i32 %x, %x, !dbg !5\n  ret i32 %y, !dbg !8\n}\n${METADATA}`;
  expect(lineOf(listingOf(source, 'select'), 'V_MUL')).toBe('/src/grün.c:2');
});

test('a path in assembly is taken from where the compiler ran, as one in MIR is', () => {
  const source = `.file 0 "/work" "/work/src/k.hip"\n.file 1 "src" "k.hip"\nf:\n.loc 1 4 0\nv_mov_b32 v1, v0\n.loc 0 5 0\ns_endpgm\n`;
  expect(listingOf(source).source.lines.map(({ file }) => file)).toEqual(['/work/src/k.hip', '/work/src/k.hip']);
});
