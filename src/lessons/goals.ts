// An exercise's goals in words. The page lists them before the compiler has answered.
import { INPUT_KEY, STAGE_LABELS } from '../compiler/driver/stage-names.ts';
import { type Check, type CountCheck, type ExerciseStep, isSearch, type Step } from './schema.ts';

const DEFAULT_GPU = 'gfx900';

export function gpuOf({ view }: Step): string {
  return view.cpu ?? DEFAULT_GPU;
}

const NOUNS: Readonly<Record<CountCheck['count'], readonly [one: string, many: string]>> = {
  instructions: ['instruction', 'instructions'],
  repairCopies: ['repair copy', 'repair copies'],
  blocks: ['block', 'blocks'],
  waves: ['wave per SIMD', 'waves per SIMD'],
  sgprs: ['SGPR', 'SGPRs'],
  vgprs: ['VGPR', 'VGPRs'],
  agprs: ['AGPR', 'AGPRs'],
  spills: ['spill', 'spills'],
  reloads: ['reload', 'reloads'],
};

export function stagePhrase(stage: Check['after']): string {
  return stage === INPUT_KEY ? 'in your code' : `after ${STAGE_LABELS[stage]}`;
}

/** In lesson markup. The first goal of code is always to give the right results; the checks follow in order. */
export function goalsOf(step: ExerciseStep): string[] {
  if (isSearch(step)) return step.exercise.find.map(({ goal }) => goal);
  const { sameResultsAs, checks } = step.exercise;
  const results = sameResultsAs === 'start' ? 'Same results as the starting code' : 'Computes what the task asks for';
  const place = ({ after, cpu = gpuOf(step) }: Check): string =>
    stagePhrase(after) + (after === INPUT_KEY ? '' : ` on ${cpu}`);
  return [results, ...checks.map((check) => check.goal ?? `${demandOf(check)} ${place(check)}`)];
}

function demandOf(check: Check): string {
  if ('register' in check) {
    const { register, is } = check;
    return `\`${register}\` is ${is === 'uniform' || is === 'divergent' ? is : `on the ${is.toUpperCase()} bank`}`;
  }
  const { count, of, except, atLeast, atMost } = check;
  const quoted = (opcodes: readonly string[]): string =>
    opcodes.map((opcode) => `\`${opcode.replace('*', '…')}\``).join(' or ');
  const noun = (of ? `${quoted(of)} ` : '') + NOUNS[count][(atMost ?? atLeast)! <= 1 ? 0 : 1];
  return `${quantityOf(check)} ${noun}${except ? ` other than ${quoted(except)}` : ''}`;
}

function quantityOf({ atLeast, atMost }: CountCheck): string {
  if (atMost === 0) return 'No';
  if (atLeast === atMost) return `Exactly ${atMost}`;
  if (atLeast === undefined) return `At most ${atMost}`;
  return atMost === undefined ? `At least ${atLeast}` : `${atLeast} to ${atMost}`;
}
