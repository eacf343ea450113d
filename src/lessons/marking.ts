// Marks an answer to an exercise, by compiling it and by running it. The page and `mirscope grade` share this.
import { INPUT_KEY } from '../compiler/driver/stage-names.ts';
import type { MachineFunction } from '../compiler/mir/function.ts';
import { Trials, type Verdict } from '../compiler/run/check.ts';
import { Inputs } from '../compiler/run/inputs.ts';
import { Signature } from '../compiler/run/signature.ts';
import { VERSION_SCOPE } from '../compiler/timeline/checks.ts';
import type { InputView, ValueKind } from '../compiler/views/run-types.ts';
import { inputViews } from '../compiler/views/runs.ts';
import type { StageId } from '../compiler/views/types.ts';
import { Attempt, lastOf, Obstacle, type Route } from './attempt.ts';
import { goalsOf, gpuOf, stagePhrase } from './goals.ts';
import type { Version } from './hiding-places.ts';
import { type Finding, measure } from './measure.ts';
import { type Check, type CodeStep, type ExerciseStep, isSearch } from './schema.ts';
import { judgeReplies } from './search.ts';
import { choicesIn } from './step-view.ts';

/** `undecided`: MIRscope cannot tell, so a person must look. */
export type Status = 'passed' | 'failed' | 'undecided';

export interface Counterexample {
  /** What the registers held at the start, in the lane at fault. */
  readonly inputs: readonly InputView[];
  readonly expected: string;
  readonly actual: string;
  readonly kind: ValueKind | undefined;
}

export interface GoalMark {
  readonly goal: string;
  readonly status: Status;
  readonly detail: string;
  readonly counterexample?: Counterexample;
}

export interface Mark {
  readonly status: Status;
  /** Why no goal could be judged. */
  readonly problem?: string;
  readonly goals: readonly GoalMark[];
}

type Judgement = Finding & Pick<GoalMark, 'counterexample'>;

export function markAnswer(step: ExerciseStep, answer: string): Mark {
  try {
    const judges = isSearch(step) ? judgeReplies(step, answer).map((each) => () => each) : judgesOf(step, answer);
    const goals = goalsOf(step).map((goal, index) => ({ goal, ...settle(judges[index]) }));
    const worst = (['failed', 'undecided'] as const).find((status) => goals.some((goal) => goal.status === status));
    return { status: worst ?? 'passed', goals };
  } catch (error) {
    const { status, detail } = blockedBy(error);
    return { status, problem: detail, goals: [] };
  }
}

function judgesOf(step: CodeStep, answer: string): (() => Judgement)[] {
  const marker = new Marker(step, answer);
  return [() => marker.compareResults(), ...step.exercise.checks.map((check) => () => marker.measure(check))];
}

function settle(judge: () => Judgement): Omit<GoalMark, 'goal'> {
  try {
    const { isMet, ...rest } = judge();
    return { status: isMet ? 'passed' : 'failed', ...rest };
  } catch (error) {
    return blockedBy(error);
  }
}

function blockedBy(error: unknown): Pick<GoalMark, 'status' | 'detail'> {
  if (!(error instanceof Obstacle)) throw error;
  return { status: error.isUndecided ? 'undecided' : 'failed', detail: error.message };
}

class Marker {
  private readonly attempt: Attempt;
  private readonly reference: MachineFunction;
  private readonly solution: MachineFunction;
  private readonly route: Omit<Route, 'to'>;

  constructor(
    private readonly step: CodeStep,
    private readonly answer: string,
  ) {
    const { source, exercise } = step;
    try {
      const solution = Attempt.read(exercise.solution, gpuOf(step), step.view.vgprs);
      const choices = choicesIn(step);
      this.route = { from: solution.firstStage(choices), choices };
      const reference =
        exercise.sameResultsAs === 'start' ? Attempt.read(source, gpuOf(step), step.view.vgprs) : solution;
      this.solution = solution.after({ ...this.route, to: INPUT_KEY });
      this.reference = reference.after({ ...this.route, to: INPUT_KEY });
    } catch (error) {
      throw new Obstacle(`The lesson’s own code is at fault. ${blockedBy(error).detail}`, true);
    }
    this.attempt = Attempt.read(answer, gpuOf(step), step.view.vgprs);
  }

  measure(check: Check): Finding {
    const attempt = check.cpu ? Attempt.read(this.answer, check.cpu, this.step.view.vgprs) : this.attempt;
    const versionOf = (text: Attempt): Version => ({
      written: text.after({ ...this.route, to: INPUT_KEY }),
      staged: text.after({ ...this.route, to: check.after }),
    });
    const solution = (): Version =>
      versionOf(Attempt.read(this.step.exercise.solution, check.cpu ?? gpuOf(this.step), this.step.view.vgprs));
    return measure(check, versionOf(attempt), solution, attempt.target);
  }

  /** Also runs the last stage that is measured, so that the code which is counted is code that works. */
  compareResults(): Judgement {
    const { trials: waves, inputs, checks } = this.step.exercise;
    const { target } = this.attempt;
    const signature = new Signature(this.reference, target, this.attempt.after({ ...this.route, to: INPUT_KEY }));
    const trials = this.fairTrials(
      Trials.choose(this.reference, target, { waves, given: { registers: inputs } }, signature),
    );
    const written = this.compareAfter(INPUT_KEY, trials, signature);
    const last = lastOf(checks.flatMap(({ cpu, after }) => (cpu ? [] : after)));
    return written.isMet && last !== INPUT_KEY ? this.compareAfter(last, trials, signature) : written;
  }

  /** An answer may assume what the lesson's own solution does: that pointers do not alias, or that all lanes are on. */
  private fairTrials(trials: Trials): Trials {
    if (this.step.exercise.sameResultsAs === 'solution') return trials;
    const overlaps = ({ hasOverlap }: Inputs): boolean => hasOverlap;
    const hasLanesOff = (inputs: Inputs): boolean => inputs.hasLanesOff;
    const narrower = [trials, trials.without(overlaps), trials.without(hasLanesOff)];
    const holds = (each: Trials): boolean => each.judge(this.solution, VERSION_SCOPE).kind !== 'different';
    return narrower.find(holds) ?? narrower[1].without(hasLanesOff);
  }

  private compareAfter(to: StageId, trials: Trials, signature: Signature): Judgement {
    const verdict = trials.judge(this.attempt.after({ ...this.route, to }), VERSION_SCOPE);
    if (verdict.kind === 'same') return { isMet: true, detail: `All ${verdict.defined} values agree.` };
    if (verdict.kind === 'different') return this.describeDifference(verdict, to, signature);
    const cause = verdict.kind === 'inconclusive' ? 'Nothing could be compared' : 'The interpreter does not model this';
    throw new Obstacle(`${cause}: ${verdict.reason}.`, true);
  }

  private describeDifference(
    { input, place, lane, expected, actual, valueKind }: Verdict & { kind: 'different' },
    stage: StageId,
    signature: Signature,
  ): Judgement {
    const inputs = inputViews(this.reference, this.attempt.target, new Inputs(signature, input), lane);
    const where = [lane !== undefined && ` in lane ${lane}`, stage !== INPUT_KEY && `, ${stagePhrase(stage)}`];
    return {
      isMet: false,
      detail: `It goes wrong at ${place}${where.filter(Boolean).join('')}.`,
      counterexample: { inputs, expected, actual, kind: valueKind },
    };
  }
}
