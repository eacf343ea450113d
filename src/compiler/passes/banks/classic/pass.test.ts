import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findPass } from '../../../driver/stages.ts';
import { llc } from '../../../index.ts';
import { readMir } from '../../../syntax/mir/read.ts';
import { createSubtarget } from '../../../target/subtarget.ts';
import { tracedTimeline } from '../../../timeline/traced.ts';

const functionOf = (...lines) => `---\nname: f\nlegalized: true\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n...\n`;

/** Each instruction is one step. */
function explainLast(...lines) {
  const target = createSubtarget({ cpu: 'gfx900' });
  const { fn } = readMir(functionOf(...lines), target).functions[0];
  const { snapshots } = tracedTimeline({ language: 'mir', fn }, [findPass('regbankselect')], { target });
  return snapshots[1].trace().explain(lines.length - 1);
}

describe('regbankselect', () => {
  const explainLoad = (memory) => explainLast('%0:_(p4) = COPY $sgpr0_sgpr1', `%1:_(s32) = G_LOAD %0 :: (${memory})`);

  it('says that a scalar address is not enough for a scalar load', () => {
    const { rule, why } = explainLoad('load (s32), addrspace 4');
    expect(rule).toBe('banks.load.vector');
    expect(why).toContain('a load is scalar only when its memory operand names a uniform pointer');
  });

  it('makes the load scalar with the words that it suggests', () => {
    const [, suggestion] = /try: (.*poison`)/.exec(explainLoad('load (s32), addrspace 4').why);
    expect(explainLoad(`load (s32) ${suggestion}, addrspace 4`).rule).toBe('banks.load.scalar');
  });

  it('names the cause of a vector operation, and each repair once', () => {
    const { why } = explainLast('%0:_(s32) = COPY $sgpr0', '%1:_(s32) = COPY $vgpr0', '%2:_(s32) = G_FMA %0, %1, %0');
    expect(why).toBe(
      '%1 may differ from lane to lane, so the vector ALU computes %2 in VGPRs. %0 is in SGPRs, so it is copied to VGPRs.',
    );
  });

  it('declines a permute whose pattern the greedy mode cannot price', () => {
    const source = functionOf(
      '%s:_(s32) = COPY $sgpr0',
      '%v:_(s32) = COPY $vgpr0',
      '%0:_(s32) = G_INTRINSIC_CONVERGENT intrinsic(@llvm.amdgcn.permlane16), %s, %s, %v, %s, 0, 0',
    );
    const statusIn = (mode) => llc(['-mcpu=gfx1030', mode, '-run-pass=regbankselect'], source).status;
    expect(['-regbankselect-fast', '-regbankselect-greedy'].map(statusIn)).toEqual([0, 2]);
  });

  it('declines a size for which llc has no defined answer', () => {
    const source = functionOf('%0:_(s32) = COPY $vgpr0', '%1:_(s8) = G_TRUNC %0');
    const { status, stderr } = llc(['-mtriple=amdgcn', '-mcpu=gfx900', '-run-pass=regbankselect'], source);
    expect(status).toBe(2);
    expect(stderr).toContain('a bank for s8');
  });
});

// The recorded answers leave out the numbers of metadata. These are llc's.
it('gives a repair the location before its reader’s, and a reused instruction what two locations share', () => {
  const source = readFileSync(new URL('fixtures/locations.mir', import.meta.url), 'utf8');
  const { stdout } = llc(['-mtriple=amdgcn', '-mcpu=gfx900', '-run-pass=legalizer,regbankselect'], source);
  const shared = '!DILocation(line: 0, scope: !3)';
  expect(stdout.match(/(?<=debug-location ).*/g)).toEqual(['!4', '!5', shared, shared, '!6', '!6', '!7', '!8']);
});
