import { describe, expect, it } from 'vitest';
import { llc } from '../../command/llc.ts';
import { compile } from '../../views/compile.ts';

const stopOf = (source) => {
  const stage = compile({ source }).result.stages.find(({ outcome }) => outcome.kind !== 'done');
  return stage && `${stage.id}, ${stage.outcome.kind}: ${stage.outcome.message}`;
};

const joining = (type, input, other) => `define amdgpu_ps void @f(i32 %x, i32 inreg %u, ptr addrspace(1) %out) {
entry:
  %c = icmp slt i32 %x, 5
  br i1 %c, label %arm, label %join
arm:
  %v = ${input}
  br label %join
join:
  %p = phi ${type} [%v, %arm], [${other}, %entry]
  store ${type} %p, ptr addrspace(1) %out
  ret void
}`;

const leaving = (term) => `define amdgpu_ps void @f(i32 %x, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %next)
  %term = ${term}
  %v = or i32 %first, %term
  %c = icmp slt i32 %next, %x
  br i1 %c, label %loop, label %exit
exit:
  store i32 %v, ptr addrspace(1) %out
  ret void
}`;

const sine = (lines) => `define double @f(double %x, i1 %c) {
entry:
${lines}
  %s = call double @llvm.sin.f64(double %angle)
  ret double %s
}`;

describe('a divergent phi', () => {
  it.each([
    ['at a join, by a mask', joining('i32', 'and i32 %x, 0', '%u')],
    ['at a join, by a product', joining('i32', 'mul i32 %x, 0', '7')],
    ['after a loop', leaving('and i32 %x, 0')],
  ])('is not modelled once its inputs prove uniform %s', (_, source) => {
    expect(stopOf(source)).toMatch(/^banks, not modelled: a divergent phi/);
    const { stderr } = llc(
      ['-mtriple=amdgcn', '-mcpu=gfx900', '-global-isel', '-stop-after=instruction-select'],
      source,
    );
    expect(stderr).toContain("not modelled: in function 'f', a divergent phi");
  });

  it.each([
    ['at a join', joining('i32', 'and i32 %x, 3', '%u')],
    ['of values that are uniform from the start', joining('i32', 'add i32 %u, 3', '%u')],
    ['of a reduction over the wave', joining('i32', 'call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %x, i32 1)', '%u')],
    [
      'of booleans, through which the combiner would pull an extension',
      joining('i1', 'icmp eq i32 %u, 1', 'true').replace('store i1 %p', '%n = zext i1 %p to i32\nstore i32 %n'),
    ],
    ['after a loop', leaving('and i32 %x, 3')],
  ])('is compiled otherwise: %s', (_, source) => expect(stopOf(source)).toBeUndefined());
});

describe('an instruction that LLVM rejects', () => {
  it.each([
    ['a constant', '%angle = fadd double 1.0, 2.0'],
    [
      'a stack object',
      '%p = alloca double, addrspace(5)\nstore double 1.0, ptr addrspace(5) %p\n%angle = load double, ptr addrspace(5) %p',
    ],
    ['a constant branch', 'br i1 false, label %a, label %b\nb:\nret double %x\na:\n%angle = fneg double %x'],
  ])('is not modelled where llc may fold it away: %s', (_, lines) => {
    expect(stopOf(sine(lines))).toMatch(/^select, not modelled: .*llc may remove it first/);
  });

  it('is rejected where it depends on the input', () => {
    expect(stopOf(sine('%angle = fadd double %x, 2.0'))).toMatch(/^select, rejected/);
  });
});
