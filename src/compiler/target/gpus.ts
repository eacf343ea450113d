import { numbers } from './decode.ts';
import { featureNames } from './features.ts';
import type { Feature } from './features.ts';
import { gpus } from './generated/gpus.ts';

export interface Gpu {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly generation: number;
  /** The architecture, in words for a picker. */
  readonly family: string;
}

/** What `-mcpu` selects. */
export interface Processor {
  readonly gpu: string;
  /** Without the features that these imply. */
  readonly features: readonly Feature[];
  /** GPUs with the same profile can encode the same opcodes. */
  readonly encodingProfile: number;
}

const FAMILIES: readonly (readonly [RegExp, string])[] = [
  [/^gfx6/, 'GCN 1 (Southern Islands)'],
  [/^gfx7/, 'GCN 2 (Sea Islands)'],
  [/^gfx8/, 'GCN 3 and 4 (Volcanic Islands)'],
  [/^gfx9(08|0a|42|50)$/, 'CDNA (Instinct)'],
  [/^gfx9/, 'GCN 5 (Vega)'],
  [/^gfx101/, 'RDNA 1'],
  [/^gfx103/, 'RDNA 2'],
  [/^gfx11/, 'RDNA 3'],
  [/^gfx120/, 'RDNA 4'],
];

// gfx1250 and later have a different register file and instruction set, which the passes do not model.
const rows = gpus.map((row) => row.split(',')).filter(([name]) => !name.startsWith('gfx125'));

/** Real GPUs, oldest generation first. `-mcpu` also takes the generic targets, such as `gfx9-generic`. */
export const GPUS: readonly Gpu[] = rows
  .filter(([name]) => /^gfx\w+$/.test(name))
  .map(([name]) => ({
    name,
    aliases: rows.filter(([alias, canonical]) => canonical === name && alias !== name).map(([alias]) => alias),
    generation: Number(name.slice('gfx'.length, -2)),
    family: FAMILIES.find(([pattern]) => pattern.test(name))![1],
  }))
  .sort((a, b) => a.generation - b.generation);

export const PROCESSOR_NAMES: readonly string[] = rows.map(([name]) => name);

/** For any name that `-mcpu` takes. */
export function waveSizesOf(name: string): readonly (32 | 64)[] {
  return /^gfx1\d/.test(name) ? [32, 64] : [64];
}

/** Whether llc takes this for `-mcpu`, though MIRscope may not. */
export function isKnownToLlvm(name: string): boolean {
  return gpus.some((row) => row.startsWith(`${name},`));
}

export function findProcessor(name: string): Processor | undefined {
  const row = rows.find(([candidate]) => candidate === name);
  if (!row) return undefined;
  const [, canonical, profile, features] = row;
  const names = featureNames();
  return { gpu: canonical || name, encodingProfile: Number(profile), features: numbers(features).map((n) => names[n]) };
}
