// Run by the build, never by the page: it imports the whole compiler.
import { EXAMPLES } from '../examples/index.ts';
import { api } from '../worker/api.ts';
import { buildScene } from '../worker/build-scene.ts';
import type { Details, Scene } from '../worker/scene.ts';
import { focusOf } from './focus.ts';
import { questionOf } from './question.ts';

/** The worker's answers for the first screen. */
export interface Opening {
  readonly scene: Scene;
  readonly details: Details | undefined;
}

export function compileOpening(): Opening {
  const scene = buildScene({ source: EXAMPLES[0].source });
  const question = questionOf(scene, undefined, focusOf(scene.picture, undefined));
  return { scene, details: question && api.details(question) };
}
