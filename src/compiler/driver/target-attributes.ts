// As in llc, a function's "target-cpu" and "target-features" beat the flags. What the user picks beats them in turn.
import { findProcessor } from '../target/gpus.ts';

export interface Picks {
  readonly cpu?: string;
  readonly features?: string;
}

const CPU = /(?<="target-cpu"=")[^"]*/;
const FEATURES = /(?<="target-features"=")[^"]*/;

/** The attributes as they stand after the picks. Another GPU takes none of the old one's features. */
export function overrule(attributes: Picks, picks: Picks): Picks {
  const { cpu } = attributes;
  if (cpu && picks.cpu && findProcessor(cpu)?.gpu !== findProcessor(picks.cpu)?.gpu) return { cpu: picks.cpu };
  return picks.features === undefined ? attributes : { cpu };
}

/** Writes the picks into the module, so that llc takes it for the same target. */
export function retarget(module: string, picks: Picks): string {
  if (picks.cpu === undefined && picks.features === undefined) return module;
  return module.replace(/^.*"target-(?:cpu|features)".*$/gm, (line) => {
    const { cpu = '', features = '' } = overrule(
      { cpu: CPU.exec(line)?.[0], features: FEATURES.exec(line)?.[0] },
      picks,
    );
    return line.replace(CPU, () => cpu).replace(FEATURES, () => features);
  });
}
