import { describe, expect, it } from 'vitest';
import { llc } from '../../index.ts';

function select(lines: string[], { cpu = 'gfx900', header = '', module = '' } = {}) {
  const body = lines.map((line) => `    ${line}\n`).join('');
  const source = `${module}---\nname: f\nlegalized: true\nregBankSelected: true\n${header}body: |\n  bb.0:\n${body}...\n`;
  return llc(['-mtriple=amdgcn', `-mcpu=${cpu}`, '-run-pass=instruction-select', '-o', '-'], source);
}

const KERNEL = 'machineFunctionInfo:\n  isEntryFunction: true\n';

describe('instruction selection', () => {
  it('points debug values of a dead copy or truncation at its source', () => {
    const module = [
      '--- |',
      'define void @f() !dbg !2 { ret void }',
      '!llvm.dbg.cu = !{!0}',
      '!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)',
      '!1 = !DIFile(filename: "f.c", directory: "")',
      '!2 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)',
      '!3 = !DILocalVariable(name: "x", scope: !2)',
      '!4 = !DILocation(line: 1, scope: !2)\n...\n',
    ].join('\n  ');
    const { stdout } = select(
      [
        '%0:sgpr(s32) = COPY $sgpr0',
        '%1:vgpr(s32) = COPY %0',
        'DBG_VALUE %1, $noreg, !3, !DIExpression(), debug-location !4',
        '%2:sgpr(s16) = G_TRUNC %0',
        'DBG_VALUE %2, $noreg, !3, !DIExpression(DW_OP_LLVM_fragment, 0, 16), debug-location !4',
        'S_ENDPGM 0, implicit %0',
      ],
      { module },
    );
    expect(stdout).toContain('DBG_VALUE %0, $noreg, !3, !DIExpression(),');
    expect(stdout).toContain(
      'DBG_VALUE %0, $noreg, !3, !DIExpression(DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_LLVM_convert, 16, DW_ATE_unsigned, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16)',
    );
  });

  it('declines image coordinates in one vector on gfx12, which llc makes no valid code of', () => {
    const lines = [
      '%0:sgpr(<8 x s32>) = COPY $sgpr4_sgpr5_sgpr6_sgpr7_sgpr8_sgpr9_sgpr10_sgpr11',
      '%1:vgpr(<2 x s32>) = COPY $vgpr0_vgpr1',
      '%2:vgpr(s32) = G_AMDGPU_INTRIN_IMAGE_LOAD intrinsic(@llvm.amdgcn.image.load.2d), 1, %1, $noreg, %0, 0, 0, 0 :: (load (s32), addrspace 8)',
      'S_ENDPGM 0, implicit %2',
    ];
    expect(['gfx1100', 'gfx1200'].map((cpu) => select(lines, { cpu }).status)).toEqual([0, 2]);
  });

  it.each([
    ['tonga', '$sgpr88_sgpr89_sgpr90_sgpr91'],
    ['gfx900', '$sgpr96_sgpr97_sgpr98_sgpr99'],
    ['gfx1030', '$sgpr100_sgpr101_sgpr102_sgpr103'],
  ])("records a kernel's stack registers on %s, so that llc can carry on", (cpu, descriptor) => {
    const { stdout } = select(['S_ENDPGM 0'], { cpu, header: KERNEL });
    expect(stdout).toContain(`scratchRSrcReg: '${descriptor}'`);
    expect(stdout).toContain("stackPtrOffsetReg: '$sgpr32'");
  });

  it.each([
    ['ds.ordered.add', '%1:vgpr(s32) = G_INTRINSIC_W_SIDE_EFFECTS', '%gds(p2), %0(s32)', '0 of its 6'],
    ['ds.ordered.swap', '%1:vgpr(s32) = G_INTRINSIC_W_SIDE_EFFECTS', '%gds(p2), %0(s32), 0, 0, 0', '3 of its 6'],
    ['icmp', '%1:sgpr(s64) = G_INTRINSIC_CONVERGENT', '%0(s32), %0(s32)', '0 of its 1'],
    ['exp', 'G_INTRINSIC_W_SIDE_EFFECTS', '1, 15, %0(s32), %0(s32), %0(s32), %0(s32), 0', '3 of its 4'],
  ])('declines %s without all its immediate arguments', (name, start, rest, count) => {
    const { status, stderr } = select([
      '%0:vgpr(s32) = COPY $vgpr0',
      '%gds:sgpr(p2) = COPY $sgpr0',
      `${start} intrinsic(@llvm.amdgcn.${name}), ${rest}`,
      start.startsWith('%1') ? 'S_ENDPGM 0, implicit %1' : 'S_ENDPGM 0',
    ]);
    expect(status).toBe(2);
    expect(stderr).toContain(`llvm.amdgcn.${name} with only ${count} immediate arguments`);
  });

  it.each([
    ['a kill flag on a value that is read twice', ['%0:vgpr(s32) = COPY $vgpr0', '%1:vgpr(s32) = G_ADD %0, killed %0']],
    [
      'a kill flag that is folded away',
      ['%0:vgpr(s32) = COPY $vgpr0', '%2:vgpr(s32) = G_FNEG killed %0', '%1:vgpr(s32) = G_FMUL %2, %2'],
    ],
  ])('declines %s rather than guess', (_, lines) => {
    const { status, stderr } = select([...lines, 'S_ENDPGM 0, implicit %1']);
    expect(status).toBe(2);
    expect(stderr).toContain('not modelled');
  });
});
