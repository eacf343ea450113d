import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { llc } from '../../command/llc.ts';
import { readSource } from '../../driver/source.ts';
import { readIr } from '../../syntax/ir/read/module.ts';
import { branchingIr } from '../../testing/branching-ir.ts';
import { judgePaths } from '../../testing/path-results.ts';
import { verifyDefinition } from '../../verify/ir.ts';
import { journeyOf } from '../../views/compile.ts';

const STEPS = readFileSync(new URL('fixtures/steps.ll', import.meta.url), 'utf8');
const HSA = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx1200', '-global-isel'];
const NOTE = "note: MIRscope's own pass prepared this IR";

const prepare = (text, flags = HSA) => llc([...flags, '-stop-before=irtranslator'], text);
const { stdout: PREPARED } = prepare(STEPS);
const bodyOf = (name, module = PREPARED) => new RegExp(`^define .*@${name}\\([^]*?^}`, 'm').exec(module)[0];

describe('Prepare', () => {
  it('prints valid IR', () => {
    const { module, diagnostics } = readIr(PREPARED);
    expect([...diagnostics, ...module.definitions.flatMap(verifyDefinition)]).toEqual([]);
  });

  it('removes dead and repeated code, unless it is not to optimize', () => {
    expect(bodyOf('tidy')).toContain('mul i32 %a, %a');
    expect(bodyOf('tidy')).not.toContain('%unused');
    expect(bodyOf('tidy', prepare(STEPS, [...HSA, '-O0']).stdout)).toContain('%unused');
  });

  it.each([
    ['amdgcn-amd-amdhsa', [8, 16, 32, 40]],
    ['amdgcn', [36 + 8, 36 + 16, 36 + 32, 36 + 40]],
  ])('loads the arguments of a kernel for %s where llc does', (triple, offsets) => {
    const body = bodyOf('arguments', prepare(STEPS, [`-mtriple=${triple}`, '-mcpu=gfx1200']).stdout);
    expect([...body.matchAll(/%kernarg.segment, i64 (\d+)/g)].map(([, offset]) => Number(offset))).toEqual(offsets);
    expect(body).toContain('lshr i32 %byte.dword, 16');
    expect(body).toContain('store i8 %byte.load, ptr addrspace(1) %kept');
  });

  it("puts the LDS of callable functions first, and a kernel's own after it", () => {
    expect(bodyOf('counts')).toContain('@llvm.amdgcn.module.lds,');
    expect(bodyOf('shares')).toContain('"amdgpu-lds-size"="58"');
    expect(bodyOf('shares')).toContain('@llvm.amdgcn.kernel.shares.lds, i32 40)');
    expect(PREPARED).toMatch(/kernel.shares.lds = .*\[42 x i8\].*!absolute_symbol !{i32 16, i32 17}/);
  });

  it('marks only the loads that nothing can have written', () => {
    const marked = [...bodyOf('loads').matchAll(/(%\w+) = load .*noclobber/g)].map(([, name]) => name);
    expect(marked).toEqual(['%first', '%apart']);
  });

  it.each(['gfx900', 'gfx1030', 'gfx1200'])('gives far neighbours one base, which selection keeps on %s', (cpu) => {
    const flags = ['-mtriple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, '-global-isel'];
    const offsets = [...bodyOf('far', prepare(STEPS, flags).stdout).matchAll(/(%[\w.]+), i64 (\d+)/g)];
    expect(offsets.map(([, base, bytes]) => `${base} ${bytes}`)).toEqual([
      '%p 8388608',
      '%a.base 4',
      '%a.base 12',
      '%p 16777220',
    ]);
    const { stdout } = llc([...flags, '-stop-after=instruction-select'], bodyOf('far', STEPS));
    const [first, second] = [...stdout.matchAll(/GLOBAL_STORE_DWORD (%\d+), %\d+, (\d+)/g)];
    expect([second[1], first[2], second[2]]).toEqual([first[1], '4', '12']);
  });

  it('lets one boolean outlive a divergent loop, and widens the others', () => {
    const exit = /^done:[^]*/m.exec(bodyOf('exits'))[0];
    expect([exit.match(/phi i1/g).length, exit.match(/trunc i32/g).length]).toEqual([1, 1]);
  });

  it('counts a store of an earlier trip as a write', () => {
    const { stdout } = prepare(`define amdgpu_kernel void @f(ptr addrspace(1) noalias %p) {
      br label %loop
    loop:
      %v = load i32, ptr addrspace(1) %p
      %w = add i32 %v, 1
      store i32 %w, ptr addrspace(1) %p
      br label %loop
    }`);
    expect(stdout).toContain('%v = load');
    expect(stdout).not.toContain('noclobber');
  });

  it('takes a constant out of an address only if the sum cannot wrap', () => {
    expect(bodyOf('neighbours')).toContain('i8, ptr addrspace(1) %p1.base, i64 8');
    expect(bodyOf('neighbours')).toContain('i8, ptr addrspace(1) %p1.base, i64 16');
    expect(bodyOf('neighbours')).toContain('%p, i32 %wraps');
  });

  it.each([
    ['gfx900', 'add', 'i32', '', false],
    ['gfx900', 'and', 'i32', '', true],
    ['gfx942', 'and', 'i32', '', false],
    ['gfx900', 'nand', 'i32', ', !amdgpu.no.fine.grained.memory !{}', true],
    ['gfx90a', 'fadd', 'float', ', !amdgpu.no.fine.grained.memory !{}', true],
    ['gfx1100', 'fadd', 'float', ', !amdgpu.no.fine.grained.memory !{}', false],
    ['gfx1100', 'fadd', 'float', ', !amdgpu.no.remote.memory !{}', true],
  ])('on %s, makes a loop of atomicrmw %s %s%s as llc does', (cpu, update, type, marks, loops) => {
    const atomic = `atomicrmw ${update} ptr addrspace(1) %p, ${type} %v syncscope("agent") monotonic${marks}`;
    const text = `define ${type} @f(ptr addrspace(1) %p, ${type} %v) {\n %r = ${atomic}\n ret ${type} %r\n}`;
    expect(prepare(text, [`-mcpu=${cpu}`]).stdout).toContain(loops ? 'cmpxchg' : '= atomicrmw');
  });

  it('keeps source lines, and drops the records that regbankselect fails on', () => {
    expect(bodyOf('described')).not.toContain('#dbg_value');
    expect(bodyOf('described')).toContain('ret i32 %x, !dbg');
  });

  it('says once that it is our own, and leaves prepared IR alone without a word', () => {
    expect(prepare(STEPS).stderr.split(NOTE)).toHaveLength(2);
    const again = prepare(PREPARED);
    expect(again.stderr).toBe('');
    for (const { name } of readIr(STEPS).module.definitions) expect(bodyOf(name, again.stdout)).toBe(bodyOf(name));
  });

  it('still prepares a function that was added to prepared IR', () => {
    const { stdout } = prepare(PREPARED + bodyOf('both', STEPS).replace('@both', '@added'));
    expect(bodyOf('added', stdout)).toContain('llvm.amdgcn.if');
  });

  it('is skipped by -start-before=irtranslator', () => {
    const [text, flags] = [bodyOf('both', STEPS), [...HSA, '-stop-after=irtranslator']];
    const skipped = llc([...flags, '-start-before=irtranslator'], text);
    expect([skipped.status, skipped.stderr, skipped.stdout.includes('amdgcn.if')]).toEqual([0, '', false]);
    expect(llc(flags, text).stdout).toMatch(/call .*@llvm.amdgcn.if[^]*intrinsic\(@llvm.amdgcn.if\)/);
    const source = `; RUN: llc ${flags.join(' ')} -start-before=irtranslator %s\n${text}`;
    expect(journeyOf({ source }).timeline.snapshots[1].key).toBe('translate');
  });

  it('declines what it cannot prepare, at its line', () => {
    const { status, stderr } = prepare(
      'define i32 @f(ptr addrspace(7) %p) {\n %v = load i32, ptr addrspace(7) %p\n ret i32 %v\n}',
    );
    expect(status).toBe(2);
    expect(stderr).toMatch(/:2:\d+: not modelled: in function 'f', buffer fat pointers/);
  });

  it('leads to selected code that returns what the IR does', () => {
    const flags = ['-mtriple=amdgcn', '-mcpu=gfx900', '-global-isel', '-stop-after=instruction-select'];
    // In the last, the inputs of an inner phi turn out to be one uniform value.
    for (const seed of [...Array(10).keys(), 770106]) {
      const text = branchingIr(seed, { blockCount: seed < 10 ? 4 + (seed % 8) : 11, isIrreducible: seed % 3 === 0 });
      const [{ code, target }] = readSource(llc(flags, text).stdout, { cpu: 'gfx900', unknown: [] }).functions;
      expect(judgePaths(readIr(text).module.definitions[0], code.fn, target), `seed ${seed}`).toBe('same');
    }
  });
});

describe('Prepare as a stage', () => {
  const journey = journeyOf({
    source: `; RUN: llc -global-isel -stop-after=irtranslator %s\n${bodyOf('search', STEPS)}`,
  });
  const view = journey.view('prepare');

  it('shows the control flow before and after', () => {
    const divergent = ({ blocks }) => blocks.filter((block) => block.hasDivergentBranch).map(({ name }) => name);
    expect(view.before.blocks.map(({ name }) => name)).toEqual(['%entry', '%look', '%again', '%done']);
    expect(divergent(view.before)).toEqual(['%look']);
    expect(divergent(journey.view('prepare', 2).after)).toContain('%Latch');
    expect(divergent(view.after)).toEqual(['%look', '%Latch']);
  });

  it('traces every change: a step names each row that is new, gone or different after it', () => {
    for (const { name: functionName } of readIr(STEPS).module.definitions) {
      const each = journeyOf({ source: STEPS, functionName });
      const textsAt = (count) => new Map(each.view('prepare', count).after.rows.map(({ id, text }) => [id, text]));
      const { steps } = each.view('prepare');
      expect(steps, functionName).not.toHaveLength(0);
      steps.forEach(({ created, removed, changed }, count) => {
        const [before, after] = [textsAt(count), textsAt(count + 1)];
        const different = [...before.keys(), ...after.keys()].filter((id) => before.get(id) !== after.get(id));
        expect([...created, ...removed, ...changed], functionName).toEqual(expect.arrayContaining(different));
      });
    }
  });

  it('links each row that it made to the MIR that is made of that row', () => {
    const { before, after, links } = journey.view('translate');
    const textOf = ({ rows }, id) => rows.find((row) => row.id === id)?.text;
    const madeOf = (words) => links.filter((link) => textOf(before, link.before)?.includes(words));
    expect(madeOf('@llvm.amdgcn.loop').map((link) => textOf(after, link.after))).toEqual([
      expect.stringContaining('intrinsic(@llvm.amdgcn.loop)'),
    ]);
  });

  it('gives llc the prepared IR to start from', () => {
    expect(journey.llcInput()).toContain('@llvm.amdgcn.if.break');
    expect(journey.llcArguments('translate')).toContain('-start-before=irtranslator');
  });
});
