import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findFixtures } from '../fixtures/files.ts';
import { faultIn, makeTrial } from './trial.ts';

const samples = findFixtures().map((path) => readFileSync(path, 'utf8'));

test.each([0, 100, 200, 300])(
  'damaged input gets an answer or a plain message, from seed %i',
  { timeout: 120_000 },
  (first) => {
    for (let seed = first; seed < first + 100; seed++) {
      const trial = makeTrial(samples, seed);
      expect(faultIn(trial), `${trial.args.join(' ')}\n${trial.source}`).toBeUndefined();
    }
  },
);
