// The scheduler, which only optimizing needs.
import { schedule } from '../passes/schedule/pass.ts';

const code = { schedule };

export default (): typeof code => code;
