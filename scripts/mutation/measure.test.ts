import { expect, it } from 'vitest';
import { check } from '../../src/compiler/index.ts';
import { generatedSubjects, lessonSubjects, measure } from './measure.ts';
import { refereeDifference } from './referee.ts';

it('the referee tells a change of behaviour from a change of text', () => {
  const { text } = lessonSubjects().find(({ text }) => text.includes('G_UMAX %a, %b'));
  expect(refereeDifference(text, text.replace('G_UMAX %a, %b', 'G_UMAX %b, %a'), 1000)).toBe(false);
  expect(refereeDifference(text, text.replace('G_UMAX', 'G_SMAX'), 1000)).toContain('$vgpr0=');
});

it('a slice of mutants is caught, and nothing else is', () => {
  const subjects = [...generatedSubjects(6, 1), ...lessonSubjects().slice(0, 5)];
  const outcomes = subjects.flatMap((subject) => measure(subject, 1, 1));
  expect(outcomes.filter(({ fate }) => fate === 'missed' || fate === 'unconfirmed')).toEqual([]);
  expect(outcomes.filter(({ fate }) => fate === 'caught').length).toBeGreaterThan(20);
});

// LLVM drops some source modifiers, and the check reports that.
it.each(generatedSubjects(8, 50).filter(({ text }) => !/G_F(NEG|ABS)/.test(text)))(
  '$name is the same at every stage',
  ({ name, text }) => expect(check([], [{ name, text }])).toMatchObject({ status: 0 }),
);
