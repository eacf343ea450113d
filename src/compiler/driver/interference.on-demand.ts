// The allocator's own view of which values clash, for the graph on the page.
import { dwordsIn, Interference } from '../passes/allocate/interference.ts';

export type { Interference, Relation } from '../passes/allocate/interference.ts';

const code = { Interference, dwordsIn };

export default (): typeof code => code;
