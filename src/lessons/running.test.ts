import { describe, expect, it } from 'vitest';
import { compile } from '../compiler/index.ts';
import { COURSE } from './course.ts';
import { markAnswer } from './marking.ts';

const stepOf = (id) => COURSE.flatMap(({ steps }) => steps).find((each) => each.id === id);

describe('the values', () => {
  const kindsIn = ({ after }) =>
    new Set([after.inputs, ...after.steps.map(({ written }) => written)].flat().flatMap(({ kinds }) => kinds));

  it('of integer code are integers and masks at every stage, and its inputs are small', () => {
    const { runs, result } = compile({ source: stepOf('mask').source });
    for (const { id } of result.stages) {
      const playback = runs.playback(id);
      expect([...kindsIn(playback)].filter(Boolean).sort(), id).toEqual(['integer', 'mask']);
      const values = playback.after.inputs[0].dwords[0].map((hex) => Number(hex) | 0);
      expect([Math.min(...values) < 0, Math.max(...values.map(Math.abs)) < 100]).toEqual([true, true]);
    }
  });
});

describe('a lesson starts some runs with lanes off', () => {
  const step = stepOf('else');

  it.each([
    ['$exec = S_MOV_B64 $sgpr0_sgpr1', '$exec = S_MOV_B64 -1'],
    ['S_XOR_B64 $exec, $sgpr0_sgpr1', 'S_XOR_B64 $exec, -1'],
  ])('so %s cannot be %s', (right, wrong) => {
    const [goal] = markAnswer(step, step.exercise.solution.replace(right, wrong)).goals;
    expect(goal.status).toBe('failed');
    expect(goal.counterexample.inputs.at(-1).name).toBe('EXEC');
  });

  it('unless its own solution needs them all', () => {
    const solution = step.exercise.solution.replace('S_MOV_B64 $sgpr0_sgpr1', 'S_MOV_B64 -1');
    const exercise = { ...step.exercise, sameResultsAs: 'start', solution };
    expect(markAnswer({ ...step, source: step.exercise.solution, exercise }, solution).status).toBe('passed');
  });
});
