// Comparing integers, and choosing between two values.
import type { Instruction } from '../../../../mir/instruction.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import { sized } from '../../../../rewrite/guards.ts';
import { spelt, memoized } from '../../../../target/decode.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { isLaneMask, naturalClass, SREG_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, HALF_REGISTERS } from '../../shape-rule.ts';
import { compute, halfOpcode } from '../../sequences.ts';
import { ofBits, tree } from '../../shapes.ts';
import { selectWithSigns } from './sources.ts';

const testName = memoized((predicate: string) => predicate.slice(-2).toUpperCase());

/** `LT_I32` for `slt` on 32 bits. The scalar unit spells "not equal" as LG. */
function relation(root: Instruction, notEqual: string): string {
  const { name } = root.operand(1, 'predicate');
  const test = name === 'ne' ? notEqual : testName(name);
  return spelt`${test}_${name.startsWith('s') ? 'I' : 'U'}${root.register(2).bits}`;
}

function laneMaskAt(index: number, isWanted = true): SelectGuard {
  return {
    holds: (root, { target }) => isLaneMask(root.register(index), target) === isWanted,
    whyNot: (root) => `${root.register(index)} is ${isWanted ? 'not ' : ''}a lane mask.`,
  };
}

function compares(unit: string, test: (bits: number, predicate: string, target: Subtarget) => boolean): SelectGuard {
  return {
    holds: (root, { target }) => test(root.register(2).bits, root.operand(1, 'predicate').name, target),
    whyNot: (root, { target }) =>
      `The ${unit} unit of ${target.name} has no ${root.operand(1, 'predicate').name} compare of ${root.register(2).bits} bits.`,
  };
}

const SCALAR_COMPARE = compares(
  'scalar',
  (bits, predicate, target) =>
    bits === 32 || (bits === 64 && target.generation >= 8 && ['eq', 'ne'].includes(predicate)),
);
const VECTOR_COMPARE = compares(
  'vector',
  (bits, _predicate, target) => bits === 32 || bits === 64 || (bits === 16 && target.has('16-bit-insts')),
);

const CHOICE = tree('G_SELECT', ofBits('c', 1), 'a', 'b');
const whyPerLane = (root: Instruction): string =>
  `Each lane reads its own bit of ${root.register(1)}, and takes ${root.register(2)} if it is set or else ${root.register(3)}.`;

export const conditionRules: readonly SelectRule[] = [
  rule({
    id: 'select.compare.scalar',
    inheritsNothing: true,
    opcodes: ['G_ICMP'],
    guards: [laneMaskAt(0, false), SCALAR_COMPARE],
    emit(build, root) {
      build.machine(spelt`S_CMP_${relation(root, 'LG')}`, [], root.sources, { dead: [] });
      build.constrain(build.copy(root.register(0), SCC), SREG_32);
    },
    why: (root) => `${root.register(0)} is uniform, so a scalar compare sets $scc, and a copy keeps that bit.`,
  }),
  rule({
    id: 'select.compare.vector',
    inheritsNothing: true,
    killed: 'handed on',
    opcodes: ['G_ICMP'],
    guards: [laneMaskAt(0), VECTOR_COMPARE],
    emit(build, root, { target }) {
      const stem = spelt`V_CMP_${relation(root, 'NE')}`;
      build.tryConstrain(root.register(0), target.booleanClass);
      compute(
        build,
        root.register(2).bits === 16 ? halfOpcode(stem, target) : spelt`${stem}_e64`,
        root.register(0),
        root.sources,
      );
    },
    why: (root) =>
      `Lanes may disagree, so a vector compare writes one bit for each to the lane mask ${root.register(0)}.`,
  }),
  shapeRule({
    id: 'select.choose.half',
    shape: CHOICE,
    on: ['vgpr', S16],
    guards: [HALF_REGISTERS],
    emit: (build, { result, a, b, c }) => compute(build, 'V_CNDMASK_B16_t16_e64', result, [b, a, c]),
    why: ({ root }) => whyPerLane(root),
  }),
  shapeRule({
    id: 'select.choose.vector',
    shape: CHOICE,
    on: ['vgpr', S16, S32],
    emit: (build, { result, a, b, c }) =>
      result.bits === 32
        ? selectWithSigns(build, result, [b, a], c)
        : compute(build, 'V_CNDMASK_B32_e64', result, [b, a, c]),
    why: ({ root }) => whyPerLane(root),
  }),
  rule({
    id: 'select.choose.scalar',
    inheritsNothing: true,
    opcodes: ['G_SELECT'],
    guards: [laneMaskAt(1, false)],
    emit(build, root, { target }) {
      const [result, [condition, ...values]] = [root.register(0), root.sources];
      build.copy(SCC, condition);
      if (!condition.registerClass) build.constrain(condition, naturalClass(condition, target));
      compute(build, result.bits === 64 ? 'S_CSELECT_B64' : 'S_CSELECT_B32', result, values);
    },
    why: (root) => `${root.register(1)} is uniform, so it goes in $scc, and one scalar select serves the whole wave.`,
  }),
  rule({
    id: 'select.choose.vector-bits',
    inheritsNothing: true,
    opcodes: ['G_SELECT'],
    guards: [sized(0, 1, 8, 16, 32)],
    emit: (build, root) => compute(build, 'V_CNDMASK_B32_e64', root.register(0), root.sources.toReversed()),
    why: whyPerLane,
  }),
];
