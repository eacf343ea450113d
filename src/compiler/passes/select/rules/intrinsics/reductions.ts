// Combining the values of all lanes into one.
import { S32, S64 } from '../../../../mir/types.ts';
import type { SelectRule } from '../../context.ts';
import { formRules, noFormRule, operationsOf, unary } from '../forms.ts';
import type { Form } from '../forms.ts';
import { argumentsOf } from './arguments.ts';

const INTEGER_REDUCTIONS = [
  ['umin', 'UMIN_PSEUDO_U32', 'UMIN_PSEUDO_U64'],
  ['umax', 'UMAX_PSEUDO_U32', 'UMAX_PSEUDO_U64'],
  ['min', 'MIN_PSEUDO_I32', 'MIN_PSEUDO_I64'],
  ['max', 'MAX_PSEUDO_I32', 'MAX_PSEUDO_I64'],
  ['add', 'ADD_PSEUDO_I32', 'ADD_PSEUDO_U64'],
  ['sub', 'SUB_PSEUDO_I32', 'SUB_PSEUDO_U64'],
  ['and', 'AND_PSEUDO_B32', 'AND_PSEUDO_B64'],
  ['or', 'OR_PSEUDO_B32', 'OR_PSEUDO_B64'],
  ['xor', 'XOR_PSEUDO_B32', 'XOR_PSEUDO_B64'],
] as const;

const FORMS: readonly Form[] = [
  ...INTEGER_REDUCTIONS.flatMap(([name, narrow, wide]): Form[] => [
    [`llvm.amdgcn.wave.reduce.${name}`, unary(S32), `WAVE_REDUCE_${narrow}`],
    [`llvm.amdgcn.wave.reduce.${name}`, unary(S64), `WAVE_REDUCE_${wide}`],
  ]),
  ['llvm.amdgcn.wave.reduce.fmin', unary(S32), 'WAVE_REDUCE_FMIN_PSEUDO_F32'],
  ['llvm.amdgcn.wave.reduce.fmax', unary(S32), 'WAVE_REDUCE_FMAX_PSEUDO_F32'],
  ['llvm.amdgcn.wave.reduce.fadd', unary(S32), 'WAVE_REDUCE_FADD_PSEUDO_F32'],
  ['llvm.amdgcn.wave.reduce.fsub', unary(S32), 'WAVE_REDUCE_FSUB_PSEUDO_F32'],
];

export const reductionRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.intrinsic.reduce',
    bank: 'sgpr',
    forms: FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, argumentsOf(root)),
    why: (_opcode, root) =>
      `A pseudo-instruction stands for the code that combines ${root.sources[0]} over all active lanes.`,
  }),
  noFormRule('intrinsic.reduce.unsupported', operationsOf(FORMS)),
];
