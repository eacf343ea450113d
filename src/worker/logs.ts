// What the page asks about a whole timeline.
import logCode from '../compiler/timeline/logs.on-demand.ts';
import type { Excerpt } from '../compiler/timeline/logs/excerpt.ts';
import type { LoggedTimeline } from '../compiler/timeline/logs/logged.ts';
import { isShown, reached } from '../compiler/timeline/timeline.ts';
import { type Course, figuresAfter } from '../compiler/views/pass-figures.ts';
import type { CompileRequest, StageId } from '../compiler/views/types.ts';
import { compilationOf } from './compilations.ts';

/** How long the chart may hold up the next question. */
const SLICE_MILLISECONDS = 40;

export interface ListedPass {
  readonly stage: StageId;
  readonly label: string;
  readonly passes: readonly string[];
  readonly isIdle: boolean;
}

/** Does the reading that the first scene of a log needs. */
export function indexLog({ source }: CompileRequest, onProgress: (share: number) => void): void {
  let percent = 0;
  logCode().openLog(source, (share) => {
    if (Math.floor(100 * share) === percent) return;
    percent = Math.floor(100 * share);
    onProgress(share);
  });
}

export function passes(request: CompileRequest): ListedPass[] {
  return [...reached(compilationOf(request).timeline)].map((snapshot) => ({
    stage: snapshot.key,
    label: snapshot.traits.label,
    passes: snapshot.passes,
    isIdle: !isShown(snapshot),
  }));
}

/** Works for a moment. Until it is done, the answer is the share that is. */
export function course(request: CompileRequest): Course | number {
  const compilation = compilationOf(request);
  const { timeline } = compilation;
  const end = performance.now() + SLICE_MILLISECONDS;
  for (const [index, snapshot] of [...reached(timeline)].entries()) {
    figuresAfter(snapshot, timeline);
    if (performance.now() > end) return index / timeline.snapshots.length;
  }
  return compilation.course();
}

/** `request` is of a log. */
export function excerpt(request: CompileRequest, stages: readonly StageId[]): Excerpt {
  return (compilationOf(request).timeline as LoggedTimeline).excerpt(stages);
}
