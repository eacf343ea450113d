import { describe, expect, it } from 'vitest';
import { readMir } from '../syntax/mir/read.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { analyzeUniformity } from './uniformity.ts';

const ENTRY = `bb.0:
  %lane:_(s32) = COPY $vgpr0
  %wave:_(s32) = COPY $sgpr0
  %other:_(s32) = COPY $sgpr1
  %differs:_(s1) = G_ICMP intpred(eq), %lane(s32), %wave
  %agrees:_(s1) = G_ICMP intpred(eq), %other(s32), %wave`;

function analyze(body) {
  const target = createSubtarget({ cpu: 'gfx900' });
  const text = `---\nname: f\nbody: |\n${`${ENTRY}\n${body}`.replace(/^/gm, '  ')}\n...\n`;
  const { fn } = readMir(text, target).functions[0];
  const uniformity = analyzeUniformity(fn, target);
  const named = (label) => fn.registers.find((register) => register.label === label);
  return { fn, uniformity, named, isDivergent: (label) => uniformity.isDivergent(named(label)) };
}

const triangle = (condition, inputs) => `  G_BRCOND %${condition}, %bb.2
bb.1:
bb.2:
  %joined:_(s32) = G_PHI %${inputs[0]}, %bb.0, %${inputs[1]}, %bb.1`;

const countingLoop = (condition) => `bb.1:
  %count:_(s32) = G_PHI %wave, %bb.0, %next, %bb.1
  %next:_(s32) = G_ADD %count, %other
  G_BRCOND %${condition}, %bb.1
bb.2:
  %after:_(s32) = G_ADD %next, %wave`;

describe('uniformity', () => {
  it.each([
    ['G_ADD %wave, %other', false],
    ['G_ADD %wave, %lane', true],
    ['G_INTRINSIC intrinsic(@llvm.amdgcn.workitem.id.x)', true],
    ['G_INTRINSIC_CONVERGENT intrinsic(@llvm.amdgcn.readfirstlane), %lane', false],
    ['G_LOAD %pointer :: (load (s32), addrspace 1)', false],
    ['G_LOAD %pointer :: (load (s32), addrspace 5)', true],
    ['G_ATOMICRMW_ADD %pointer, %wave :: (load store monotonic (s32), addrspace 1)', true],
  ])('of %s is divergent: %s', (operation, expected) => {
    const { isDivergent } = analyze(`  %pointer:_(p1) = COPY $sgpr2_sgpr3\n  %result:_(s32) = ${operation}`);
    expect(isDivergent('result')).toBe(expected);
  });

  it('follows register classes in selected code', () => {
    const { isDivergent } = analyze(`  %perLane:vgpr_32 = COPY $vgpr1
  %moved:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
  %sum:vgpr_32 = V_ADD_U32_e32 1, %perLane, implicit $exec
  %first:sreg_32_xm0 = V_READFIRSTLANE_B32 %sum, implicit $exec`);
    expect(['moved', 'sum', 'first'].map(isDivergent)).toEqual([false, true, false]);
  });

  it('makes a phi of uniform inputs divergent only where lanes part and the inputs differ', () => {
    expect(analyze(triangle('differs', ['wave', 'other'])).isDivergent('joined')).toBe(true);
    expect(analyze(triangle('agrees', ['wave', 'other'])).isDivergent('joined')).toBe(false);
    expect(analyze(triangle('differs', ['wave', 'wave'])).isDivergent('joined')).toBe(false);
  });

  it('keeps a counter uniform inside a loop that lanes leave apart, but not after it', () => {
    const { fn, uniformity, isDivergent } = analyze(countingLoop('differs'));
    expect(['count', 'next', 'after'].map(isDivergent)).toEqual([false, false, true]);
    expect(fn.blocks.map((block) => uniformity.hasDivergentBranch(block))).toEqual([false, true, false]);
    expect(analyze(countingLoop('agrees')).isDivergent('after')).toBe(false);
  });

  it('traces a divergent value back to its source', () => {
    const { uniformity, named } = analyze(triangle('differs', ['wave', 'other']));
    const reasons = [];
    for (let cause = uniformity.causeOf(named('joined')); cause; cause = cause.from && uniformity.causeOf(cause.from)) {
      reasons.push(cause.reason);
    }
    expect(reasons).toEqual([
      'Lanes part at the branch in %bb.0, and bring different inputs to this phi.',
      'It is computed from %lane, which is divergent.',
      'It arrives in $vgpr0, which has a value for each lane.',
    ]);
  });

  it('errs towards divergent in a loop with two entries, and says so', () => {
    const { uniformity, isDivergent } = analyze(`  G_BRCOND %differs, %bb.2
bb.1:
  %inside:_(s32) = G_ADD %wave, %other
bb.2:
  G_BRCOND %agrees, %bb.1
bb.3:`);
    expect(uniformity.isApproximate).toBe(true);
    expect(isDivergent('inside')).toBe(true);
  });
});
