import { SourceMemory } from '../compiler/driver/source-memory.ts';
import { journeyOf } from '../compiler/views/compile.ts';
import type { Journey } from '../compiler/views/journey.ts';
import type { CompileRequest } from '../compiler/views/types.ts';

/** Enough for both columns of a comparison. */
const KEPT = 2;

const memory = new SourceMemory();
let source: string | undefined;
const recent = new Map<string, Journey>();

/** Every call to the worker names its request, so that a fresh worker can take over at any time. */
export function compilationOf(request: CompileRequest): Journey {
  if (request.source !== source) recent.clear();
  source = request.source;
  const key = JSON.stringify([
    request.cpu,
    request.features,
    request.functionName,
    request.runLine,
    request.banks,
    request.optimizes,
    request.from,
  ]);
  const compilation = recent.get(key) ?? journeyOf(request, memory);
  recent.delete(key);
  recent.set(key, compilation);
  if (recent.size > KEPT) recent.delete([...recent.keys()][0]);
  return compilation;
}
