import type { ReactNode } from 'react';
import type { Candidate } from '../../compiler/views/types.ts';
import { plural } from '../plural.ts';

/** More rules for other shapes than this are folded away, so that the near misses stand out. */
const MAX_UNFOLDED = 3;

export function Candidates({
  candidates,
  isOpen,
}: {
  readonly candidates: readonly Candidate[];
  readonly isOpen: boolean;
}): ReactNode {
  const withVerdict = (verdict: Candidate['verdict']): Candidate[] =>
    candidates.filter((candidate) => candidate.verdict === verdict);
  const nearMisses = [...withVerdict('guard failed'), ...withVerdict('outranked')];
  const otherShapes = withVerdict('wrong shape');
  const count = nearMisses.length + otherShapes.length;
  if (count === 0) return null;
  const folds = nearMisses.length > 0 && otherShapes.length > MAX_UNFOLDED;
  return (
    <details open={isOpen}>
      <summary>
        Why not the other rules? <small>{count}</small>
      </summary>
      <CandidateList candidates={folds ? nearMisses : [...nearMisses, ...otherShapes]} />
      {folds && (
        <details className="other-shapes">
          <summary>{plural(otherShapes.length, 'rule')} for other patterns of code</summary>
          <CandidateList candidates={otherShapes} />
        </details>
      )}
    </details>
  );
}

function CandidateList({ candidates }: { readonly candidates: readonly Candidate[] }): ReactNode {
  return (
    <ul className="candidates">
      {candidates.map(({ rule, verdict, reason }, index) => (
        <li key={index}>
          <code>{rule}</code> <small>{verdict}</small>
          <p>{reason}</p>
        </li>
      ))}
    </ul>
  );
}
