import { describe, expect, it } from 'vitest';
import { findPass } from '../../driver/stages.ts';
import { printBody } from '../../syntax/mir/print.ts';
import { readMir } from '../../syntax/mir/read.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { tracedTimeline } from '../../timeline/traced.ts';

function legalizeFile(text, cpu) {
  const target = createSubtarget({ cpu });
  return readMir(text, target).functions.map(({ fn }) => {
    const { code, trace, stop } = tracedTimeline({ language: 'mir', fn }, [findPass('legalizer')], { target })
      .snapshots[1];
    const { rewrites, steps } = trace();
    return { after: code().fn, failure: stop(), rewrites, steps, explain: ({ step }) => trace().explain(step) };
  });
}

function legalize(lines, cpu = 'gfx900') {
  const body = lines.map((line) => `    ${line}\n`).join('');
  return legalizeFile(`---\nname: f\nbody: |\n  bb.0:\n${body}...\n`, cpu)[0];
}

const BYTE_ADD = [
  '%0:_(s32) = COPY $vgpr0',
  '%1:_(s8) = G_TRUNC %0',
  '%2:_(s8) = G_ADD %1, %1',
  '%3:_(s32) = G_ANYEXT %2',
  '$vgpr0 = COPY %3',
];

describe('the legalizer', () => {
  it('says why a row was chosen, and on which condition the earlier ones fell', () => {
    const stage = legalize(BYTE_ADD, 'tahiti');
    const { why, candidates } = stage.explain(stage.steps[0]);
    expect(why).toBe(
      'Since s8 is a scalar whose size is no multiple of 32, G_ADD has its s8 widened to s32, and the extra high bits of the result are ignored.',
    );
    expect(candidates).toContainEqual({
      rule: 'legalize.add.widen.to-s16',
      verdict: 'guard failed',
      reason: 'Here tahiti lacks 16-bit instructions.',
    });
  });

  it('widens only to 16 bits on a GPU that computes in 16', () => {
    expect(printBody(legalize(BYTE_ADD, 'fiji').after)).toMatch(/\(s16\) = G_ADD/);
  });

  it('ends on a vector that is padded and trimmed by turns, where llc does not', () => {
    const { failure } = legalize(['%0:_(<13 x s32>) = G_IMPLICIT_DEF', 'S_ENDPGM 0, implicit %0']);
    expect(failure.kind).toBe('not modelled');
    expect(failure.message).toContain('never becomes legal');
  });
});
