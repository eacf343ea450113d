import type { ReactNode } from 'react';
import type { Candidate } from '../../compiler/views/types.ts';

/** The nearest misses come first. */
const ORDER: readonly Candidate['verdict'][] = ['guard failed', 'outranked', 'wrong shape'];

export function Candidates({
  candidates,
  isOpen,
}: {
  readonly candidates: readonly Candidate[];
  readonly isOpen: boolean;
}): ReactNode {
  const passedOver = ORDER.flatMap((verdict) => candidates.filter((candidate) => candidate.verdict === verdict));
  if (passedOver.length === 0) return null;
  return (
    <details open={isOpen}>
      <summary>
        Why not the other rules? <small>{passedOver.length}</small>
      </summary>
      <ul className="candidates">
        {passedOver.map(({ rule, verdict, reason }, index) => (
          <li key={index}>
            <code>{rule}</code> <small>{verdict}</small>
            <p>{reason}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}
