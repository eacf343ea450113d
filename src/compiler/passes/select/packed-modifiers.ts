// Each half of a packed source can come from either half of a register, and be negated.
import type { Instruction } from '../../mir/instruction.ts';
import { constantOf, definitionOf, producer } from '../../mir/look.ts';
import type { Register } from '../../mir/registers.ts';
import { memoized } from '../../target/decode.ts';
import { bankOf } from '../../target/register-classes.ts';
import type { NamedSources, SelectBuilder } from './builder.ts';
import { Modifier, sourceOperands, withModifiers } from './source-modifiers.ts';
import type { ModifiedSource } from './source-modifiers.ts';

const MAX_STEPS = 4;

/** One way to spell a value: as all of a register or one half of it, with some signs flipped. */
interface View {
  readonly register: Register;
  readonly part: 'whole' | 'low' | 'high';
  /** `Modifier.neg` and `negHigh` for a whole. For a half, `neg` alone. */
  readonly signs: number;
}

function negated({ register, part, signs }: View): number | undefined {
  const { isScalar, isVector, length } = register.type!;
  if (!isScalar && !(isVector && length === 2)) return undefined;
  if (part === 'whole') return signs ^ (isScalar ? Modifier.negHigh : Modifier.neg | Modifier.negHigh);
  return isScalar && part === 'low' ? signs : signs ^ Modifier.neg;
}

function halfOfSource({ register, signs }: View, definition: Instruction): View | undefined {
  const isUnmerge = definition.opcode === 'G_UNMERGE_VALUES' && definition.defCount === 2;
  if (signs & Modifier.neg || !(isUnmerge || definition.opcode === 'G_TRUNC')) return undefined;
  const [source] = definition.sources;
  if (source.bits !== 2 * register.bits) return undefined;
  return { register: source, part: register === definition.register(0) ? 'low' : 'high', signs: signs && Modifier.neg };
}

function stepBack(view: View): View | undefined {
  const { register, part } = view;
  const definition = register.type && definitionOf(register);
  if (!definition) return undefined;
  const { opcode } = definition;
  const [source, amount] = definition.sources;
  if (opcode === 'G_BITCAST' || opcode === 'COPY') return source.isVirtual ? { ...view, register: source } : undefined;
  if (opcode === 'G_FNEG') {
    const signs = negated(view);
    return signs === undefined ? undefined : { register: source, part, signs };
  }
  if (part === 'whole') return halfOfSource(view, definition);
  const movesHalf =
    opcode === (part === 'low' ? 'G_LSHR' : 'G_SHL') && constantOf(amount) === BigInt(register.bits / 2);
  return movesHalf ? { ...view, register: source, part: part === 'low' ? 'high' : 'low' } : undefined;
}

/** Deepest first. */
function viewsOf(register: Register): View[] {
  const views: View[] = [];
  let view = stepBack({ register, part: 'whole', signs: 0 });
  for (; view && views.length < MAX_STEPS; view = stepBack(view)) views.unshift(view);
  return views;
}

/** `keepsHalves` is for instructions whose halves cannot be swapped. */
export function withPackedModifiers(original: Register, keepsHalves = false): ModifiedSource {
  if (original.type?.length !== 2) return { original, register: original, modifiers: Modifier.opSelHigh };
  const { register, signs } = viewsOf(original).find(({ part }) => part === 'whole') ?? {
    register: original,
    signs: 0,
  };
  const pair = keepsHalves ? undefined : producer(register, 'G_BUILD_VECTOR')?.sources;
  if (pair?.length === 2) {
    const [lows, highs] = pair.map((element) =>
      viewsOf(element).filter((view) => view.part !== 'whole' && view.register.bits === original.bits),
    );
    for (const high of highs) {
      const low = lows.find((view) => view.register === high.register);
      if (!low) continue;
      const selects = (low.part === 'high' ? Modifier.opSel : 0) | (high.part === 'high' ? Modifier.opSelHigh : 0);
      // LLVM 22 does not let two negations of a low half that stays low cancel.
      const lowSigns = low.part === 'low' ? signs | low.signs : signs ^ low.signs;
      return { original, register: high.register, modifiers: (lowSigns ^ (high.signs && Modifier.negHigh)) | selects };
    }
  }
  return { original, register, modifiers: signs | Modifier.opSelHigh };
}

/** Keeps an uncovered SGPR off the constant bus, by a copy beside the original's definition. */
export function readPackedSource(build: SelectBuilder, { original, register }: ModifiedSource): Register {
  const { definition, type, bank, registerClass } = original;
  if (!definition || bankOf(original) === 'sgpr' || bankOf(register) === 'vgpr') return register;
  if (definition.opcode === 'COPY' && definition.register(1) === register) return original;
  const { block, cursor } = build;
  const copy = build.before(definition).value('COPY', { type, bank, registerClass }, register);
  build.at(block, cursor);
  return copy;
}

/** Sources with the modifiers that suit their type. A packed one that comes twice is copied only once. */
export function floatOperands(build: SelectBuilder, sources: readonly Register[]): NamedSources {
  const isPacked = sources[0].type!.isVector;
  const modified = sources.map((source) => (isPacked ? withPackedModifiers(source) : withModifiers(source)));
  if (!isPacked) return sourceOperands(build, modified);
  const read = memoized((source: Register) => readPackedSource(build, modified[sources.indexOf(source)]));
  return sourceOperands(build, modified, (_build, { original }) => read(original));
}

/** A clause on the swaps and negations that were folded in, to end a sentence with; empty if there are none. */
export function packedModifierClause(sources: readonly ModifiedSource[]): string {
  const folded = sources.filter(({ modifiers }) => modifiers !== Modifier.opSelHigh).map(({ register }) => register);
  return folded.length ? `, and source modifiers pick or negate the halves of ${folded.join(' and ')} for free` : '';
}
