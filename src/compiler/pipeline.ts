// The pass table, and the running of one pass.
import type { FunctionProperties } from './mir/function-info.ts';
import { MalformedOperand } from './mir/instruction.ts';
import { allocate } from './passes/allocate/pass.ts';
import { legalizeBanks } from './passes/banks/uniformity-legalize/pass.ts';
import { selectBanks } from './passes/banks/classic/pass.ts';
import { expandPseudos } from './passes/expand/pass.ts';
import { lowerLaneMasks } from './passes/lane-masks/pass.ts';
import { legalize } from './passes/legalize/pass.ts';
import { selectInstructions } from './passes/select/pass.ts';
import { selectUniformBanks } from './passes/banks/uniformity-assign/pass.ts';
import { NotModelled, PassFailure, Rejection } from './rewrite/failures.ts';
import type { Pass, PassInput } from './rewrite/pass.ts';
import { ReplayStop } from './rewrite/trace.ts';
import { suggestionFor } from './syntax/diagnostics.ts';
import type { BankSelector, StageId } from './views/types.ts';

export const TRANSLATOR = 'irtranslator';

export const STAGE_LABELS: Readonly<Record<StageId, string>> = {
  input: 'Input',
  translate: 'Translate',
  legalize: 'Legalize',
  lanemasks: 'Lane masks',
  banks: 'Banks',
  select: 'Select',
  allocate: 'Allocate',
  expand: 'Expand',
};

export const STAGE_ORDER = Object.keys(STAGE_LABELS) as StageId[];

export interface PassEntry {
  readonly pass: Pass;
  readonly stage: StageId;
  /** Set on the passes that belong to only one of the two bank selectors. */
  readonly banks?: BankSelector;
  /** llc sets this property even when the pass fails. */
  readonly sets?: keyof FunctionProperties;
  readonly skipsRejected: boolean;
}

/** In pipeline order. The translator is not here: it is made for each IR function. */
export const PASSES: readonly PassEntry[] = [
  { pass: legalize, stage: 'legalize', sets: 'legalized', skipsRejected: true },
  { pass: lowerLaneMasks, stage: 'lanemasks', skipsRejected: false },
  { pass: selectBanks, stage: 'banks', banks: 'classic', sets: 'regBankSelected', skipsRejected: true },
  { pass: selectUniformBanks, stage: 'banks', banks: 'uniformity', sets: 'regBankSelected', skipsRejected: true },
  { pass: legalizeBanks, stage: 'banks', banks: 'uniformity', skipsRejected: true },
  { pass: selectInstructions, stage: 'select', sets: 'selected', skipsRejected: true },
  { pass: allocate, stage: 'allocate', skipsRejected: true },
  { pass: expandPseudos, stage: 'expand', skipsRejected: false },
];

export function findPass(name: string): PassEntry | undefined {
  return PASSES.find(({ pass }) => pass.name === name);
}

/** Ends a message about a pass that `findPass` does not find. */
export function suggestPass(name: string): string {
  return suggestionFor(
    name,
    PASSES.map(({ pass }) => pass.name),
  );
}

export function passesFor(banks: BankSelector): PassEntry[] {
  return PASSES.filter((entry) => (entry.banks ?? banks) === banks);
}

/** Runs a pass, and returns what stopped it, if anything did. */
export function runPass({ pass, stage, sets, skipsRejected }: PassEntry, input: PassInput): PassFailure | undefined {
  const { fn } = input;
  let failure: PassFailure | undefined;
  try {
    const isSkipped = (skipsRejected && fn.properties.failedISel) || (fn.blocks.length === 0 && stage !== 'translate');
    if (!isSkipped) pass.run(input);
  } catch (error) {
    if (error instanceof ReplayStop) throw error;
    failure = asFailure(error, pass);
  }
  if (failure instanceof Rejection) fn.properties.failedISel = true;
  if (sets) fn.properties[sets] = true;
  return failure;
}

/** A pass that trips over its input has no answer for it, and must not take the other functions down too. */
function asFailure(error: unknown, pass: Pass): PassFailure {
  if (error instanceof PassFailure) return error;
  if (error instanceof MalformedOperand) return new NotModelled(error.message, error.instruction);
  return Object.assign(new NotModelled(`this form of input to ${pass.name}`), { cause: error });
}
