// The code that only LLVM IR needs.
import { translator } from '../passes/translate/pass.ts';
import { readIr } from '../syntax/ir/read.ts';

const code = { readIr, translator };

export default (): typeof code => code;
