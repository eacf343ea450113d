// Where code joins the pipeline, which GPU it is for, and what its blocks are called.
import { describe, expect, test } from 'vitest';
import { compile, llc } from '../index.ts';
import { readSource } from './source.ts';

const dumpOf = (name: string, body: string, properties = 'IsSSA, TracksLiveness') =>
  `# Machine code for function ${name}: ${properties}\n\nbb.0:\n${body}\n\n# End machine code for function ${name}.\n`;

describe('selected code in which a register has a type', () => {
  const ACCUMULATORS = `name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0
    undef %0.sub0:vreg_64 = V_MOV_B32_e32 0, implicit $exec
    %0.sub1:vreg_64 = COPY %0.sub0
    undef %1.sub0:vreg_64 = COPY %0.sub0
    %1.sub1:vreg_64 = COPY $vgpr0
    %2:vgpr_32(s32) = COPY $vgpr0
    S_ENDPGM 0, implicit %0, implicit %1, implicit %2
`;

  test('starts at Allocate, and keeps its tuples apart', () => {
    const { result, runs } = compile({ source: ACCUMULATORS });
    expect(result.stages.map(({ id }) => id)).toEqual(['input', 'allocate', 'expand']);
    expect(runs.verdict('expand')?.kind).toBe('same');
    const ends = /S_ENDPGM.*/.exec(llc([], ACCUMULATORS).stdout)![0].match(/\$vgpr\d+_\w+/g);
    expect(new Set(ends).size).toBe(2);
  });

  test('is generic while one register lacks a class', () => {
    const source = '%0:vgpr_32(s32) = COPY $vgpr0\n%1:_(s32) = COPY %0\nS_ENDPGM 0, implicit %1';
    expect(compile({ source }).result.settings.from).toBe('legalize');
  });
});

test('a copy that si-fix-sgpr-copies has yet to mend is declined, and not called rejected', () => {
  const body = '  liveins: $vgpr0\n  %0:vgpr_32 = COPY $vgpr0\n  %1:sgpr_32 = COPY %0\n  S_ENDPGM 0, implicit %1';
  expect(compile({ source: dumpOf('f', body) }).result.stages.at(-1)!.outcome).toMatchObject({
    kind: 'not modelled',
    message: expect.stringContaining('si-fix-sgpr-copies'),
  });
});

test("a dump's call may pass on the scratch descriptor untouched", () => {
  const call =
    '  $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @g, <regmask $vgpr40>, implicit $sgpr0_sgpr1_sgpr2_sgpr3';
  expect(llc(['-mcpu=gfx900', '-run-pass=none'], dumpOf('f', call)).status).toBe(0);
});

describe("a log's target", () => {
  const LOG = `*** IR Dump After Module Verifier (verify) ***
target triple = "amdgcn-amd-amdhsa"
define void @f() #1 {
  ret void
}
define void @g() #0 {
  ret void
}
attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
attributes #1 = { nounwind "target-cpu"="gfx942" }
${['f', 'g', 'f'].map((name) => dumpOf(name, '  S_ENDPGM 0')).join('\n')}`;

  test("is that of each function's attributes, which beat the flags as they do in llc", () => {
    const { functions, triple } = readSource(LOG, { cpu: 'fiji', unknown: [] });
    expect(triple).toBe('amdgcn-amd-amdhsa');
    expect(functions.map(({ target }) => `${target.name} ${target.waveSize}`)).toEqual([
      'gfx942 64',
      'gfx1100 64',
      'gfx942 64',
    ]);
  });

  test("gives way to the user's pick", () => {
    expect(compile({ source: LOG }).result.settings.cpu).toBe('gfx942');
    expect(compile({ source: LOG, cpu: 'gfx90a' }).result.settings.cpu).toBe('gfx90a');
  });
});

describe('block numbers', () => {
  const SOURCE = `name: f
legalized: true
tracksRegLiveness: true
body: |
  bb.3:
    liveins: $vgpr0, $vgpr1_vgpr2
    %0:_(s32) = COPY $vgpr0
    %1:_(<2 x s32>) = COPY $vgpr1_vgpr2
    G_BR %bb.9
  bb.1:
    S_ENDPGM 0, implicit %2
  bb.9:
    %2:_(s32) = G_INTRINSIC_CONVERGENT intrinsic(@llvm.amdgcn.readfirstlane), %0
    %3:_(<4 x s32>) = G_BUILD_VECTOR %0, %0, %0, %0
    %4:_(s32) = G_AMDGPU_BUFFER_LOAD %3, %0, %0, %2, 0, 0, 0 :: (load (s32), addrspace 8)
    $vgpr0 = COPY %4
    G_BR %bb.1
`;
  const numbersIn = (text: string) => [...text.matchAll(/^ *bb\.(\d+)/gm)].map(([, number]) => Number(number));

  test("are the user's at every stage, and a new block takes none of them", () => {
    const compilation = compile({ source: SOURCE });
    expect(compilation.result.stages.at(-1)).toMatchObject({ id: 'expand', outcome: { kind: 'done' } });
    for (const { id } of compilation.result.stages) {
      const { blocks, rows } = compilation.view(id).after;
      const numbers = blocks.map(({ number }) => number);
      expect(numbers.slice(0, 3)).toEqual([3, 1, 9]);
      expect(numbers.slice(3).every((number) => number > 9)).toBe(true);
      expect(numbersIn(rows.map(({ text }) => text).join('\n'))).toEqual(numbers);
      expect(rows.find(({ text }) => /BR(ANCH)? /.test(text))!.text).toContain('%bb.9');
    }
  });

  test("are the user's in the text that My version starts from", () => {
    expect(numbersIn(compile({ source: SOURCE }).runs.startingPoint('input'))).toEqual([3, 1, 9]);
  });

  test("are the user's in messages", () => {
    const { stderr } = llc([], SOURCE.replace('$vgpr0 = COPY %4', '$vgpr0 = COPY $vgpr7'));
    expect(stderr).toContain('nothing in %bb.9 defines it');
  });

  test("are llc's in the command's output and in exports", () => {
    const { stdout } = llc(['-mcpu=gfx900', '-run-pass=regbankselect'], SOURCE);
    expect(numbersIn(stdout)).toEqual([0, 1, 2, 3, 4, 5, 6]);
    expect(stdout).toContain('successors: %bb.2(0x80000000)');
    expect(stdout).not.toContain('bb.9');
    expect(numbersIn(compile({ source: SOURCE }).mir('banks'))).toEqual(numbersIn(stdout));
  });
});
