import { analyzeUniformity } from '../analysis/uniformity.ts';
import type { Uniformity } from '../analysis/uniformity.ts';
import { NotModelled } from '../rewrite/failures.ts';
import type { PassInput } from '../rewrite/pass.ts';

/** For passes, whose results must be LLVM's and not merely safe. */
export function exactUniformity({ fn, target }: PassInput): Uniformity {
  const uniformity = analyzeUniformity(fn, target);
  if (uniformity.isApproximate) throw new NotModelled('divergence in a function whose loop has several entries');
  return uniformity;
}
