import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { compile } from './compile.ts';

const example = (id) => compile({ source: EXAMPLES.find((each) => each.id === id).source });
const mir = (...lines) => `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;

describe('a playback', () => {
  const inputs = { seed: 0, registers: { v0: 10, v1: 11, v2: 'lane', v3: [1, 2] } };
  const writes = ({ after }) =>
    after.steps.flatMap(({ written }) => written.map(({ name, dwords }) => [name, Number(dwords[0][5])]));

  it('runs on the inputs that are given', () => {
    const playback = example('copy-overlap').runs.playback('expand', { inputs });
    expect(Object.fromEntries(writes(playback))).toEqual({ v5: 2, v4: 5, v3: 11, v2: 10 });
    expect(playback).toMatchObject({ hasOverlappingCopy: true, verdict: { kind: 'same', inputs: 1 } });
  });

  it('shows a copy in the wrong order destroying its source', () => {
    const playback = example('copy-overlap').runs.playback('expand', { inputs, isInWrongOrder: true });
    expect(writes(playback).join(' ')).toBe('v2,10 v3,11 v4,10 v5,11');
    expect(playback.after.steps.flatMap(({ spoilt }) => spoilt)).toEqual(['v4', 'v5']);
    expect(playback.verdict).toMatchObject({ kind: 'different', place: 'dword 2 of v[2:5]' });
  });

  it('reads the memory that is given', () => {
    const { after } = example('tour').runs.playback('select', {
      inputs: { memory: 0x40000000, registers: { v2: 0x3f800000 } },
    });
    expect(after.steps.flatMap(({ stores }) => stores)[0].value).toBe('0x40400000');
  });

  it('starts with inputs on which the lanes part ways', () => {
    const { after } = example('divergent-branch').runs.playback('banks');
    expect(after.steps.some(({ exec }) => exec.includes('01'))).toBe(true);
  });

  it('has one side where nothing comes before, and none for a stage that stopped', () => {
    const { runs } = example('load-rejected');
    expect(runs.playback('input')).toMatchObject({ before: undefined, verdict: undefined });
    expect(runs.playback('select')).toContain('no MIR that can be run');
    expect(runs.verdict('select')).toBeUndefined();
  });

  it('refuses a function that is too long to wait for', () => {
    const { runs } = compile({ source: mir(...Array(5001).fill('$vgpr1 = COPY $vgpr0')) });
    expect(runs.verdict('expand')).toMatchObject({ kind: 'not modelled' });
    expect(runs.playback('expand')).toContain('5,000');
  });
});

describe('my version', () => {
  it.each(['tour', 'divergent-branch', 'image-status', 'kernel-blend', 'insert-vgpr'])(
    'of %s starts out the same as the source, from any stage',
    (id) => {
      const { runs, result } = example(id);
      for (const stage of result.stages) {
        expect(runs.compareVersion(runs.startingPoint(stage.id)), stage.id).toMatchObject({
          errors: [],
          verdict: { kind: 'same' },
        });
      }
    },
    120_000,
  );

  it('gets a counterexample whose inputs explain it', () => {
    const { runs } = example('copy-overlap');
    const moves = [2, 3, 4, 5].map((to) => `$vgpr${to} = V_MOV_B32_e32 $vgpr${to - 2}, implicit $exec`);
    const { verdict, inputs } = runs.compareVersion(moves.join('\n'));
    expect(inputs).toContainEqual({ name: 'v2', value: verdict.expected });
    expect(inputs).toContainEqual({ name: 'v0', value: verdict.actual });
  });

  it('gets its errors at their lines', () => {
    const report = example('copy-overlap').runs.compareVersion('bb.0:\n  $vgpr2 = COPPY $vgpr0\n');
    expect(report).toMatchObject({ verdict: undefined, errors: [{ span: { line: 2 } }] });
  });
});

describe('the check finds where LLVM loses', () => {
  it.each([
    ['G_FNEG', 'G_MUL %1, %0'],
    ['G_FNEG', 'G_CTLZ_ZERO_UNDEF %1'],
    ['G_FNEG', 'G_SITOFP %1'],
    ['G_FABS', 'G_SITOFP %1'],
  ])('a %s that feeds %s', (modifier, user) => {
    const { runs } = compile({
      source: mir('%0:_(s32) = COPY $vgpr0', `%1:_(s32) = ${modifier} %0`, `%2:_(s32) = ${user}`, '$vgpr0 = COPY %2'),
    });
    expect([runs.verdict('banks').kind, runs.verdict('select').kind]).toEqual(['same', 'different']);
  });
});
