// A stage as the list of stages shows it.
import type { Snapshot } from '../timeline/timeline.ts';
import type { StageSummary } from './types.ts';

export function summaryOf(snapshot: Snapshot): StageSummary {
  const { label, purpose, author, language, choice } = snapshot.traits;
  return {
    id: snapshot.key,
    label,
    purpose,
    author,
    language: snapshot.assembly ? 'assembly' : language,
    choice,
    passes: snapshot.passes,
    isLlvm: author !== 'ours',
    hasOurRegisters: hasOurRegisters(snapshot),
    stepCount: snapshot.trace()?.steps.length ?? 0,
    outcome: snapshot.stop() ?? { kind: 'done' },
  };
}

function hasOurRegisters(snapshot: Snapshot | undefined): boolean {
  if (!snapshot) return false;
  const { assignsRegisters, author } = snapshot.traits;
  return (assignsRegisters && author === 'ours' && !snapshot.isIdle()) || hasOurRegisters(snapshot.previous);
}
