import { expect, it } from 'vitest';
import { compile } from '../compiler/index.ts';
import { failsOnDebugValue, withoutDebugValues } from './debug-values.ts';

const MIR = `%0:_(s32) = COPY $vgpr0
DBG_VALUE %0(s32), $noreg, !3, !DIExpression(), debug-location !4
%1:_(s32) = G_ADD %0, %0
S_ENDPGM 0, implicit %1
`;
const IR = `; RUN: llc -global-isel -mtriple=amdgcn -mcpu=gfx900 -start-before=irtranslator -stop-after=instruction-select %s
define amdgpu_ps float @f(float %x) !dbg !2 {
    #dbg_value(float %x, !3, !DIExpression(), !4)
  ret float %x, !dbg !4
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: ".")
!2 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocalVariable(name: "x", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
!5 = !{i32 2, !"Debug Info Version", i32 3}
`;

const stagesOf = (source) => compile({ source }).result.stages;

it.each([MIR, MIR.replaceAll('\n', '\r\n'), IR])(
  'code that fails on a debug value is selected without it',
  (source) => {
    expect(stagesOf(source).filter(({ outcome }) => failsOnDebugValue(outcome))).toMatchObject([{ id: 'banks' }]);
    const rest = withoutDebugValues(source);
    expect(rest.split('\n')).toEqual(source.split('\n').filter((line) => !/dbg_value/i.test(line)));
    expect(stagesOf(rest).find(({ id }) => id === 'select').outcome.kind).toBe('done');
  },
);
