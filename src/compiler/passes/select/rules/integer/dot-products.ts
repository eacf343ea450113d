// Sums of products of the bytes or halves of two registers.
import { S32 } from '../../../../mir/types.ts';
import type { Feature } from '../../../../target/subtarget.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule, withFeature } from '../../shape-rule.ts';
import { compute } from '../../sequences.ts';
import { either, once, tree } from '../../shapes.ts';
import type { Shape, Slot, Tree } from '../../shapes.ts';

/** A packed source whose high half is read from the high half, as usual. */
const UNMODIFIED = 8;

function element(slot: Slot, offset: number, bits: number, isSigned: boolean): Tree {
  if (offset + bits === 32) return tree(isSigned ? 'G_ASHR' : 'G_LSHR', slot, offset);
  const low = offset ? tree('G_LSHR', slot, offset) : slot;
  return isSigned ? tree('G_SEXT_INREG', low, bits) : tree('G_AND', low, 2 ** bits - 1);
}

/** `offsets` has the innermost term of the sum first. */
function dotProduct(opcode: string, feature: Feature, offsets: readonly number[]): SelectRule {
  const bits = 32 / offsets.length;
  const isSigned = opcode.includes('_I32');
  const term = (offset: number): Tree => {
    const factors = (['a', 'b'] as const).map((slot) => element(slot, offset, bits, isSigned));
    return once(tree(`llvm.amdgcn.mul.${isSigned ? 'i' : 'u'}24`, ...factors));
  };
  const sum = offsets.reduce<Shape>((rest, offset) => once(either('G_ADD', term(offset), rest)), 'c') as Tree;
  return shapeRule({
    id: `select.add.dot${offsets.length}`,
    shape: { ...sum, isUsedOnce: bits === 8 },
    on: ['vgpr', S32],
    guards: [withFeature(feature, opcode)],
    emit(build, { result, a, b, c }) {
      const modifiers = { src0_modifiers: UNMODIFIED, src1_modifiers: UNMODIFIED, src2_modifiers: UNMODIFIED };
      compute(build, opcode, result, [a, b, c], modifiers);
    },
    why: ({ a, b, c }) =>
      `This multiplies the ${bits}-bit parts of ${a} and ${b} in pairs and adds them to ${c}: a dot product.`,
  });
}

export const dotProductRules: readonly SelectRule[] = [
  dotProduct('V_DOT4_U32_U8', 'dot7-insts', [0, 8, 16, 24]),
  dotProduct('V_DOT4_I32_I8', 'dot1-insts', [0, 8, 16, 24]),
  dotProduct('V_DOT2_U32_U16', 'dot2-insts', [16, 0]),
  dotProduct('V_DOT2_I32_I16', 'dot2-insts', [16, 0]),
];
