// What the pass table can say of a stage and of its passes.
import type { FunctionProperties } from '../mir/function-info.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { IrPass, Pass, PassInput } from '../rewrite/pass.ts';
import type { IrDefinition } from '../ir/definition.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Code, Language } from './code.ts';

/** `classic` is regbankselect; `uniformity` is amdgpu-regbankselect with amdgpu-regbanklegalize. */
export type BankSelector = 'classic' | 'uniformity';

/** The switches that decide which of the table's passes run. */
export interface Choices {
  readonly banks: BankSelector;
  /** The combiners run, as they do in a whole run of llc at any `-O`. With `early`, only passes that are `isEarly` do. */
  readonly optimizes: boolean | 'early';
}

/** What views know of a stage, whichever source its timeline has. */
export interface StageTraits {
  readonly label: string;
  /** One sentence on what it is for. */
  readonly purpose: string;
  readonly author: 'input' | 'equals llc' | 'ours' | 'llc itself';
  /** The language of its output. */
  readonly language: Language;
  /** It is left out of the list of stages where it changes nothing. */
  readonly hidesWhenIdle?: boolean;
  /** The choice that picks its passes, which the page offers beside it. */
  readonly choice?: keyof Choices;
  /** It replaces virtual registers with physical ones. */
  readonly assignsRegisters?: boolean;
  /** It turns copies of tuples into moves. */
  readonly expandsCopies?: boolean;
}

export type StageFlag = 'legalized' | 'regBankSelected';

export interface StageEntry extends StageTraits {
  /** Its key. Where it recurs in the table, the later keys are `id.2`, `id.3` and so on. */
  readonly id: string;
  readonly passes: readonly PassEntry[];
  /** The language of its input, if not that of its output. */
  readonly reads?: Language;
  /** MIR that names no pass joins at the first stage that is due. */
  isDueFor?(fn: MachineFunction): boolean;
  /** Input that starts here is taken to have these. */
  readonly assumes?: readonly StageFlag[];
  /** A stage that runs first, when a choice replaces the passes that a RUN line names here. */
  readonly reliesOn?: string;
  /** The flag with which llc, given LLVM IR, stops at this stage's output. */
  readonly llcStop?: string;
}

export interface PassEntry {
  /** As `-run-pass` spells it. */
  readonly name: string;
  /** A function, so that the code may load on demand. */
  code(): Pass | IrPass | TranslatingPass;
  /** It is in the pipeline only under these choices. */
  readonly only?: Partial<Choices>;
  /** It optimizes before the legalizer, which is all the optimizing that the first release did. */
  readonly isEarly?: boolean;
  /** llc sets this property even when the pass fails. */
  readonly sets?: keyof FunctionProperties;
  /** It also runs on a function that is marked `failedISel`. */
  readonly takesRejected?: boolean;
  /** What the command says, once, of running it on this input. */
  note?(input: Code): string | undefined;
  /** What the command warns of in its result. */
  warning?(fn: MachineFunction, target: Subtarget): string | undefined;
}

/** Where llc is told to start. */
export interface Limits {
  /** It starts with this pass. */
  readonly isFirst?: boolean;
}

/** Fills an empty function from LLVM IR. */
export interface TranslatingPass extends Omit<Pass, 'run'> {
  translate(definition: IrDefinition, input: PassInput): void;
}
