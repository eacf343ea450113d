/** Does the work on the first call, and keeps its result. */
export function once<Result>(work: () => Result): () => Result {
  let kept: { readonly result: Result } | undefined;
  return () => (kept ??= { result: work() }).result;
}
