/** One rule that could have applied to an instruction, and how it fared. */
export interface Candidate {
  readonly rule: string;
  readonly verdict: 'chosen' | 'wrong shape' | 'guard failed' | 'outranked';
  readonly reason: string;
}
