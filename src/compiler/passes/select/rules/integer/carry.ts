// Arithmetic with a carry: in a lane mask on the vector unit, and in $scc on the scalar unit.
import type { Instruction } from '../../../../mir/instruction.ts';
import { def } from '../../../../mir/operands.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import type { SelectBuilder } from '../../builder.ts';
import { isLaneMask, SREG_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { wideMadOpcode } from './add-folds.ts';

const CARRYING: Readonly<Record<string, { scalar: string; vector: string }>> = {
  G_UADDO: { scalar: 'S_ADD_U32', vector: 'V_ADD_CO_U32_e64' },
  G_USUBO: { scalar: 'S_SUB_U32', vector: 'V_SUB_CO_U32_e64' },
  G_UADDE: { scalar: 'S_ADDC_U32', vector: 'V_ADDC_U32_e64' },
  G_USUBE: { scalar: 'S_SUBB_U32', vector: 'V_SUBB_U32_e64' },
};

const CARRY_PER_LANE: SelectGuard = {
  holds: (root, { target }) => isLaneMask(root.register(1), target),
  whyNot: (root) => `The carry ${root.register(1)} is not a lane mask.`,
};

function carryInScc(build: SelectBuilder, root: Instruction): void {
  const [result, carryOut] = [root.register(0), root.virtual(1)];
  const [left, right, carryIn] = root.sources;
  if (carryIn) build.copy(SCC, carryIn);
  const isCarryRead = carryOut.useCount > 0;
  build.unconstrained(CARRYING[root.opcode].scalar, [result], [left, right], isCarryRead ? { dead: [] } : {});
  if (isCarryRead) build.copy(carryOut, SCC);
  if (isCarryRead && !carryOut.registerClass) build.setClass(carryOut, SREG_32);
  for (const register of [result, ...root.sources]) build.constrain(register, SREG_32);
}

export const carryRules: readonly SelectRule[] = [
  rule({
    id: 'select.carry.vector',
    killed: 'handed on',
    opcodes: Object.keys(CARRYING),
    guards: [CARRY_PER_LANE],
    emit: (build, root) => build.machine(CARRYING[root.opcode].vector, root.results, [...root.sources, 0]),
    why: (root) =>
      `Each lane has its own carry, so the vector instruction writes them all to the lane mask ${root.register(1)}.`,
  }),
  rule({
    id: 'select.carry.scalar',
    inheritsNothing: true,
    opcodes: Object.keys(CARRYING),
    emit: carryInScc,
    why: (root) => `${root.register(0)} is uniform, and the scalar unit passes carries in the one-bit register $scc.`,
  }),
  rule({
    id: 'select.mad.wide',
    killed: 'handed on',
    opcodes: ['G_AMDGPU_MAD_U64_U32', 'G_AMDGPU_MAD_I64_I32'],
    emit(build, root, { target }) {
      const opcode = wideMadOpcode(root.opcode.replace('G_AMDGPU', 'V'), target);
      build.machine(opcode, [def(root.register(0), { isEarlyClobber: true }), root.register(1)], [...root.sources, 0]);
    },
    why: (root) =>
      `One instruction multiplies ${root.register(2)} by ${root.register(3)} into 64 bits and adds ${root.register(4)}.`,
  }),
];
