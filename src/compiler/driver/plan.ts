// The planner: which passes a function goes through, given llc's flags, the user's choices and the code itself.
import type { MachineFunction } from '../mir/function.ts';
import type { Code } from './code.ts';
import type { Choices } from './entries.ts';
import { namesPasses } from './flags.ts';
import type { Flags } from './flags.ts';
import { findPass, findStage, INPUT, PASSES, STAGES } from './stages.ts';
import type { Stage, StagePass } from './stages.ts';

/** A string is the name of a pass that cannot be run on this code. */
export type Requested = StagePass | string;

export interface Route {
  /** In the table's order. */
  readonly passes: readonly StagePass[];
  /** The last stage that the flags ask for. */
  readonly focus: Stage | undefined;
  /** Passes that the flags name and that we do not have. */
  readonly missing: readonly string[];
}

/** What the user has not picked follows from the flags and the code. */
export function choicesOf(flags: Flags, code?: Code, picked: Partial<Choices> = {}): Choices {
  const { runPasses = [], usesNewBankSelect } = flags;
  const isUniformity = usesNewBankSelect || runPasses.some((name) => findPass(name)?.only?.banks === 'uniformity');
  return {
    banks: picked.banks ?? (isUniformity ? 'uniformity' : 'classic'),
    optimizes: picked.optimizes ?? optimizesUnasked(flags, code),
  };
}

/** People want the real outcome of a compiler's code, and the bare rewrite of what they wrote by hand. */
function optimizesUnasked(flags: Flags, code: Code | undefined): boolean {
  if (flags.runPasses) return flags.runPasses.some((name) => findPass(name)?.only?.optimizes);
  return namesPasses(flags) || code?.language === 'ir' || (code?.language === 'mir' && isWrittenByLlc(code.fn));
}

/** llc spells out the whole header, and writes the IR function above it. Tests that were cut down by hand keep one at most. */
function isWrittenByLlc({ header, blocks }: MachineFunction): boolean {
  return 'exposesReturnsTwice' in header && blocks.some(({ label, attributes }) => label ?? attributes.length > 0);
}

/** The first stage that the code has not been through. */
export function impliedStage(code: Code, choices: Choices): Stage {
  const isDue = ({ stage }: StagePass): boolean =>
    stage.reads === code.language && (code.language !== 'mir' || stage.isDueFor?.(code.fn) === true);
  return pipelineOf(choices).find(isDue)!.stage;
}

/** The passes from one stage to another, after those that make MIR of the code. */
export function passesBetween(code: Code, choices: Choices, first: Stage, last = STAGES.at(-1)!): StagePass[] {
  return pipelineOf(choices).filter(({ stage: { reads, rank } }) =>
    reads === 'mir' ? first.rank <= rank && rank <= last.rank : reads === code.language,
  );
}

/** The passes that make MIR of the code, if it is not MIR yet. */
export function passesToMir(code: Code, flags: Flags): StagePass[] {
  return passesBetween(code, choicesOf(flags), INPUT, INPUT).map((pass) => markedWithLimits(pass, flags));
}

/**
 * What llc would run, in its order. With no flag that names a pass, generic code goes as far as LLVM's passes take
 * it, and selected code goes on to real moves.
 */
export function requestedPasses(code: Code, flags: Flags): Requested[] {
  const asked = askedPasses(code, flags);
  const firstOnMir = asked.findIndex((pass) => typeof pass === 'string' || pass.stage.reads === 'mir');
  if (firstOnMir < 0 && asked.length > 0) return asked;
  const onIr = asked.slice(0, Math.max(0, firstOnMir)) as StagePass[];
  const lacking = passesToMir(code, flags).filter((pass) => onIr.every(({ stage }) => stage.rank < pass.stage.rank));
  return [...onIr, ...lacking, ...asked.slice(onIr.length)];
}

