// Sums of products of the bytes or halves of two registers.
import type { MachineOpcode } from '../../../../mir/names.ts';
import { S32 } from '../../../../mir/types.ts';
import { withFeature } from '../../../../rewrite/guards.ts';
import { either, once, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import type { Feature } from '../../../../target/subtarget.ts';
import { patternRule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { compute } from '../../sequences.ts';
import type { ThreeSources } from './vocabulary.ts';

/** A packed source whose high half is read from the high half, as usual. */
const UNMODIFIED = 8;

type Sign = 'signed' | 'unsigned';

function element<Name extends 'a' | 'b'>(name: Name, offset: number, bits: number, sign: Sign) {
  if (offset + bits === 32) return tree(sign === 'signed' ? 'G_ASHR' : 'G_LSHR', name, offset);
  const low = offset ? tree('G_LSHR', name, offset) : name;
  return sign === 'signed' ? tree('G_SEXT_INREG', low, bits) : tree('G_AND', low, 2 ** bits - 1);
}

/** `offsets` has the innermost term of the sum first. */
function dotProduct(opcode: MachineOpcode, sign: Sign, feature: Feature, offsets: readonly number[]): SelectRule {
  const bits = 32 / offsets.length;
  const multiply = sign === 'signed' ? 'llvm.amdgcn.mul.i24' : 'llvm.amdgcn.mul.u24';
  const term = (offset: number) =>
    once(tree(multiply, element('a', offset, bits, sign), element('b', offset, bits, sign)));
  const sum = offsets
    .slice(1)
    .reduce<Pattern<ThreeSources>>(
      (rest, offset) => either('G_ADD', term(offset), once(rest)),
      either('G_ADD', term(offsets[0]), 'c'),
    );
  return patternRule({
    id: `select.add.dot${offsets.length}-${sign}`,
    pattern: bits === 8 ? once(sum) : sum,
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
  dotProduct('V_DOT4_U32_U8', 'unsigned', 'dot7-insts', [0, 8, 16, 24]),
  dotProduct('V_DOT4_I32_I8', 'signed', 'dot1-insts', [0, 8, 16, 24]),
  dotProduct('V_DOT2_U32_U16', 'unsigned', 'dot2-insts', [16, 0]),
  dotProduct('V_DOT2_I32_I16', 'signed', 'dot2-insts', [16, 0]),
];
