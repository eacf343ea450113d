import { SourceMemory } from '../compiler/driver/source-memory.ts';
import { journeyOf } from '../compiler/views/compile.ts';
import type { Journey } from '../compiler/views/journey.ts';
import type { CompileRequest } from '../compiler/views/types.ts';

/** Enough for both columns of a comparison. */
const KEPT = 2;

const memory = new SourceMemory();
/** The newest last. */
let recent: { readonly source: string; readonly key: string; readonly compilation: Journey }[] = [];
let rivalSource: string | undefined;

/** Compilations of this text outlast a question about another, and the other way round. */
export function keepRival(source: string | undefined): void {
  rivalSource = source;
}

/** Every call to the worker names its request, so that a fresh worker can take over at any time. */
export function compilationOf(request: CompileRequest): Journey {
  const { source } = request;
  if (source !== rivalSource) recent = recent.filter((each) => each.source === source || each.source === rivalSource);
  const key = JSON.stringify([
    request.cpu,
    request.features,
    request.functionName,
    request.runLine,
    request.banks,
    request.optimizes,
    request.vgprBudget,
    request.from,
  ]);
  const entry = recent.find((each) => each.key === key && each.source === source) ?? {
    source,
    key,
    compilation: journeyOf(request, memory),
  };
  recent = [...recent.filter((each) => each !== entry), entry].slice(-KEPT);
  return entry.compilation;
}
