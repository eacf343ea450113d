// Rewrites the table of what is modelled at the end of docs/coverage.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { COVERAGE_PAGE, withCoverageTable } from './coverage/table.ts';

writeFileSync(COVERAGE_PAGE, withCoverageTable(readFileSync(COVERAGE_PAGE, 'utf8')));
