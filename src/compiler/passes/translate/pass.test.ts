import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { llc } from '../../index.ts';
import { MachineFunction } from '../../mir/function.ts';
import { Tracer } from '../../rewrite/trace.ts';
import { readIr } from '../../syntax/ir/read/module.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { translator } from './pass.ts';

const FLAGS = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-global-isel'];
const ALONE_FLAGS = [...FLAGS, '-start-before=irtranslator', '-stop-after=irtranslator'];
const HEAD = 'define amdgpu_ps float @f(i32 %unused, float %x, float inreg %gain) {';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.ll`, import.meta.url), 'utf8');
const textOf = (lines) => `${lines.join('\n')}\n}\n`;

function translated(definition, { cpu = 'tonga', triple = 'amdgcn-mesa-mesa3d', options } = {}) {
  const fn = new MachineFunction(definition.name);
  translator.translate(definition, { fn, target: createSubtarget({ cpu, triple }), tracer: new Tracer(fn, options) });
  return fn;
}

const first = (...lines) => readIr(textOf(lines)).module.definitions[0];

describe('translate', () => {
  it('gives each instruction the line of the IR that it comes from', () => {
    const fn = translated(first(HEAD, '%y = fmul float %x, %gain', 'ret float %y'));
    expect(fn.instructions.map(({ opcode, span }) => `${span.line} ${opcode}`)).toEqual([
      '1 COPY',
      '1 COPY',
      '1 G_IMPLICIT_DEF',
      '2 G_FMUL',
      '3 COPY',
      '3 SI_RETURN_TO_EPILOG',
    ]);
  });

  it('records a shader’s inputs that are on, and its hidden arguments', () => {
    const fn = translated(first(HEAD, 'ret float %x'));
    expect(fn.header.machineFunctionInfo).toMatchObject({ psInputAddr: 2, psInputEnable: 2, returnsVoid: false });
    expect(fn.liveIns.map(({ register }) => register.name)).toEqual(['$sgpr0_sgpr1', '$sgpr3']);
    expect(fn.info).toMatchObject({ isEntryFunction: true, mode: { ieee: false } });
  });

  it('records where a kernel’s inputs are, less those that its attributes waive', () => {
    const waived = '"amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-workitem-id-z" "amdgpu-lds-size"="32768"';
    const kernel = first(`define amdgpu_kernel void @f(i8, <3 x i64>) ${waived} {`, 'ret void');
    const { info, header } = translated(kernel, { cpu: 'gfx942', triple: 'amdgcn-amd-amdhsa' });
    expect(Object.entries(info.arguments).map(([name, { register, mask }]) => [name, register.name, mask])).toEqual([
      ['kernargSegmentPtr', '$sgpr0_sgpr1', undefined],
      ['dispatchID', '$sgpr2_sgpr3', undefined],
      ['workItemIDX', '$vgpr0', 0x3ff],
      ['workItemIDY', '$vgpr0', 0x3ff << 10],
      ['workGroupIDX', '$sgpr4', undefined],
      ['workGroupIDY', '$sgpr5', undefined],
      ['workGroupIDZ', '$sgpr6', undefined],
    ]);
    expect(info).toMatchObject({ explicitKernArgSize: 64, ldsSize: 32768 });
    expect(header.machineFunctionInfo).toMatchObject({ maxKernArgAlign: 32, occupancy: 8 });
  });

  it.each(['operations', 'branches', 'conventions', 'debug', 'shaders'])('has a reason for each step of %s', (name) => {
    const reasons = [];
    const listener = { steps: { has: () => true }, hear: (cause) => reasons.push(cause.why()) };
    for (const definition of readIr(fixture(name)).module.definitions)
      translated(definition, { options: { listener } });
    expect(reasons.length).toBeGreaterThan(10);
    expect(reasons.filter((reason) => !/\w.*\.$/.test(reason) || /undefined|NaN|\[object| {2}/.test(reason))).toEqual(
      [],
    );
  });

  it.each(['operations', 'branches', 'conventions', 'debug'])('prints %s so that it reads back the same', (name) => {
    const { stdout } = llc(ALONE_FLAGS, fixture(name));
    const again = llc([...FLAGS, '-run-pass=none'], stdout);
    // As in llc, reading numbers blocks and fixed objects afresh.
    const bodies = (text) => text.replace(/(bb|fixed-stack)\.\d+/g, '$1').match(/^body:[^]*?^\.\.\.$/gm);
    expect(again.stderr).toBe('');
    expect(bodies(again.stdout)).toEqual(bodies(stdout));
  });

  it('keeps the number of a fence’s scope when the function that first names another is left out', () => {
    const fenced = (name, scope, rest = '') =>
      `define void @${name}() {\nfence syncscope("${scope}") acquire\n${rest}ret void\n}\n`;
    const { stdout } = llc(
      ALONE_FLAGS,
      fenced('declined', 'agent', 'call void @llvm.clear_cache(ptr null, ptr null)\n') + fenced('kept', 'wavefront'),
    );
    expect(stdout).toContain('G_FENCE 4, 3');
    expect(stdout).not.toContain('@declined');
    expect([...new Set(stdout.match(/(?<=syncscope\(")\w+/g))]).toEqual(['agent', 'wavefront']);
  });

  it('fails as llc does on arithmetic in bfloat', () => {
    const { status, stderr } = llc(
      ALONE_FLAGS,
      textOf(['define bfloat @f(bfloat %x) {', '%y = fneg bfloat %x', 'ret bfloat %y']),
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining('gives up on a fneg with bfloat values')]);
  });

  it.each([
    ['a switch', ['define void @f(i32 %x) {', 'switch i32 %x, label %a []', 'a:', 'ret void']],
    ['an unknown intrinsic', ['define void @f() {', 'call void @llvm.amdgcn.no.such.thing()', 'ret void']],
    ['varargs', ['define void @f(...) {', 'ret void']],
    ['an array too large for registers', ['define void @f(ptr %p) {', 'load [99999999 x i8], ptr %p', 'ret void']],
  ])('declines %s', (_, lines) => {
    expect(llc(ALONE_FLAGS, textOf(lines))).toMatchObject({ status: 2, stdout: '' });
  });
});
