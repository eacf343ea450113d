import { expect, test } from 'vitest';
import { readInlines, readMarkup } from './markup.ts';

const plain = (text) => ({ kind: 'text', text });

test('paragraphs, lists and code', () => {
  expect(readMarkup('One\ntwo:\n- a\n  b\n- c\n\n1. d\n\n```mir\n- %x\n\n  %y\n```\nEnd')).toEqual([
    { kind: 'paragraph', content: [plain('One two:')] },
    { kind: 'list', isNumbered: false, items: [[plain('a b')], [plain('c')]] },
    { kind: 'list', isNumbered: true, items: [[plain('d')]] },
    { kind: 'code', lines: ['- %x', '  %y'] },
    { kind: 'paragraph', content: [plain('End')] },
  ]);
});

test('styles and links', () => {
  expect(readInlines('`a*b*c`**b***i*[v](#cpu=tahiti)[w](https://llvm.org/)')).toEqual([
    { kind: 'code', text: 'a*b*c' },
    { kind: 'strong', text: 'b' },
    { kind: 'emphasis', text: 'i' },
    { kind: 'view', text: 'v', target: 'cpu=tahiti' },
    { kind: 'link', text: 'w', target: 'https://llvm.org/' },
  ]);
});

test.each([
  '<b>x</b>',
  '[x](javascript:alert)',
  '[x](data:text/html,x)',
  '[x](//example.org)',
  'a * b * c',
  'a*b*c',
  'row[i](j)',
])('%s stays text', (text) => expect(readInlines(text)).toEqual([plain(text)]));
