// Work is put off and kept, and no answer shows it.
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { SourceMemory } from '../driver/source-memory.ts';
import { PASSES } from '../driver/stages.ts';
import { compile, journeyOf } from './compile.ts';

afterEach(() => vi.restoreAllMocks());

/** Gives the names of the passes that have been started since it was last called. */
function watchPasses() {
  const started = [];
  for (const pass of PASSES) {
    const { code } = pass;
    vi.spyOn(pass, 'code').mockImplementation(() => (started.push(pass.name), code()));
  }
  return () => started.splice(0);
}

const functionOf = (name, opcode = 'G_ADD') => `---
name: ${name}
body: |
  bb.0:
    %0:_(s64) = COPY $vgpr0_vgpr1
    %1:_(s64) = ${opcode} %0, %0
    S_ENDPGM 0, implicit %1
...
`;

it('a stage runs when it is first needed, and only then', () => {
  const started = watchPasses();
  const compilation = compile({ source: functionOf('f') });
  expect(started()).toEqual([]);
  compilation.view('legalize');
  expect(started()).toEqual(['legalizer']);
  expect(compilation.result.stages.at(-1).id).toBe('expand');
  expect(started()).not.toContain('legalizer');
  compilation.view('select');
  expect(started()).toEqual([]);
});

describe('with a memory', () => {
  it('only what an edit or a choice touches runs again', () => {
    const [started, memory] = [watchPasses(), new SourceMemory()];
    const firstPassFor = (request) => (journeyOf(request, memory).result, started()[0]);
    const source = functionOf('f') + functionOf('g');
    expect(firstPassFor({ source })).toBe('legalizer');
    expect(firstPassFor({ source, banks: 'uniformity' })).toBe('amdgpu-regbankselect');
    expect(firstPassFor({ source: functionOf('f') + functionOf('g', 'G_SUB') })).toBeUndefined();
    expect(firstPassFor({ source: functionOf('f', 'G_SUB') + functionOf('g') })).toBe('legalizer');
  });

  it('any series of edits gives what a fresh start does', () => {
    const moduleFor = (cpu) =>
      `--- |\n${['f', 'g', 'h'].map((name) => `  define void @${name}() "target-cpu"="${cpu}" { ret void }\n`).join('')}...\n`;
    const heads = [
      '',
      '\n',
      '# RUN: llc -mcpu=tahiti %s\n',
      '# RUN: llc -mcpu=gfx900 -O0 %s\n',
      '# RUN: llc -mcpu=gfx900 -run-pass=regbankselect %s\n',
      moduleFor('gfx803'),
      moduleFor('gfx942'),
    ];
    const variants = (name) => [
      functionOf(name),
      functionOf(name, 'G_XOR'),
      functionOf(name, 'G_NONSENSE'),
      functionOf('f'),
      functionOf(name).replaceAll('_(', 'vgpr('),
      functionOf(name).replaceAll('s64', 'i64'),
      functionOf(name).replace('body', 'laterKey: 1\nbody'),
      functionOf(name).replace('%1:_(s64)', '%1:_(s32)'),
      '',
    ];
    const choices = [heads, ...['f', 'g', 'h'].map(variants), [undefined, 'g', 'h'], [undefined, undefined, 'gfx1100']];
    const picked = choices.map(([first]) => first);
    const memory = new SourceMemory();
    const answersOf = (compilation) => {
      const { result } = compilation;
      return [result, result.stages.length > 0 && compilation.view(result.stages.at(-1).id)];
    };
    for (const [part, choice] of fc.sample(fc.tuple(fc.noBias(fc.nat(5)), fc.noBias(fc.nat(99))), {
      seed: 1,
      numRuns: 250,
    })) {
      picked[part] = choices[part][choice % 3 === 0 ? 0 : choice % choices[part].length];
      const request = { source: picked.slice(0, 4).join(''), functionName: picked[4], cpu: picked[5] };
      expect(answersOf(journeyOf(request, memory)), request.source).toEqual(answersOf(compile(request)));
    }
  });
});

describe('stepping', () => {
  const { source } = EXAMPLES.find(({ id }) => id === 'kernel-collatz');
  const lookAt = (compilation, stage, stepCount) => {
    const { after, links, steps } = compilation.view(stage, stepCount);
    return { after, links, explanation: stepCount > 0 && compilation.explain(stage, steps[stepCount - 1].step) };
  };

  it.each([1, -1])('by %i replays the stage once for many steps, and explains them', (direction) => {
    const started = watchPasses();
    const watched = compile({ source });
    const { length } = watched.view('select').steps;
    const counts = Array.from({ length }, (_, index) => (direction > 0 ? index : length - 1 - index));
    started();
    for (const stepCount of counts) lookAt(watched, 'select', stepCount);
    expect(started().length).toBeLessThan(length / 8);
  });

  it.each(['kernel-collatz', 'wide-add', 'folds', 'copy-overlap'])(
    'through %s shows what a jump to each step does',
    (id) => {
      const { source } = EXAMPLES.find((example) => example.id === id);
      const walked = compile({ source });
      for (const { id: stage, stepCount: length } of walked.result.stages) {
        const upwards = Array.from({ length: Math.min(length, 36) }, (_, index) => index);
        const jumps = upwards.map((stepCount) => lookAt(compile({ source }), stage, stepCount));
        for (const stepCount of [...upwards, ...upwards.toReversed()])
          expect(lookAt(walked, stage, stepCount)).toEqual(jumps[stepCount]);
      }
    },
  );
});
