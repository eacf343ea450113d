// Arithmetic with a carry: in a lane mask on the vector unit, and in $scc on the scalar unit.
import type { Instruction } from '../../../../mir/instruction.ts';
import { def } from '../../../../mir/operands.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { laneMaskAt } from '../../guards.ts';
import { wideMadOpcode } from '../../spellings.ts';

const CARRYING = [
  { name: 'add', generic: 'G_UADDO', scalar: 'S_ADD_U32', vector: 'V_ADD_CO_U32_e64' },
  { name: 'sub', generic: 'G_USUBO', scalar: 'S_SUB_U32', vector: 'V_SUB_CO_U32_e64' },
  { name: 'chained-add', generic: 'G_UADDE', scalar: 'S_ADDC_U32', vector: 'V_ADDC_U32_e64' },
  { name: 'chained-sub', generic: 'G_USUBE', scalar: 'S_SUBB_U32', vector: 'V_SUBB_U32_e64' },
] as const;

const CARRY_IS_READ = guard<Instruction>(
  (root) => root.virtual(1).useCount > 0,
  (root) => `Nothing reads the carry ${root.register(1)}.`,
);

/** Puts any carry that comes in into $scc, and returns the two other sources. */
function takeCarry(build: SelectBuilder, { sources }: Instruction) {
  for (const carry of sources.slice(2)) build.copy(SCC, carry);
  return sources.slice(0, 2);
}

function constrainToSgprs(build: SelectBuilder, root: Instruction): void {
  for (const register of [root.register(0), ...root.sources]) build.constrain(register, SREG_32);
}

const whyScalar = (root: Instruction): string =>
  `${root.register(0)} is uniform, and the scalar unit passes carries in the one-bit register $scc`;

function rulesFor({ name, generic, scalar, vector }: (typeof CARRYING)[number]): SelectRule[] {
  const opcodes = [generic];
  return [
    rule({
      id: `select.carry.vector-${name}`,
      killed: 'handed on',
      opcodes,
      guards: [laneMaskAt(1)],
      emit: (build, root) => build.machine(vector, root.results, [...root.sources, 0]),
      why: (root) =>
        `Each lane has its own carry, so the vector instruction writes them all to the lane mask ${root.register(1)}.`,
    }),
    rule({
      id: `select.carry.scalar-${name}`,
      inheritsNothing: true,
      opcodes,
      guards: [CARRY_IS_READ],
      emit(build, root) {
        const carryOut = root.virtual(1);
        build.unconstrained(scalar, [root.register(0)], takeCarry(build, root), { dead: [] });
        build.copy(carryOut, SCC);
        if (!carryOut.registerClass) build.setClass(carryOut, SREG_32);
        constrainToSgprs(build, root);
      },
      why: (root) => `${whyScalar(root)}.`,
    }),
    rule({
      id: `select.carry.scalar-${name}-unread`,
      inheritsNothing: true,
      opcodes,
      emit(build, root) {
        build.unconstrained(scalar, [root.register(0)], takeCarry(build, root));
        constrainToSgprs(build, root);
      },
      why: (root) => `${whyScalar(root)}; nothing reads ${root.register(1)}, so it is not copied out.`,
    }),
  ];
}

const WIDE_MADS = [
  ['unsigned', 'G_AMDGPU_MAD_U64_U32', 'V_MAD_U64_U32'],
  ['signed', 'G_AMDGPU_MAD_I64_I32', 'V_MAD_I64_I32'],
] as const;

export const carryRules: readonly SelectRule[] = [
  ...CARRYING.flatMap(rulesFor),
  ...WIDE_MADS.map(([sign, generic, stem]) =>
    rule({
      id: `select.mad.wide-${sign}`,
      killed: 'handed on',
      opcodes: [generic],
      emit(build, root, { target }) {
        const results = [def(root.register(0), { isEarlyClobber: true }), root.register(1)];
        build.machine(wideMadOpcode(stem, target), results, [...root.sources, 0]);
      },
      why: (root) =>
        `One instruction multiplies ${root.register(2)} by ${root.register(3)} into 64 bits and adds ${root.register(4)}.`,
    }),
  ),
];
