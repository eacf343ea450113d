import { beforeEach, expect, test } from 'vitest';
import { enterText } from './pasting.ts';
import { configure, openDocument, useStore } from './store.ts';

const FILE = '# RUN: llc -mcpu=gfx900 -run-pass=legalizer %s\nname: first\nbody: |\n  bb.0:\n    S_ENDPGM 0\n';
const OTHER = FILE.replace('first', 'second');
const OPTIONS = { cpu: 'gfx1100', runLine: 1, stage: 'select', from: 'banks', functionName: 'first', compare: 'fiji' };

const paste = (text) => enterText(text, text);
const settings = () => [useStore.getState().options, useStore.getState().origin.title];

beforeEach(() => openDocument({ kind: 'draft', id: 'a', title: 'first.mir' }, FILE, OPTIONS));

test.each([
  ['another function', OTHER],
  ['another RUN line', FILE.replace('%s', '-verify-machineinstrs %s')],
  ['LLVM IR', 'define void @first() {\n  ret void\n}\n'],
  ['loose instructions', 'S_ENDPGM 0'],
  ['nothing', ''],
])('%s, pasted over all, drops the settings, and undoing brings them back', (_, text) => {
  paste(text);
  expect(settings()).toEqual([{}, '']);
  paste(FILE);
  expect(settings()).toEqual([OPTIONS, 'first.mir']);
});

test('a new version of the same file keeps them, even with other line ends', () => {
  paste(FILE.replace('S_ENDPGM 0', 'S_NOP 0').replaceAll('\n', '\r\n'));
  expect(settings()).toEqual([OPTIONS, 'first.mir']);
});

test('an edit of a part keeps them', () => {
  enterText(OTHER, 'second');
  expect(settings()).toEqual([OPTIONS, 'first.mir']);
});

test('a GPU that was chosen in an empty editor applies to what is pasted', () => {
  paste('');
  configure({ cpu: 'tahiti' });
  paste('S_ENDPGM 0');
  expect(useStore.getState().options).toEqual({ cpu: 'tahiti' });
});

test('a lesson keeps its step’s settings', () => {
  openDocument({ kind: 'lesson', id: 'a.b', title: 'Lesson' }, FILE, OPTIONS);
  paste(OTHER);
  expect(settings()).toEqual([OPTIONS, 'Lesson']);
});
