import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { editSource, select } from './store.ts';
import { pauseInTyping } from './typing-pause.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  ['no further key', []],
  ['more keys', ['ab', 'abc', 'abcd']],
  ['keys that undo each other', ['ab', 'a', 'ab', 'a']],
])('a pause is counted from the last edit, after %s', async (_, texts) => {
  editSource('a');
  const paused = vi.fn();
  void pauseInTyping(300).then(paused);
  for (const text of texts) {
    await vi.advanceTimersByTimeAsync(140);
    editSource(text);
  }
  await vi.advanceTimersByTimeAsync(299);
  expect(paused).not.toHaveBeenCalled();
  // Moving the cursor is not typing.
  select({ kind: 'line', line: 1 });
  await vi.advanceTimersByTimeAsync(1);
  expect(paused).toHaveBeenCalledOnce();
});
