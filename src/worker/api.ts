// Everything that the page can ask of the worker. To offer more, add a function here.
import { interferenceOf } from '../compiler/views/interference.ts';
import type { InterferenceGraph, InterferenceRequest } from '../compiler/views/interference.ts';
import type { Playback, PlaybackRequest, Verdict, VersionReport } from '../compiler/views/run-types.ts';
import type { CompileRequest, StageId } from '../compiler/views/types.ts';
import { markAnswer } from '../lessons/marking.ts';
import { advanceScene, sketchScene } from './build-scene.ts';
import { compilationOf } from './compilations.ts';
import { migrateView } from './first-release.ts';
import { completion, hover } from './language.ts';
import { course, excerpt, indexLog, passes } from './logs.ts';
import { type PackedScene, packScene } from './packed-scene.ts';
import type { Details, Question, SceneRequest } from './scene.ts';
import { stageExports } from './stage-exports.ts';

function details({ request, account, instruction, register }: Question): Details {
  const compilation = compilationOf(request);
  return {
    account: account && compilation.account(account.stage, account),
    history: instruction && compilation.history(instruction.stage, instruction.id),
    divergence: register ? compilation.divergence(register.stage, register.name, register.stepCount) : [],
  };
}

export const api = {
  ready: (): boolean => true,
  scene: (request: SceneRequest, guess?: StageId): PackedScene => packScene(sketchScene(request, guess)),
  advance: advanceScene,
  /** Does the work of a scene that is likely to be asked for next. */
  prepare: (request: SceneRequest): void => void packScene(sketchScene(request)),
  details,
  migrateView,
  interference: (request: CompileRequest, wanted: InterferenceRequest): InterferenceGraph | undefined =>
    interferenceOf(compilationOf(request).timeline, wanted),
  hover,
  completion,
  markAnswer,
  verdict: (request: CompileRequest, stage: StageId): Verdict | undefined => compilationOf(request).runs.verdict(stage),
  playback: (request: CompileRequest, stage: StageId, wanted: PlaybackRequest): Playback | string =>
    compilationOf(request).runs.playback(stage, wanted),
  compareVersion: (request: CompileRequest, text: string): VersionReport =>
    compilationOf(request).runs.compareVersion(text),
  startingPoint: (request: CompileRequest, stage: StageId): string => compilationOf(request).runs.startingPoint(stage),
  stageExports,
  indexLog,
  passes,
  course,
  excerpt,
};

export type Api = typeof api;
