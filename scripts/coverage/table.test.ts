import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { COVERAGE_PAGE, withCoverageTable } from './table.ts';

it('the coverage page lists the current rules (npm run generate:coverage)', () => {
  const page = readFileSync(COVERAGE_PAGE, 'utf8');
  expect(page).toBe(withCoverageTable(page));
});
