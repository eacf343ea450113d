// What a log says of a function's GPU and attributes, and what has to be assumed where it says nothing.
import { DEFAULT_CPU } from '../../driver/source.ts';
import { overrule } from '../../driver/target-attributes.ts';
import type { Picks } from '../../driver/target-attributes.ts';
import { splitTriple } from '../../driver/triples.ts';
import { DEFAULT_IR_FUNCTION } from '../../mir/function-info.ts';
import { EmbeddedModule } from '../../syntax/ir/embedded.ts';
import { SharedOperands } from '../../syntax/log/dump-operands.ts';
import { firstLineOf } from '../../syntax/log/dumps.ts';
import { ldsBytesOf } from '../../syntax/log/lds.ts';
import type { Log, LoggedFunction } from '../../syntax/log/log.ts';
import { frameObjectCount } from '../../syntax/log/machine-dump.ts';
import type { DumpSetting } from '../../syntax/log/machine-dump.ts';
import { createSubtarget } from '../../target/subtarget.ts';

export interface LoggedSetting extends DumpSetting {
  readonly triple: string;
  readonly knowsGpu: boolean;
  readonly knowsAttributes: boolean;
  readonly assumptions: readonly string[];
}

/** An attribute by which an excerpt says what the dumps that it leaves out would show. */
export const FIRST_SPILL_SLOT = 'mirscope-first-spill-slot';

const KERNEL = /^define [^@]*\b(?:amdgpu_(?:kernel|[cvpghel]s)|spir_kernel)\b/;

/** The functions of a run mostly share their last dump of the module. */
const modules = new WeakMap<object, EmbeddedModule>();

export function isKernel({ latestIr }: LoggedFunction): boolean {
  return latestIr !== undefined && KERNEL.test(firstLineOf(latestIr.text));
}

/** Throws `UnknownTarget`. */
export function settingOf(log: Log, logged: LoggedFunction, picks: Picks): LoggedSetting {
  const { module: text, run, latestIr, latestSsa } = logged;
  if (text && modules.get(run)?.text !== text) modules.set(run, new EmbeddedModule(text));
  const described = text ? modules.get(run)!.describe(logged.symbol) : undefined;
  const ir = described ?? DEFAULT_IR_FUNCTION;
  const flag = (names: string): string | undefined =>
    new RegExp(`-(?:${names})[= ]([\\w+,.-]+)`).exec(log.command ?? '')?.[1];
  const { triple, cpu: tripleCpu } = splitTriple(run.triple ?? 'amdgcn-amd-amdhsa');
  const stated = overrule(
    {
      cpu: ir.attributes.get('target-cpu') || flag('mcpu|offload-arch|target-cpu') || tripleCpu,
      features: ir.attributes.get('target-features') ?? flag('mattr'),
    },
    picks,
  );
  const cpu = stated.cpu ?? picks.cpu;
  const features = [stated.features, picks.features].filter(Boolean).join(',');
  const target = createSubtarget({ cpu: cpu ?? DEFAULT_CPU, features, triple });
  const statedSlot = Number(ir.attributes.get(FIRST_SPILL_SLOT));
  const firstSpillSlot = latestSsa ? frameObjectCount(latestSsa) : statedSlot;
  const assumptions = [
    !cpu && `The log names no GPU, so waves are worked out for ${DEFAULT_CPU}. Pick the GPU that it is for.`,
    !described &&
      "The log lacks the function's attributes, so waves are worked out for work-groups of up to 1,024 with no LDS.",
    Number.isNaN(firstSpillSlot) &&
      frameObjectCount(logged.latest) > 0 &&
      'The log starts too late to show which stack slots are for spills, so all that have no name are taken to be.',
  ];
  return {
    target,
    triple,
    ir,
    knowsGpu: cpu !== undefined,
    knowsAttributes: described !== undefined,
    ldsBytes: described ? ldsBytesOf(ir, text!, latestIr!.text) : 0,
    firstSpillSlot: firstSpillSlot || 0,
    shared: new SharedOperands(),
    assumptions: assumptions.filter((each) => typeof each === 'string'),
  };
}
