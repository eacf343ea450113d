import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { OPCODES_PAGE, opcodesPage } from './table.ts';

it('the page of opcodes lists the current rules (npm run generate:coverage)', () => {
  expect(readFileSync(OPCODES_PAGE, 'utf8')).toBe(opcodesPage());
});
