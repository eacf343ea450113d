import { expect, it } from 'vitest';
import { keysAt } from '../mir/read/header-schema.ts';
import { preparePaste } from './paste.ts';

it('takes LLVM IR for what it is when a block is named like a key of a header', () => {
  for (const key of keysAt([])) {
    const block = `${key}:\n  %sum = add i32 %x, 1\n  ret i32 %sum\n`;
    for (const start of ['', `  br label %${key}\n\n`]) {
      const text = `define i32 @f(i32 %x) {\n${start}${block}}\n`;
      expect(preparePaste(text)).toMatchObject({ language: 'ir', text, notes: [] });
    }
  }
});

it('finds a header with no name after a function of LLVM IR', () => {
  const text = 'define void @f() {\n  ret void\n}\nbody:\n  bb.0:\n    S_ENDPGM 0\n';
  expect(preparePaste(text).language).toBe('mir');
});
