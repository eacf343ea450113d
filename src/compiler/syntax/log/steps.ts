// From banners to steps: each step is the code as one pass left it.
import type { Dump } from './dumps.ts';
import type { Entry, LoggedFunction } from './log.ts';
import type { Crash } from './messages.ts';
import type { Banner } from './sections.ts';

export interface Step {
  readonly banner: Pick<Banner, 'moment' | 'title' | 'pass'>;
  /** That of the step before, if the pass changed nothing that the log shows. */
  readonly dump: Dump;
  /** The passes since the last whole dump that printed only a loop or a region. Their changes show here. */
  readonly includes: readonly Banner[];
  /** The log shows the code both before and after this very pass. */
  readonly isExact: boolean;
  readonly crash?: Crash;
}

export function stepsOf({ entries, crash }: LoggedFunction, isComplete: boolean): Step[] {
  const isBeforeAll = isComplete && entries.every(({ banner }) => banner.moment === 'before');
  const steps: Step[] = [];
  let unseen: Banner[] = [];
  const all = isBeforeAll ? shifted(entries) : entries;
  for (const [index, { banner, dump }] of all.entries()) {
    const last = steps.at(-1);
    const [earlier, later] = [all[index - 1]?.banner, all[index + 1]?.banner];
    if (surrounds(banner, later) && (!dump || dump === last?.dump)) continue;
    if (dump) {
      steps.push({ banner, dump, includes: unseen, isExact: isComplete || surrounds(earlier, banner) });
      unseen = [];
    } else if (last) {
      if (!unseen.some(({ pass }) => pass === banner.pass)) unseen = [...unseen, banner];
      steps.push({ banner, dump: last.dump, includes: [], isExact: false });
    }
  }
  if (!crash) return steps;
  return [
    ...steps,
    { ...steps.at(-1)!, banner: { ...culpritOf(crash, entries), moment: 'after' }, includes: [], crash },
  ];
}

/** A pass that was dumped afterwards has finished, so it is not the one. */
function culpritOf({ title }: Crash, entries: readonly Entry[]): Pick<Banner, 'title' | 'pass'> {
  const { banner: last } = entries.at(-1)!;
  if (title) return entries.find(({ banner }) => banner.title === title)?.banner ?? { title, pass: 'crash' };
  return last.moment === 'before' ? last : { title: 'a later pass', pass: 'crash' };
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
