// From banners to steps: each step is the code as one pass left it.
import type { Dump } from './dumps.ts';
import type { Entry, LoggedFunction } from './log.ts';
import type { Crash } from './messages.ts';
import type { Banner } from './sections.ts';

export interface Step {
  readonly banner: Pick<Banner, 'moment' | 'title' | 'pass'>;
  /** That of the step before, if the pass changed nothing that the log shows. */
  readonly dump: Dump;
  /** The titles of passes since the last whole dump that printed only a loop or a region. Their changes show here. */
  readonly includes: readonly string[];
  /** The log shows the code both before and after this very pass. */
  readonly isExact: boolean;
  readonly crash?: Crash;
}

export function stepsOf({ entries, crash }: LoggedFunction, isComplete: boolean): Step[] {
  const isBeforeAll = isComplete && entries.every(({ banner }) => banner.moment === 'before');
  const steps: Step[] = [];
  let unseen: string[] = [];
  const all = isBeforeAll ? shifted(entries) : entries;
  for (const [index, { banner, dump }] of all.entries()) {
    const last = steps.at(-1);
    const [earlier, later] = [all[index - 1]?.banner, all[index + 1]?.banner];
    if (surrounds(banner, later) && (!dump || dump === last?.dump)) continue;
    if (dump) {
      steps.push({ banner, dump, includes: unseen, isExact: isComplete || surrounds(earlier, banner) });
      unseen = [];
    } else if (last) {
      if (!unseen.includes(banner.title)) unseen = [...unseen, banner.title];
      steps.push({ banner, dump: last.dump, includes: [], isExact: false });
    }
  }
  if (!crash) return steps;
  const last = steps.at(-1)!;
  if (!crash.title) return steps.with(-1, { ...last, crash });
  const pass = entries.find(({ banner }) => banner.title === crash.title)?.banner.pass ?? crash.title;
  return [...steps, { ...last, banner: { moment: 'after', title: crash.title, pass }, includes: [], crash }];
}

function surrounds(first: Banner | undefined, second: Banner | undefined): boolean {
  return first?.moment === 'before' && second?.moment === 'after' && first.pass === second.pass;
}

/** Where every pass is printed, the code before one is the code after the one before it. */
function shifted(entries: readonly Entry[]): Entry[] {
  return entries.map((entry, index) =>
    index === 0 ? entry : { ...entry, banner: { ...entries[index - 1].banner, moment: 'after' } },
  );
}
