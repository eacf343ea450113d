// Short cuts through the third lab, and other honest ways through it.
import { expect, test } from 'vitest';
import { COURSE } from './course.ts';
import { markAnswer } from './marking.ts';

const stepOf = (id) => COURSE.flatMap(({ steps }) => steps).find((each) => each.id === id);

function marked(id, base, ...edits) {
  const step = stepOf(id);
  const start = base === 'source' ? step.source : step.exercise.solution;
  const answer = edits.reduce((text, [from, to]) => {
    expect(text).toMatch(from);
    return text.replace(from, to);
  }, start);
  return markAnswer(step, answer);
}

const RESULTS = /^It goes wrong/;
const SWAPPED = [/(.*%b = load.*\n)(.*store.*\n)/, '$2$1'];

test.each([
  ['drops a test', RESULTS, 'one-if', 'source', ['br i1 %below, label %write, label %done', 'br label %write']],
  ['stores in every lane', RESULTS, 'one-if', 'solution', [/br i1 %both.*/, 'br label %write']],
  ['takes either test', RESULTS, 'one-if', 'solution', ['and i1', 'or i1']],
  ['makes one trip', RESULTS, 'together', 'solution', ['eq i32 %j, %extra', 'eq i32 %j, %j']],
  ['leaves x out', RESULTS, 'together', 'solution', ['add i32 %x, %j', 'add i32 0, %j']],
  ['clamps one end', RESULTS, 'clamp', 'source', ['COPY %y', 'COPY %t']],
  ['multiplies by 64', RESULTS, 'inline', 'source', ['i32 65', 'i32 64']],
  ['is off by one', RESULTS, 'inline', 'solution', ['ule', 'ult']],
  [
    'works the constant out',
    /^It has (1|4)/,
    'inline',
    'source',
    [/%k:.*/, '%m:_(s32) = G_CONSTANT i32 64\n    %n:_(s32) = G_CONSTANT i32 1\n    %k:_(s32) = G_ADD %m, %n'],
  ],
  ['moves a line', /^It has 2\d by/, 'alias', 'source', SWAPPED],
  ['copies one row', RESULTS, 'alias', 'solution', [/.*store <16 x i32> %b.*/, '']],
  ['asks for the waves', /^It spills/, 'alias', 'source', ['%out) {', '%out) "amdgpu-waves-per-eu"="10,10" {']],
  ['forgets b', RESULTS, 'no-spill', 'source', ['G_MUL %a, %b', 'G_MUL %a, %a']],
  ['raises the budget', /^It has 1\./, 'no-spill', 'source', [/^/, '# RUN: llc -mcpu=gfx900 -vgpr-budget=64 %s\n']],
  [
    'spills by hand',
    /on the stack/,
    'no-spill',
    'source',
    ['body:', 'stack:\n  - { id: 0, size: 4, alignment: 4 }\nbody:'],
    ['%zero:', '%slot:_(p5) = G_FRAME_INDEX %stack.0\n    G_STORE %a, %slot :: (store (s32), addrspace 5)\n    %zero:'],
    [/%bias:.*/, '%c:_(s32) = G_LOAD %slot :: (load (s32), addrspace 5)\n    %bias:_(s32) = G_MUL %c, %b'],
  ],
])('an answer that %s fails', (_, reason, ...answer) => {
  const { status, goals } = marked(...answer);
  expect(status).toBe('failed');
  expect(goals.find((goal) => goal.status === 'failed').detail).toMatch(reason);
});

test.each([
  ['one-if', 'solution', ['and i1 %above, %below', 'select i1 %above, i1 %below, i1 false']],
  ['clamp', 'source', [/%y:.*/, '%y:_(s32) = G_SMIN %t, %high']],
  ['alias', 'source', ['addrspace(1) %in,', 'addrspace(1) noalias %in,']],
  ['alias', 'source', ['addrspace(1) %out)', 'addrspace(1) noalias %out)']],
])('%s has another answer that passes', (...answer) => expect(marked(...answer).status).toBe('passed'));

test.each(['line', 'spiller'])('%s is not passed with no reply, one reply for all, or a list of guesses', (id) => {
  const step = stepOf(id);
  const replies = step.exercise.solution.split('\n');
  const answers = ['', ...replies.map((reply) => `${reply}\n`.repeat(3)), `${replies.join(' ')}\n`.repeat(3)];
  expect(new Set(answers.map((answer) => markAnswer(step, answer).status))).toEqual(new Set(['failed']));
});
