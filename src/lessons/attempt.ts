// One text, compiled as an exercise prescribes. Its own RUN line and attributes choose neither the GPU nor the stages.
import { type Code, mirOf } from '../compiler/driver/code.ts';
import type { Choices } from '../compiler/driver/entries.ts';
import { impliedStage, passesBetween } from '../compiler/driver/plan.ts';
import { isError, readSource } from '../compiler/driver/source.ts';
import { findStage, INPUT, STAGES } from '../compiler/driver/stages.ts';
import type { MachineFunction } from '../compiler/mir/function.ts';
import { type Subtarget, UnknownTarget } from '../compiler/target/subtarget.ts';
import { lastReached } from '../compiler/timeline/timeline.ts';
import { type Setting, tracedTimeline } from '../compiler/timeline/traced.ts';
import type { StageId } from '../compiler/views/types.ts';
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
  readonly choices: Choices;
}

export class Attempt {
  readonly target: Subtarget;

  private constructor(
    private readonly code: Code,
    private readonly setting: Setting,
  ) {
    this.target = setting.target;
  }

  /** Throws `Obstacle`. */
  static read(text: string, cpu: string, vgprBudget?: number): Attempt {
    if (text.length > LIMITS.sourceCharacters)
      throw new Obstacle(`The code is longer than the limit of ${LIMITS.sourceCharacters} characters.`);
    try {
      const source = readSource(text, { cpu, vgprBudget, picks: { cpu, features: '' }, unknown: [] });
      const { functions, diagnostics } = source;
      const error = diagnostics.find(isError);
      if (error) throw new Obstacle(`Line ${error.span.line}: ${error.message}`);
      if (functions.length !== 1) throw new Obstacle(`The code must have one function, and has ${functions.length}.`);
      const [{ code, target, notModelled }] = functions;
      if (!code) throw new Obstacle(`Not modelled here: ${notModelled}.`, true);
      return new Attempt(code, { ...source, target });
    } catch (error) {
      throw error instanceof UnknownTarget ? new Obstacle(error.message) : error;
    }
  }

  /** The first stage that the text has not been through. */
  firstStage(choices: Choices): StageId {
    return impliedStage(this.code, choices).key;
  }

  /** The function as it leaves the route's last stage. LLVM IR is always translated. Throws `Obstacle`. */
  after({ from, to, choices }: Route): MachineFunction {
    const passes = passesBetween(this.code, choices, findStage(from)!, findStage(to));
    const last = lastReached(tracedTimeline(this.code, passes, this.setting));
    const [stop, { label }] = [last.stop(), last.traits];
    if (stop?.kind === 'not modelled') throw new Obstacle(`${label} does not model this: ${stop.message}`, true);
    if (stop) throw new Obstacle(`${label} rejects this code: ${stop.message}`);
    const after = mirOf(last.code())!;
    if (after.properties.failedISel) throw new Obstacle('The code is marked failedISel, so no pass will touch it.');
    return after;
  }
}

export function lastOf(stages: readonly StageId[]): StageId {
  return (STAGES.findLast(({ key }) => stages.includes(key)) ?? INPUT).key;
}
