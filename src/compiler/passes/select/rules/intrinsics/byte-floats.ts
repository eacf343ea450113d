// Conversions from and to the two formats of 8-bit float, of which a register holds four.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { IntrinsicName } from '../../../../mir/names.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { targetHas, withFeature } from '../../../../rewrite/guards.ts';
import { opcodeInfo } from '../../../../target/opcodes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { Modifier, readSource, withModifiers } from '../../source-modifiers.ts';
import { immediatesOf } from './arguments.ts';

/** How an SDWA operand picks the upper 16 bits. Its four bytes are 0 to 3. */
const UPPER_WORD = 5;

interface Conversion {
  readonly id: string;
  readonly opcodes: readonly IntrinsicName[];
  /** `place` is the byte or the half that the intrinsic names. */
  ending(place: number, target: Subtarget): string;
  sources(build: SelectBuilder, root: Instruction, place: number): Source[];
  why(root: Instruction, place: number): string;
}

const picksFirstByte = (place: number, target: Subtarget): boolean => place === 0 && target.has('gfx950-insts');
const half = (place: number): string => (place ? 'upper' : 'lower');

const CONVERSIONS: readonly Conversion[] = [
  {
    id: 'widen',
    opcodes: ['llvm.amdgcn.cvt.f32.fp8', 'llvm.amdgcn.cvt.f32.bf8'],
    ending: (place, target) =>
      target.generation >= 12 ? 'OP_SEL_e64' : picksFirstByte(place, target) ? 'e32' : 'sdwa',
    sources({ target }, { sources: [bytes] }, place) {
      if (target.generation >= 12) return [bytes, place];
      return picksFirstByte(place, target) ? [bytes] : [0, bytes, 0, 0, place];
    },
    why: ({ sources: [bytes] }, place) => `The instruction picks byte ${place} of ${bytes} itself, and widens it.`,
  },
  {
    id: 'widen-pair',
    opcodes: ['llvm.amdgcn.cvt.pk.f32.fp8', 'llvm.amdgcn.cvt.pk.f32.bf8'],
    ending: (place, { generation }) => (generation >= 12 ? `fake16_e${place ? 64 : 32}` : place ? 'sdwa' : 'e32'),
    sources({ target }, { sources: [bytes] }, place) {
      if (!place) return [bytes];
      return target.generation >= 12 ? [Modifier.opSel, bytes, 0] : [0, bytes, 0, 0, UPPER_WORD];
    },
    why: ({ sources: [bytes] }, place) => `One instruction widens both bytes in the ${half(place)} half of ${bytes}.`,
  },
  {
    id: 'narrow-pair',
    opcodes: ['llvm.amdgcn.cvt.pk.fp8.f32', 'llvm.amdgcn.cvt.pk.bf8.f32'],
    ending: (_place, { generation }) => (generation >= 12 ? 'fake16_e64' : 'e64'),
    sources: (_build, { sources: [low, high, old] }, place) => [place ? Modifier.opSelHigh : 0, low, 0, high, old, 0],
    why: ({ sources: [low, high, old] }, place) =>
      `${low} and ${high} become a byte each, and replace the ${half(place)} half of ${old}.`,
  },
  {
    id: 'narrow-at-random',
    opcodes: ['llvm.amdgcn.cvt.sr.fp8.f32', 'llvm.amdgcn.cvt.sr.bf8.f32'],
    ending: (_place, { generation }) => (generation >= 12 ? 'gfx12_e64' : 'e64'),
    sources(build, { sources: [value, random, old] }, place) {
      if (build.target.generation < 12)
        return [place & 2 ? Modifier.opSelHigh : 0, value, 0, random, place & 1 ? Modifier.opSel : 0, old, 0];
      const [first, second] = [withModifiers(value), withModifiers(random)];
      return [first.modifiers, readSource(build, first), second.modifiers, readSource(build, second), old, place];
    },
    why: ({ sources: [value, random, old] }, place) =>
      `${value} is rounded by the random bits ${random}, and replaces byte ${place} of ${old}.`,
  },
];

function placeOf(root: Instruction): number {
  return Number(BigInt.asUintN(root.operation.includes('.pk.') ? 1 : 32, immediatesOf(root, 1)[0]));
}

export const byteFloatRules: readonly SelectRule[] = CONVERSIONS.map(({ id, opcodes, ending, sources, why }) =>
  rule({
    id: `select.intrinsic.byte-float.${id}`,
    opcodes,
    shape: 'one of the four bytes of a register',
    match(root, { target }) {
      const name = root.operation.replace('llvm.amdgcn', 'V').toUpperCase().replaceAll('.', '_');
      return placeOf(root) < 4 ? opcodeInfo(`${name}_${ending(placeOf(root), target)}`)?.name : undefined;
    },
    guards: [
      withFeature('fp8-conversion-insts', 'conversions of 8-bit floats'),
      targetHas(
        'the forms of gfx942, gfx950 or gfx1200',
        (target) => !target.usesRealTrue16 && !target.has('gfx1250-insts'),
      ),
    ],
    emit: (build, opcode, _context, root) => build.machine(opcode, root.results, sources(build, root, placeOf(root))),
    why: (_opcode, _context, root) => why(root, placeOf(root)),
  }),
);
