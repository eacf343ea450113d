// Only optimizing needs this.
import { fold } from '../passes/fold/pass.ts';

const code = { fold };

export default (): typeof code => code;
