import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { useShelf } from './draft-shelf.ts';
import { stubStorage } from './fake-browser.ts';
import { refreshProgress, saveWork, useProgress, workOn } from './lesson-progress.ts';

let storage;
let stored;

beforeEach(() => {
  storage = stubStorage();
  stored = storage.items;
  useProgress.setState({ work: {}, unsaved: [] });
  useShelf.setState({ drafts: [], unsaved: [] });
});
afterEach(() => vi.unstubAllGlobals());

const FORMAT_1 = '{"version":1,"source":"later","choice":2,"hintsSeen":1,"sawSolution":true,"solved":"right"}';
const KEY = 'mirscope.work.banks.repair';

test('format 1 is read and written as it always was', () => {
  stored.set(KEY, FORMAT_1);
  refreshProgress();
  expect(workOn('banks.repair')).toEqual({
    source: 'later',
    choice: 2,
    hintsSeen: 1,
    sawSolution: true,
    solved: 'right',
  });
  saveWork('banks.repair', { source: 'later' });
  expect(stored.get(KEY)).toBe(FORMAT_1);
});

test.each(['{', 'null', '[]', '{"version":1,"source":7}', '{"version":1,"choice":-1}'])(
  'the damaged record %s is passed over',
  (text) => {
    stored.set(KEY, text);
    refreshProgress();
    expect(useProgress.getState().work).toEqual({});
  },
);

test('a record of a later version is never overwritten', () => {
  stored.set(KEY, '{"version":2}');
  saveWork('banks.repair', { source: 'mine' });
  expect([stored.get(KEY), useProgress.getState().unsaved]).toEqual(['{"version":2}', ['banks.repair']]);
});

test('work that storage refuses stays in memory, and is saved once there is room', () => {
  saveWork('banks.repair', { source: 'old' });
  storage.isFull = true;
  saveWork('banks.repair', { source: 'new' });
  refreshProgress();
  expect(workOn('banks.repair').source).toBe('new');
  storage.isFull = false;
  saveWork('banks.repair', { hintsSeen: 1 });
  expect(JSON.parse(stored.get(KEY))).toEqual({ version: 1, source: 'new', hintsSeen: 1 });
  expect([useProgress.getState().unsaved, useShelf.getState().drafts]).toEqual([[], []]);
});

test('text from another tab that this one never saw becomes a draft', () => {
  saveWork('banks.repair', { source: 'mine' });
  stored.set(KEY, '{"version":1,"source":"theirs","hintsSeen":2}');
  saveWork('banks.repair', { source: 'mine again' });
  expect(useProgress.getState().work['banks.repair']).toEqual({ source: 'mine again', hintsSeen: 2 });
  expect(useShelf.getState().drafts.map(({ source }) => source)).toEqual(['theirs']);
});
