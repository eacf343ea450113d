// What holds without LLVM. scripts/check-exports.ts runs the same sources in llc, lit and FileCheck.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile, llc } from '../../index.ts';
import { preparePaste } from '../../syntax/paste/paste.ts';
import * as awkward from '../../testing/awkward-sources.ts';
import { FILE, FORMS, paste, recipe } from '../../testing/pastes.ts';

const definitionsIn = (text) => text.match(/(?<=define [^@\n]*)@[^(]+/g);

describe('of a module with several functions', () => {
  const compileOne = (functionName) => compile({ source: awkward.WITH_NEIGHBOURS, functionName });

  it.each([
    ['first', '@first', ['declare dso_local void @local(ptr byref({ i32 })) #1\n', 'attributes #0']],
    ['local', '@local', ['declare void @shared() unnamed_addr\n', 'attributes #1', '!0 = !{}']],
    ['shared', '@shared', ['$shared = comdat any']],
    ['größe', '@"gr\\C3\\B6\\C3\\9Fe"', []],
    ['by_alias', '@by_alias', ['@other_name = external hidden global i8']],
    ['by_table', '@by_table', ['@table = ', 'declare void @shared()']],
  ])('only %s is defined, with what it needs', (name, symbol, needs) => {
    const compilation = compileOne(name);
    for (const text of [compilation.llcInput(), compilation.mir('legalize'), compilation.litTest('legalize')]) {
      expect(definitionsIn(text)).toEqual([symbol]);
      expect(text).not.toContain('@unused');
      for (const need of needs) expect(text).toContain(need);
    }
  });

  it('LLVM IR is cut down too, and stops where the page does', () => {
    const test = compile({ source: awkward.TWO_SHADERS }).litTest('translate');
    expect(definitionsIn(test)).toEqual(['@shader']);
    expect(test).toContain('-stop-after=irtranslator');
  });
});

it("another function's rejection does not stop the command", () => {
  const compilation = compile({ source: awkward.BESIDE_A_REJECTION });
  const args = compilation.llcArguments('select');
  expect(llc(args, awkward.BESIDE_A_REJECTION).status).toBe(1);
  expect(llc(args, compilation.llcInput())).toMatchObject({ status: 0, stdout: compilation.mir('select') });
});

it('the lit test of a rejection checks only that', () => {
  const test = compile({ source: awkward.BESIDE_A_REJECTION, functionName: 'rejected' }).litTest('legalize');
  expect(test.match(/CHECK(-NEXT)?:.*/g)).toEqual(['CHECK: failedISel: true']);
});

it('llc is given a clean file, whatever was pasted', () => {
  const property = fc.property(recipe, (how) => {
    const compilation = compile({ source: paste(how, FORMS[how.form]) });
    const input = compilation.llcInput();
    expect(preparePaste(input)).toMatchObject({ text: input, notes: [] });
    expect(llc(compilation.llcArguments('select'), input).stdout).toBe(compilation.mir('select'));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it('writes an implicit $vcc of wave32 as llc reads it', () => {
  const compilation = compile({ source: awkward.WAVE32_COMPARE });
  expect(compilation.mir('expand')).toContain('implicit-def $vcc,');
  expect(compilation.litTest('expand')).toMatch(/CHECK.*implicit-def \$vcc_lo,[^]*implicit-def \$vcc,/);
});

it('offers no run in llc of a tuple that LLVM 22 lacks', () => {
  const copying = (tuple) => compile({ source: `$sgpr8_sgpr9_sgpr10 = COPY ${tuple}\nS_ENDPGM 0` });
  const offered = (compilation) => [compilation.llcArguments('expand'), compilation.litTest('expand')].map(Boolean);
  expect(offered(copying('$sgpr4_sgpr5_sgpr6'))).toEqual([true, true]);
  expect(offered(copying('$sgpr3_sgpr4_sgpr5'))).toEqual([false, false]);
});

describe("users' text", () => {
  it.each(awkward.NAMES)('the name %j reads back, and is no directive', (functionName) => {
    const compilation = compile({ source: awkward.ODDLY_NAMED, functionName });
    expect(compile({ source: compilation.mir('legalize') }).result.settings.functionName).toBe(functionName);
    const test = compilation.litTest('legalize');
    expect(test.split('# END.\n')[0].match(/RUN:|XFAIL:/g)).toEqual(['RUN:']);
    const prefix = /--check-prefix=(\w+)/.exec(test)?.[1] ?? 'CHECK';
    expect(test.slice(test.indexOf('\n---\n'))).not.toContain(prefix);
  });

  it('is no pattern for FileCheck', () => {
    expect(compile({ source: awkward.ODD_OPERANDS }).litTest('input')).toContain(
      String.raw`{{\[}}{{\[}}[x]] {{\{}}{{\{}}{y}} %0 !1"`,
    );
  });

  it('stays one word of one RUN line', () => {
    const source = `# RUN: llc '-mtriple=amdgcn-a;b-%s' -run-pass=legalizer\n${FILE}`;
    const [run] = compile({ source, features: '+a\nRUN: false,+xnack' }).litTest('legalize').split('\n');
    expect(run).toMatch(/^# RUN: llc '-mtriple=amdgcn-a;b-%%s' -mattr=\+xnack .*FileCheck %s$/);
  });

  it('is quoted in the advice on LLVM IR', () => {
    const { stderr } = llc(['-mtriple=amdgcn-a;b-c', '-mcpu=gfx900'], 'define void @f(...) {\n  ret void\n}');
    expect(stderr).toContain("run: llc '-mtriple=amdgcn-a;b-c' ");
  });
});

it('gives both results of G_UDIVREM their type, which llc needs in order to read them', () => {
  const body = '%x:_(s32) = COPY $vgpr0\n%q:_(s32), %r:_(s32) = G_UDIVREM %x, %x\nS_ENDPGM 0, implicit %q, implicit %r';
  expect(compile({ source: body }).mir('input')).toContain('%q:_(s32), %r:_(s32) = G_UDIVREM');
});
