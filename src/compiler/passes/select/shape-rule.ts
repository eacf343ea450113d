// Rules that are written as a shape, a bank and the instructions that replace it.
import type { Bank } from '../../mir/registers.ts';
import type { LowLevelType } from '../../mir/types.ts';
import { targetHas, targetLacks } from '../../rewrite/guards.ts';
import { failingGuard } from '../../rewrite/rule.ts';
import { bankOf } from '../../target/register-classes.ts';
import type { Feature, Subtarget } from '../../target/subtarget.ts';
import type { SelectBuilder } from './builder.ts';
import { rule } from './context.ts';
import type { SelectFields, SelectGuard, SelectRule } from './context.ts';
import { arrangements, describeShape, findShape, hasOutline, hasSomeOutline, outlineOf } from './shapes.ts';
import type { Found, Slot, Tree } from './shapes.ts';

export interface ShapeRule extends SelectFields {
  readonly id: string;
  /** With several, the first that fits and passes the guards is taken. */
  readonly shape: Tree | readonly Tree[];
  readonly seesThroughCopies?: boolean;
  /** The bank of the result, and the types that it may have. */
  readonly on: readonly [Bank, ...LowLevelType[]];
  readonly guards?: readonly SelectGuard<Found>[];
  emit(build: SelectBuilder, found: Found, target: Subtarget): void;
  why(found: Found, target: Subtarget): string;
}

export function shapeRule({
  id,
  killed,
  shape,
  seesThroughCopies = false,
  on,
  guards = [],
  emit,
  why,
}: ShapeRule): SelectRule {
  const shapes = [shape].flat();
  const choices = shapes.flatMap(arrangements).map((tree) => ({ tree, outline: outlineOf(tree) }));
  // Hundreds of arrangements may have only a few outlines between them.
  const outlines = [...new Map(choices.map(({ outline }) => [JSON.stringify(outline), outline])).values()];
  const conditions = [...guards, NOT_SHARED];
  return rule<Found>({
    id,
    killed,
    opcodes: [...new Set(shapes.map(({ operation }) => operation))],
    shape: `the shape ${describeShape(shapes[0])}${shapes.length > 1 ? ', or one of its kin' : ''}`,
    on,
    match(root, context) {
      if (!hasSomeOutline(root, outlines, seesThroughCopies)) return undefined;
      const search = { target: context.target, seesThroughCopies };
      if (choices.length === 1) return findShape(choices[0].tree, root, search);
      let nearMiss: Found | undefined;
      for (const { tree, outline } of choices) {
        if (outlines.length > 1 && !hasOutline(root, outline, seesThroughCopies)) continue;
        const found = findShape(tree, root, search);
        if (found && !failingGuard(conditions, root, context, found)) return found;
        nearMiss ??= found;
      }
      return nearMiss;
    },
    guards: conditions,
    emit: (build, found, { target }) => emit(build, found, target),
    why: (found, { target }) => why(found, target),
  });
}

const sharedIn = ({ exclusive }: Found) => exclusive.find((register) => register.isVirtual && register.useCount !== 1);

const NOT_SHARED: SelectGuard<Found> = {
  holds: (_root, _context, found) => found.exclusive.length === 0 || !sharedIn(found),
  whyNot: (_root, _context, found) => `${sharedIn(found)} is not read exactly once, so the fold would not pay.`,
};

export function slotsOn(bank: Bank, ...slots: Slot[]): SelectGuard<Found> {
  const stray = (found: Found) => slots.map((slot) => found[slot]).find((each) => each && bankOf(each) !== bank);
  return {
    holds: (_root, _context, found) => !stray(found),
    whyNot: (_root, _context, found) => `${stray(found)} is on ${bankOf(stray(found)!)}; this form needs ${bank}.`,
  };
}

/** `what` completes "gfx900 lacks …". */
export function since(generation: number, what: string): SelectGuard {
  return targetHas(what, (target) => target.generation >= generation);
}

export function withFeature(feature: Feature, what: string): SelectGuard {
  return targetHas(what, (target) => target.has(feature));
}

export const HAS_16_BIT = withFeature('16-bit-insts', '16-bit instructions');
export const HALF_REGISTERS = targetHas('16-bit registers (real-true16)', (target) => target.usesRealTrue16);
export const WHOLE_REGISTERS = targetLacks('16-bit registers (real-true16)', (target) => target.usesRealTrue16);
