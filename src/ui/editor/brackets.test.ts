import { expect, test } from 'vitest';
import { matchingBrackets } from './brackets.ts';

/** The cursor is at `^`. Matched brackets come back as `@`. */
function marked(text) {
  const rows = text.split('\n');
  const line = rows.findIndex((row) => row.includes('^')) + 1;
  const column = rows[line - 1].indexOf('^') + 1;
  const lines = rows.map((row) => [...row.replace('^', '')]);
  const model = { getLineCount: () => lines.length, getLineContent: (number) => lines[number - 1].join('') };
  for (const place of matchingBrackets(model, { line, column })) lines[place.line - 1][place.column - 1] = '@';
  return lines.map((row) => row.join('')).join('\n');
}

test.each([
  ['G_LOAD %0 :: ^(load (s32), addrspace 1)', 'G_LOAD %0 :: @load (s32), addrspace 1@'],
  ['(load (s32), addrspace 1)^', '@load (s32), addrspace 1@'],
  ['%0:_(^<4 x s32>)', '%0:_(@4 x s32@)'],
  ['[2 x <{ i8, <2 x i16>}>^ ]', '[2 x @{ i8, <2 x i16>}@ ]'],
  [
    'define void @f() #0 ^{\n  call void asm "}", ""() ; }\n}',
    'define void @f() #0 @\n  call void asm "}", ""() ; }\n@',
  ],
  ['switch i32 %a, label %b [\n  i32 0, label %c\n^]', 'switch i32 %a, label %b @\n  i32 0, label %c\n@'],
  ['#dbg_value^(i32 %a, !1)', '#dbg_value@i32 %a, !1@'],
])('%j', (text, expected) => expect(marked(text)).toBe(expected));

test.each(['^(load\n(s32))', '; ^(a remark)', 'a ^b (c)', '^'])('nothing matches in %j', (text) =>
  expect(marked(text)).toBe(text.replace('^', '')),
);
