// The code that only assembly needs.
import { readAssembly } from '../syntax/assembly/read.ts';

const code = { readAssembly };

export default (): typeof code => code;
