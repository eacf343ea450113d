// Minimum and maximum, which differ in what they make of a NaN.
import { isNeverNaN } from '../../../../analysis/nan.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { S16, S32, S64, V2S16 } from '../../../../mir/types.ts';
import { both, either, gpuHas, hasPacked, instructionIs, typeIs } from '../../conditions.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import {
  atLeast,
  legal,
  lower,
  padSmallOddVector,
  piecesOfExactly,
  piecesUpTo,
  scalarize,
  unsupported,
  variant,
  when,
} from '../../rows.ts';
import { table } from '../../table.ts';
import { isInIeeeMode } from './facts.ts';
import { formula } from './formula.ts';
import { isNative, towardsNative, widenFloats } from './shared-rows.ts';

const hasInstruction = either(isNative, both(typeIs(0, V2S16), hasPacked));
const towardsInstruction = [when(hasPacked, padSmallOddVector(0), piecesUpTo(0, V2S16)), towardsNative];

const plainOpcode = (opcode: OpcodeName): OpcodeName => (opcode.includes('MIN') ? 'G_FMINNUM' : 'G_FMAXNUM');
const ieeeOpcode = (opcode: OpcodeName): OpcodeName => (opcode.includes('MIN') ? 'G_FMINNUM_IEEE' : 'G_FMAXNUM_IEEE');

const quietFirst = formula(({ math, answer, root }, ...sources) => {
  const quiet = sources.map((source) =>
    root.has('nnan') || isNeverNaN(source, 'signalling') ? source : math.op('G_FCANONICALIZE', source),
  );
  answer.op(root.opcode.includes('IMUM') ? plainOpcode(root.opcode) : ieeeOpcode(root.opcode), ...quiet);
});

// LLVM 22 skips the check when only the first input is known to be no NaN.
const skipsNaNCheck = instructionIs(
  (root) => root.has('nnan') || (isNeverNaN(root.register(1), 'any') && !isNeverNaN(root.register(2), 'any')),
  'it has the flag nnan or only its first input is known to be no NaN',
  'LLVM sees no reason to skip the check for a NaN',
);

const ignoreNaN = formula(({ math: { plain }, answer, root }, left, right) =>
  answer.plain.op('COPY', plain.op(ieeeOpcode(root.opcode), left, right)),
);

const propagateNaN = formula(({ math: { plain }, answer, root }, left, right) => {
  const extreme = plain.op(ieeeOpcode(root.opcode), left, right);
  answer.plain.op('COPY', plain.select(plain.compare('ord', left, right), extreme, NaN));
});

const hasIeee2019 = gpuHas('instructions that pass a NaN on', (target) => target.has('ieee-minimum-maximum-insts'));

export const extremeRules: LegalizeRule[] = [
  ...table({
    family: 'float.min-max',
    opcodes: ['G_FMINNUM', 'G_FMAXNUM', 'G_FMINIMUMNUM', 'G_FMAXIMUMNUM'],
    widen: widenFloats,
    rows: [
      lower('quiet', 'first quiets any input that may be a signalling NaN', quietFirst, hasInstruction, isInIeeeMode),
      legal(hasInstruction),
      towardsInstruction,
    ],
  }),
  ...table({
    family: 'float.min-max-ieee',
    opcodes: ['G_FMINNUM_IEEE', 'G_FMAXNUM_IEEE'],
    widen: widenFloats,
    rows: [legal(hasInstruction), towardsInstruction],
  }),
  ...table({
    family: 'float.minimum-maximum',
    opcodes: ['G_FMINIMUM', 'G_FMAXIMUM'],
    widen: widenFloats,
    rows: [
      when(
        hasIeee2019,
        legal(hasInstruction),
        variant('native-pairs', piecesUpTo(0, V2S16)),
        variant('native-elements', scalarize(0)),
      ),
      when(
        either(typeIs(0, S32, S64), both(typeIs(0, S16, V2S16), hasPacked)),
        lower('plain', 'uses the plain instruction', ignoreNaN, skipsNaNCheck),
        lower('check-nan', 'uses the plain instruction, and selects a NaN if either input is one', propagateNaN),
      ),
      when(hasPacked, piecesOfExactly(0, V2S16)),
      scalarize(0),
      atLeast(0, S32),
      unsupported(),
    ],
  }),
  rule({
    id: 'legalize.float.median',
    opcodes: ['llvm.amdgcn.fmed3'],
    emit: (build, root) => build.edit(root, { opcode: 'G_AMDGPU_FMED3', operands: root.operands.toSpliced(1, 1) }),
    why: () => 'The median of three has a generic opcode of its own, which the combiners also produce.',
  }),
];
