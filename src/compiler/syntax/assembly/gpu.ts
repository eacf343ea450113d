// Which GPU assembly is for. A disassembly does not say, and llc names its default unless it is given `-mcpu`.
import { memoized } from '../../target/decode.ts';
import { GPUS } from '../../target/gpus.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { quote, START_OF_TEXT } from '../diagnostics.ts';
import type { Diagnostic } from '../diagnostics.ts';
import type { Declarations } from './declarations.ts';
import type { Effects } from './effects.ts';
import type { WrittenInstruction } from './statements.ts';

/** What the user asked for, which beats the text. */
export interface Wishes {
  readonly cpu?: string;
  readonly features?: string;
}

/** Where several GPUs fit, the best known of each family goes first. */
const LIKELIEST = ['gfx900', 'gfx942', 'gfx90a', 'gfx1030', 'gfx1100', 'gfx1200'];

/** Lines of a kernel's descriptor that only some GPUs have. */
const DESCRIPTOR_CLUES: readonly (readonly [string, (gpu: Subtarget) => boolean])[] = [
  ['.amdhsa_accum_offset', (gpu) => gpu.has('gfx90a-insts')],
  ['.amdhsa_wavefront_size32', (gpu) => gpu.generation >= 10],
  ['.amdhsa_enable_private_segment', (gpu) => gpu.has('architected-flat-scratch')],
  ['.amdhsa_user_sgpr_private_segment_buffer', (gpu) => !gpu.has('architected-flat-scratch')],
];

const plainGpu = memoized((cpu: string) => createSubtarget({ cpu }));

interface Clue {
  readonly what: string;
  readonly span?: Diagnostic['span'];
  fits(gpu: string): boolean;
}

function cluesIn(declarations: Declarations, effects: ReadonlyMap<WrittenInstruction, Effects>): Clue[] {
  const clues = new Map<string, Clue>();
  for (const [{ span }, { operations, facts }] of effects) {
    facts.forEach((known, index) => {
      const what = operations[index].mnemonic;
      if (known && !clues.has(what))
        clues.set(what, { what, span, fits: (gpu) => known.gpus.some((set) => set.has(gpu)) });
    });
  }
  const described = DESCRIPTOR_CLUES.filter(([key]) => declarations.mentions(key));
  return [...clues.values(), ...described.map(([what, fits]): Clue => ({ what, fits: (cpu) => fits(plainGpu(cpu)) }))];
}

/** Throws `UnknownTarget` for a GPU that we do not have. */
export function gpuFor(
  declarations: Declarations,
  effects: ReadonlyMap<WrittenInstruction, Effects>,
  wishes: Wishes,
): { cpu: string; diagnostics: Diagnostic[] } {
  const clues = cluesIn(declarations, effects);
  const { target } = declarations;
  const named = wishes.cpu ?? target?.cpu;
  const { gpu } = createSubtarget({ cpu: named });
  const misfit = GPUS.some(({ name }) => name === gpu) ? clues.find(({ fits }) => !fits(gpu)) : undefined;
  if (named && !misfit) return { cpu: named, diagnostics: [] };

  const candidates = [...new Set([...LIKELIEST, ...GPUS.map(({ name }) => name).reverse()])];
  const misfits = candidates.map((name) => clues.filter(({ fits }) => !fits(name)).length);
  const best = candidates[misfits.indexOf(Math.min(...misfits))];
  const warn = (message: string, span = START_OF_TEXT): Diagnostic[] => [{ severity: 'warning', message, span }];
  const lack = misfit && `${named} has no ${quote(misfit.what)}`;
  const isDefault = /^gfx[67]00$/.test(gpu);
  if (named && (wishes.cpu || !isDefault))
    return {
      cpu: named,
      diagnostics: warn(`${lack}, but the waves are worked out for it all the same.`, misfit!.span),
    };
  const cause =
    named && misfit
      ? `The text names ${named}, as llc does with no -mcpu, but that GPU has no ${quote(misfit.what)}`
      : 'The text names no GPU';
  const message = `${cause}, so the waves are worked out for ${best}, which fits the instructions. Pick the GPU if it is another.`;
  return { cpu: best, diagnostics: warn(message, target && { ...START_OF_TEXT, line: target.line }) };
}

/** As `-mattr` takes them. The descriptor tells the size of a wave, and failing that the lane masks do. */
export function featuresFor(
  name: string,
  cpu: string,
  declarations: Declarations,
  effects: readonly Effects[],
): string[] {
  const features = declarations.target?.features.split(',').filter(Boolean) ?? [];
  if (plainGpu(cpu).generation < 10) return features;
  const isNarrow = declarations.number(name, '.amdhsa_wavefront_size32');
  const hasWideMask = ({ reads, writes, operations }: Effects): boolean =>
    /^s_\w+exec_b64$/.test(operations[0].mnemonic) ||
    [...reads, ...writes].some(({ file, count }) => file === 'exec' && count === 2) ||
    (/^v_(?:cmp|cndmask)/.test(operations[0].mnemonic) && operations[0].fields.includes('vcc'));
  if (isNarrow === undefined ? effects.some(hasWideMask) : !isNarrow) features.push('+wavefrontsize64');
  if (declarations.number(name, '.amdhsa_workgroup_processor_mode') === 0) features.push('+cumode');
  return features;
}