/** The passes that the flags ask for, and then the rest of the pipeline. `from` overrules where MIR starts. */
export function routeOf(code: Code, flags: Flags, choices: Choices, from?: Stage): Route {
  const requested = namesPasses(flags) ? askedPasses(code, flags) : [];
  const missing = requested.filter((pass) => typeof pass === 'string');
  const named = missing.length > 0 ? [] : requested.filter((pass) => typeof pass !== 'string');
  const focus = named.at(-1)?.stage ?? (namesPasses(flags) ? INPUT : undefined);
  const onwardsFrom = (stage: Stage): StagePass[] =>
    passesBetween(code, choices, stage).map((pass) => markedWithLimits(pass, flags));

  if (code.language !== 'mir') {
    const start = named[0]?.stage.reads === code.language ? named[0].stage : INPUT;
    return { passes: onwardsFrom(INPUT).filter(({ stage }) => stage.rank >= start.rank), focus, missing };
  }
  if (from && from !== INPUT) return { passes: onwardsFrom(from), focus: undefined, missing };
  if (named.length === 0) return { passes: onwardsFrom(impliedStage(code, choices)), focus, missing };

  const asked = underChoices(named, choices);
  if (asked.length === 0) return { passes: onwardsFrom(named[0].stage), focus: undefined, missing };
  // The switch overrules a RUN line that names no optimizing pass.
  if (choices.optimizes && !optimizesUnasked(flags, code))
    return { passes: onwardsFrom(asked[0].stage), focus, missing };
  const { name, stage } = asked.at(-1)!;
  const finishesStage = passesOf(stage, choices).at(-1)?.name === name;
  const rest = finishesStage ? onwardsFrom(stage).filter((pass) => pass.stage !== stage) : [];
  return { passes: [...asked, ...rest], focus, missing };
}

function askedPasses(code: Code, flags: Flags): Requested[] {
  return (flags.runPasses ? passesNamed(flags.runPasses) : passesInRange(code, flags)).map((pass) => {
    if (typeof pass === 'string') return pass;
    return pass.stage.reads === 'mir' || pass.stage.reads === code.language ? markedWithLimits(pass, flags) : pass.name;
  });
}

function fits({ only = {}, isEarly }: StagePass, choices: Choices): boolean {
  if (isEarly && choices.optimizes === 'early') return true;
  return Object.entries(only).every(([choice, value]) => choices[choice as keyof Choices] === value);
}

function pipelineOf(choices: Choices): StagePass[] {
  return PASSES.filter((pass) => fits(pass, choices));
}

function passesOf(stage: Stage | undefined, choices: Choices): StagePass[] {
  return pipelineOf(choices).filter((pass) => pass.stage === stage);
}

function markedWithLimits(pass: StagePass, { startBefore }: Flags): StagePass {
  return pass.name === startBefore ? { ...pass, isFirst: true } : pass;
}

/** A pass that recurs stands for its next turn after the pass that is named before it. */
function passesNamed(names: readonly string[]): Requested[] {
  let rank = INPUT.rank;
  return names.flatMap((name): Requested[] => {
    if (name === 'none') return [];
    const turns = PASSES.filter((pass) => pass.name === name);
    const pass = turns.find(({ stage }) => stage.rank > rank) ?? turns.at(-1);
    rank = pass?.stage.rank ?? rank;
    return [pass ?? name];
  });
}

function passesInRange(code: Code, flags: Flags): Requested[] {
  const choices = choicesOf(flags, code);
  const start = flags.startBefore ?? flags.startAfter;
  const stop = flags.stopBefore ?? flags.stopAfter;
  const first = start ? INPUT : impliedStage(code, choices);
  const whole = pipelineOf(choices);
  const all = whole.filter(({ stage }) => stage.rank >= first.rank);
  const placeOf = (limit: string): number => all.findIndex((pass) => pass === passAt(limit, whole));
  const outside = [start, stop].find((limit) => limit !== undefined && placeOf(limit) < 0);
  if (outside) return [findPass(outside) ?? outside];

  const from = start ? placeOf(start) + (flags.startAfter ? 1 : 0) : 0;
  if (stop) return all.slice(from, placeOf(stop) + (flags.stopAfter ? 1 : 0));
  const ours = all.findIndex(({ stage }) => stage.author === 'ours' && stage.reads === 'mir');
  return all.slice(from, ours > from ? ours : undefined);
}

/** As in llc, `name,1` is the second turn of a pass. */
function passAt(limit: string, passes: readonly StagePass[]): StagePass | undefined {
  const [, name, turn = 0] = /^(.*?)(?:,(\d+))?$/s.exec(limit)!;
  return passes.filter((pass) => pass.name === name)[Number(turn)];
}

/** Sorts the passes by stage. Where a choice rules one out, that stage's passes are the chosen ones. */
function underChoices(named: readonly StagePass[], choices: Choices): StagePass[] {
  const stages = STAGES.filter((stage) => named.some((pass) => pass.stage === stage));
  return stages.flatMap((stage) => {
    const own = named.filter((pass) => pass.stage === stage);
    if (own.every((pass) => fits(pass, choices))) return own;
    const needed = findStage(stage.reliesOn);
    return [...(needed && !stages.includes(needed) ? passesOf(needed, choices) : []), ...passesOf(stage, choices)];
  });
}
