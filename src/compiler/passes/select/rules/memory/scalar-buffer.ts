// Scalar loads through a buffer descriptor.
import { splitConstantOffset } from '../../../../analysis/constant-offset.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32 } from '../../../../mir/types.ts';
import { since, targetLacks, withFeature } from '../../../../rewrite/guards.ts';
import { spelt } from '../../../../target/decode.ts';
import { holdsOffset, SCALAR_LITERAL_OFFSET, scalarOffsetField } from '../../../../target/memory-offsets.ts';
import type { OffsetField } from '../../../../target/memory-offsets.ts';
import { isAvailable, opcodeInfo } from '../../../../target/opcodes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { assembledOpcode } from './access.ts';
import { cachePolicy } from './buffer.ts';
import { dwordsName } from './vector-access.ts';

interface OffsetMode {
  readonly name: string;
  readonly form: 'IMM' | 'IMM_ci' | 'SGPR' | 'SGPR_IMM';
  readonly guards: readonly SelectGuard[];
  operands(offset: Register, target: Subtarget): { soffset?: Register; offset?: bigint };
}

const bufferField = (target: Subtarget): OffsetField => scalarOffsetField(target, 'buffer');
const unsignedConstant = (offset: Register): bigint => BigInt.asUintN(32, directConstantOf(offset)!);

function constantMode(
  name: string,
  form: OffsetMode['form'],
  fieldOf: (target: Subtarget) => OffsetField,
  ...needs: SelectGuard[]
): OffsetMode {
  return {
    name,
    form,
    guards: [
      ...needs,
      {
        holds: (root) => directConstantOf(root.register(2)) !== undefined,
        whyNot: (root) => `${root.register(2)} is not a constant.`,
      },
      {
        holds: (root, { target }) => holdsOffset(fieldOf(target), unsignedConstant(root.register(2))),
        whyNot: (root, { target }) =>
          `${target.name}'s field cannot hold offset ${unsignedConstant(root.register(2))}.`,
      },
    ],
    operands: (offset, target) => ({ offset: unsignedConstant(offset) / fieldOf(target).unit }),
  };
}

/** The constant part of the offset goes in the instruction, if it fits. */
function splitOffset(whole: Register, target: Subtarget): { soffset: Register; offset?: bigint } {
  const { base, offset } = splitConstantOffset(whole, { knownBitsOn: target, needsNoWrap: true });
  const isFolded = base && holdsOffset(bufferField(target), BigInt(offset));
  return isFolded ? { soffset: base, offset: BigInt(offset) } : { soffset: whole };
}

const BOTH_OFFSETS = 'scalar loads with both an SGPR and a constant offset';

const OFFSET_MODES: readonly OffsetMode[] = [
  constantMode('immediate-offset', 'IMM', bufferField),
  constantMode(
    'literal-offset',
    'IMM_ci',
    () => SCALAR_LITERAL_OFFSET,
    withFeature('sea-islands', 'the literal offset of generation 7'),
  ),
  {
    name: 'register-and-offset',
    form: 'SGPR_IMM',
    guards: [since(9, BOTH_OFFSETS)],
    operands: splitOffset,
  },
  {
    name: 'register-offset',
    form: 'SGPR',
    guards: [targetLacks(BOTH_OFFSETS, ({ generation }) => generation >= 9)],
    operands: (soffset) => ({ soffset }),
  },
];

export const scalarBufferRules: readonly SelectRule[] = OFFSET_MODES.map(({ name, form, guards, operands }) => {
  const opcodeOf = (root: Instruction): string => spelt`S_BUFFER_LOAD_${dwordsName(root.type(0).bits)}_${form}`;
  const hasThatSize: SelectGuard = {
    holds(root, { target }) {
      const info = opcodeInfo(opcodeOf(root));
      return root.type(0).element === S32 && info !== undefined && isAvailable(info.name, target);
    },
    whyNot: (root, { target }) => `${target.name} has no such scalar load of ${root.type(0)}.`,
  };
  return rule({
    id: `select.memory.buffer.scalar.${name}`,
    opcodes: ['G_AMDGPU_S_BUFFER_LOAD'],
    on: ['sgpr'],
    guards: [...guards, hasThatSize],
    emit: (build, root, { target }) =>
      build.machine(assembledOpcode(opcodeOf(root)), root.results, {
        ...operands(root.register(2), target),
        sbase: root.register(1),
        cpol: cachePolicy(root.immediate(3), target).cpol,
      }),
    why: (root, { target }) =>
      `The descriptor ${root.register(1)} and the offset are uniform, so one scalar load serves the wave, with the offset in ${operands(root.register(2), target).soffset ?? 'the instruction'}.`,
  });
});
