// One text, compiled as an exercise prescribes. Its own RUN line and attributes choose neither the GPU nor the stages.
import type { MachineFunction } from '../compiler/mir/function.ts';
import { findPass, STAGE_LABELS, STAGE_ORDER, TRANSLATOR } from '../compiler/pipeline.ts';
import { impliedStage, passNamesBetween } from '../compiler/plan.ts';
import { NotModelled } from '../compiler/rewrite/failures.ts';
import { isError, readSource, type SourceFunction } from '../compiler/source.ts';
import { type Subtarget, UnknownTarget } from '../compiler/target/subtarget.ts';
import { runStages } from '../compiler/views/stages.ts';
import type { BankSelector, StageId } from '../compiler/views/types.ts';
import { LIMITS } from './limits.ts';

/** Why a goal cannot be judged. `isUndecided` marks a gap in MIRscope, which is no fault of the student's. */
export class Obstacle extends Error {
  constructor(
    message: string,
    readonly isUndecided = false,
  ) {
    super(message);
  }
}

export interface Route {
  readonly from: StageId;
  readonly to: StageId;
  readonly banks: BankSelector;
}

export class Attempt {
  readonly target: Subtarget;
  /** The first stage that the text has not been through. */
  readonly firstStage: StageId;

  private constructor(private readonly entry: SourceFunction) {
    this.target = entry.target;
    this.firstStage = impliedStage(entry);
  }

  /** Throws `Obstacle`. */
  static read(text: string, cpu: string): Attempt {
    if (text.length > LIMITS.sourceCharacters)
      throw new Obstacle(`The code is longer than the limit of ${LIMITS.sourceCharacters} characters.`);
    try {
      const { functions, diagnostics } = readSource(text, { cpu, picks: { cpu, features: '' }, unknown: [] });
      const error = diagnostics.find(isError);
      if (error) throw new Obstacle(`Line ${error.span.line}: ${error.message}`);
      if (functions.length !== 1) throw new Obstacle(`The code must have one function, and has ${functions.length}.`);
      if (!functions[0].fn) throw new Obstacle(`Not modelled here: ${functions[0].notModelled}.`, true);
      return new Attempt(functions[0]);
    } catch (error) {
      throw error instanceof UnknownTarget ? new Obstacle(error.message) : error;
    }
  }

  /** The function as it leaves the route's last stage. LLVM IR is always translated. Throws `Obstacle`. */
  after({ from, to, banks }: Route): MachineFunction {
    const { fn, translator } = this.entry;
    const names = passNamesBetween(from, to, banks).filter((name) => name !== TRANSLATOR);
    const passes = [...(translator ? [translator] : []), ...names.map((name) => findPass(name)!)];
    const { id, after, failure } = runStages(fn!, passes, this.target).at(-1)!;
    if (failure instanceof NotModelled)
      throw new Obstacle(`${STAGE_LABELS[id]} does not model this: ${failure.message}`, true);
    if (failure) throw new Obstacle(`${STAGE_LABELS[id]} rejects this code: ${failure.message}`);
    if (after.properties.failedISel) throw new Obstacle('The code is marked failedISel, so no pass will touch it.');
    return after;
  }
}

export function lastOf(stages: readonly StageId[]): StageId {
  return STAGE_ORDER.findLast((stage) => stages.includes(stage)) ?? 'input';
}
