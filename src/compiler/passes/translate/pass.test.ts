import { describe, expect, it } from 'vitest';
import { MachineFunction } from '../../mir/function.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { Tracer } from '../../rewrite/trace.ts';
import { readIr } from '../../syntax/ir/read.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { translate } from './pass.ts';

function translated(...lines) {
  const [definition] = readIr(`${lines.join('\n')}\n}`).functions;
  const fn = new MachineFunction(definition.name);
  const target = createSubtarget({ cpu: 'tonga', triple: 'amdgcn-mesa-mesa3d' });
  translate(definition).run({ fn, target, tracer: new Tracer(fn) });
  return fn;
}

const HEAD = 'define amdgpu_ps float @f(i32 %unused, float %x, float inreg %gain) {';

describe('translate', () => {
  it('gives each instruction the line of the IR that it comes from', () => {
    const fn = translated(HEAD, '%y = fmul float %x, %gain', 'ret float %y');
    expect(fn.instructions.map(({ opcode, span }) => `${span.line} ${opcode}`)).toEqual([
      '1 COPY',
      '1 COPY',
      '2 G_FMUL',
      '3 COPY',
      '3 SI_RETURN_TO_EPILOG',
    ]);
  });

  it('records what llc needs to carry on: the inputs that are on, and the hidden arguments', () => {
    const fn = translated(HEAD, 'ret float %x');
    expect(fn.header.machineFunctionInfo).toMatchObject({ psInputAddr: 2, psInputEnable: 2, returnsVoid: false });
    expect(fn.liveIns.map(({ register }) => register.name)).toEqual(['$sgpr0_sgpr1', '$sgpr3']);
    expect(fn.info).toMatchObject({ isEntryFunction: true, mode: { ieee: false } });
  });

  it.each([
    ['an identity', [HEAD, '%y = fmul float %x, 1.0', 'ret float %y']],
    ['fast-math flags', [HEAD, '%y = fmul fast float %x, %gain', 'ret float %y']],
    ['a repeat', [HEAD, '%y = fadd float %x, %gain', '%z = fadd float %gain, %x', 'ret float %z']],
    ['a store of nothing', [HEAD, 'store float undef, ptr addrspace(1) null', 'ret float %x']],
    ['a kernel', ['define amdgpu_kernel void @f() {', 'ret void']],
    ['an attribute that moves the inputs', ['define amdgpu_ps void @f() "InitialPSInputAddr"="1" {', 'ret void']],
  ])('declines %s, which llc treats in ways of its own', (_, lines) => {
    expect(() => translated(...lines)).toThrow(NotModelled);
  });
});
