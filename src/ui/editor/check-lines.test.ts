import { expect, it } from 'vitest';
import { checkRuns } from './check-lines.ts';

it('finds runs of FileCheck lines, and leaves RUN lines and prose', () => {
  const lines = [
    '# RUN: llc',
    '# RUN: llc',
    '; Note: a',
    '; Note: b',
    '  ; GFX9-LABEL: f',
    '  ;',
    '  ; GFX10-NEXT: x',
    '  S_NOP 0',
    '; CHECK: alone',
  ];
  expect(checkRuns(lines)).toEqual([{ start: 5, end: 7 }]);
});
