import { describe, expect, test } from 'vitest';
import { check, compile } from '../compiler/index.ts';
import { describeOpcode } from '../compiler/language/hover.ts';
import { decodeOptions } from '../link/permalink.ts';
import { COURSE } from './course.ts';
import { gpuOf } from './goals.ts';
import { markAnswer } from './marking.ts';
import { programsIn } from './programs.ts';
import { editableSource, isSearch } from './schema.ts';
import { faultsOf, linksOf } from './self-test.ts';
import { optionsOf } from './step-view.ts';

/** The header, and a return that lists the same results. */
function emptied(source) {
  const [header, type] = /^define (?:amdgpu_\w+ )?(.*?) @[^{]*\{\n/.exec(source) ?? [];
  if (header) return `${header}  ret ${type === 'void' ? type : `${type} poison`}\n}\n`;
  const lines = source.split('\n').filter((line) => /^\S|bb\.0:|liveins:/.test(line));
  return `${lines.filter((line) => !line.startsWith('tracks')).join('\n')}\n    S_ENDPGM 0\n`;
}

test('the course fills three labs of 90 minutes', () => {
  const minutes = (lessons) => lessons.reduce((sum, lesson) => sum + lesson.minutes, 0);
  expect([COURSE.slice(0, 5), COURSE.slice(5, 10), COURSE.slice(10)].map(minutes)).toEqual([85, 85, 85]);
  expect(new Set(COURSE.map(({ id }) => id)).size).toBe(14);
});

describe.each(COURSE)('$id', (lesson) => {
  const exercises = lesson.steps.filter(({ exercise }) => exercise);

  test('has a prediction, and exercises with hints', () => {
    expect(lesson.steps.some(({ predict }) => predict)).toBe(true);
    expect(exercises.length).toBeGreaterThanOrEqual(2);
    expect(exercises.filter(({ exercise }) => exercise.hints.length === 0)).toEqual([]);
  });

  test.skipIf(programsIn(lesson).length === 0)('every opcode at every stage has a hover', () => {
    const texts = programsIn(lesson).flatMap(([, request]) => {
      const compilation = compile(request);
      const stages = compilation.result.stages.filter(({ language }) => language === 'mir');
      return stages.flatMap(({ id }) => compilation.view(id).after.rows.map(({ text }) => text));
    });
    const opcodes = new Set(texts.flatMap((text) => /(?<![%@.\w])[A-Z][A-Z0-9_]\w*/.exec(text)?.[0] ?? []));
    expect(opcodes.size).toBeGreaterThan(0);
    expect([...opcodes].filter((opcode) => !describeOpcode(opcode))).toEqual([]);
  });

  test('its solutions pass', async () => expect(await faultsOf(lesson)).toEqual([]));

  test.each(exercises.filter((step) => !isSearch(step)))(
    '$id: the starting text, an emptied function and no text all fail',
    (step) => {
      expect(markAnswer(step, step.source).status).toBe('failed');
      expect(markAnswer(step, emptied(step.exercise.solution)).goals[0].status).toBe('failed');
      expect(markAnswer(step, '').status).toBe('failed');
    },
  );

  test.each(programsIn(lesson).filter(([, { optimizes }]) => optimizes === true))(
    '%s: every stage keeps the results with Optimize and the budget as the step has them',
    (_, request) => {
      const { result, runs } = compile(request);
      const stages = result.stages.filter(({ language }) => language === 'mir').slice(1);
      const verdicts = stages.map(({ id, outcome }) => `${outcome.kind}, ${runs.verdict(id).kind}`);
      expect(new Set(verdicts)).toEqual(new Set(['done, same']));
    },
  );

  test.each(lesson.steps.filter((step) => editableSource(step) && step.view.optimize !== 'on'))(
    '$id: every stage runs, with the same results, in every view that the text offers',
    (step) => {
      const views = ['', ...linksOf(step)].map((query) => ({ ...optionsOf(step, true), ...decodeOptions(query) }));
      const flags = views.flatMap(({ cpu, compare, banks }) =>
        [cpu, compare ?? cpu].map((gpu) => `-mcpu=${gpu}${banks === 'uniformity' ? ' -new-reg-bank-select' : ''}`),
      );
      const texts = [...(step.id === 'mend' ? [] : [step.source]), ...(step.exercise ? [step.exercise.solution] : [])];
      for (const text of texts) {
        for (const each of new Set(flags)) {
          const { status, stdout, stderr } = check(each.split(' '), [{ name: step.id, text }], { count: 1 });
          expect(status, `${each}: ${stdout}${stderr}`).toBe(0);
        }
        expect(compile({ source: text, cpu: gpuOf(step) }).result.diagnostics).toEqual([]);
      }
    },
  );
});
