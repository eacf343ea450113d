// The code that only LLVM IR needs.
import { translator } from '../passes/translate/pass.ts';
import { readIrFunctions } from './ir-source.ts';

const code = { readIrFunctions, translator };

export default (): typeof code => code;
