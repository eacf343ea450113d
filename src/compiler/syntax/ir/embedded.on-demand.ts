// MIR that has no module needs no reader of LLVM IR.
import { readEmbedded } from './embedded.ts';

export default (): typeof readEmbedded => readEmbedded;
