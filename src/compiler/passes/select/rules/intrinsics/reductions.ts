// Combining the values of all lanes into one.
import type { SelectRule } from '../../context.ts';
import { amdgcn } from '../float/operations.ts';
import { formRule, noFormRule, operationsOf } from '../forms.ts';
import type { Form } from '../forms.ts';
import { argumentsOf } from './arguments.ts';

/** The operations, and the endings of their opcodes. */
const REDUCTIONS = {
  'umin umax': 'U32 U64',
  'min max': 'I32 I64',
  'add sub': 'I32 U64',
  'and or xor': 'B32 B64',
  'fmin fmax fadd fsub': 'F32',
};

const FORMS = Object.entries(REDUCTIONS).flatMap(([names, endings]) =>
  names.split(' ').flatMap((name) =>
    endings.split(' ').map((ending): Form => {
      const type = `s${ending.slice(1)}`;
      return [amdgcn(`wave.reduce.${name}`), `${type} ${type}`, `WAVE_REDUCE_${name.toUpperCase()}_PSEUDO_${ending}`];
    }),
  ),
);

export const reductionRules: readonly SelectRule[] = [
  formRule({
    id: 'intrinsic.reduce',
    bank: 'sgpr',
    forms: FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, argumentsOf(root)),
    why: (_opcode, root) =>
      `A pseudo-instruction stands for the code that combines ${root.sources[0]} over all active lanes.`,
  }),
  noFormRule('intrinsic.reduce.unsupported', operationsOf(FORMS)),
];
