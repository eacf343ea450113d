import { expect, test } from 'vitest';
import { LIMITS, sizeRefusal } from './limits.ts';

test.each([
  ['LF', ['\n']],
  ['CRLF', ['\r\n']],
  ['CR', ['\r']],
  ['mixed', ['\n', '\r\n', '\r', ' \n']],
])('%s line ends count once each towards the limit', (_, lineEnds) => {
  const atLimit = lineEnds.join('').repeat(LIMITS.lines / lineEnds.length) + ' ';
  expect(sizeRefusal(atLimit)).toBeUndefined();
  expect(sizeRefusal(atLimit + lineEnds[0])).toContain('too many lines');
  expect(sizeRefusal(atLimit.repeat(2))).toContain('too many lines');
});
