import { expect, test } from 'vitest';
import { COURSE } from './course.ts';
import handIn from './fixtures/answers-that-must-fail.json';
import { markAnswer } from './marking.ts';

const stepOf = (id) => COURSE.flatMap(({ steps }) => steps).find((each) => each.id === id);
const [swap, pack] = [stepOf('swap'), stepOf('pack')];
const packedWith = (register) =>
  pack.exercise.solution
    .replace('$sgpr3 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 64, 0', `$&\n    ${register} = S_MOV_B32 $sgpr3`)
    .replace('$sgpr1, $sgpr3', `$sgpr1, ${register}`);

test.each(handIn.answers)('an answer to $step that hides a value fails', ({ step, source }) => {
  expect(markAnswer(stepOf(step), source).status).toBe('failed');
});

test.each([
  ['is virtual', swap, swap.source.replace('$vgpr2 =', '%t:vgpr_32 =').replace('$vgpr2', '%t')],
  ['is virtual', pack, pack.exercise.solution.replace('$sgpr3 =', '%n:sreg_32_xm0_xexec =').replace('$sgpr3', '%n')],
  ['has no AGPRs', swap, handIn.answers[0].source],
  ['`$vcc_lo`, a special register', pack, packedWith('$vcc_lo')],
  ['`$m0`, a special register', pack, packedWith('$m0')],
  ['belongs to the trap handler', pack, packedWith('$ttmp4')],
])('a goal on registers is not met where one %s', (reason, step, answer) => {
  expect(markAnswer(step, answer).goals.at(-1)).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining(reason),
  });
});

test('a count says whose it is', () => {
  const step = stepOf('eight-waves');
  expect(markAnswer(step, step.source).goals.at(-1).detail).toBe('It has 6 with MIRscope’s allocator.');
});
