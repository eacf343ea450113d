// The code that only LLVM IR needs.
import { prepare } from '../passes/prepare/pass.ts';
import { isPrepared } from '../passes/prepare/recognise.ts';
import { translator } from '../passes/translate/pass.ts';
import { printRow } from '../syntax/ir/print/rows.ts';
import { copyOfIr } from './ir-code.ts';
import { printModuleWith, readIrFunctions } from './ir-source.ts';

const code = { readIrFunctions, copyOfIr, printRow, printModuleWith, isPrepared, prepare, translator };

export default (): typeof code => code;
