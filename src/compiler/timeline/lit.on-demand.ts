// The code that only tests with CHECK lines need.
import { expectedTimeline } from './lit/expected.ts';
import { checksOf } from './lit/own-checks.ts';
import { verdictOn } from './lit/verdict.ts';

const code = { checksOf, expectedTimeline, verdictOn };

export default (): typeof code => code;
