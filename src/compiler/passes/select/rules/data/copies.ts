// Instructions that only pass a value on, and booleans that change their form on the way.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf } from '../../../../mir/look.ts';
import type { MachineOpcode, OpcodeName } from '../../../../mir/names.ts';
import type { RegisterClass } from '../../../../mir/registers.ts';
import { FatalError } from '../../../../rewrite/failures.ts';
import { guard, since } from '../../../../rewrite/guards.ts';
import { constant, tree } from '../../../../rewrite/patterns.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import { isLaneMask, naturalClass, SREG_32, SREG_64 } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { maskOpcode } from '../../spellings.ts';

const COPIES: readonly OpcodeName[] = ['COPY', 'G_BITCAST', 'G_INTTOPTR', 'G_PTRTOINT', 'G_FREEZE'];
const HINTS: readonly OpcodeName[] = ['G_ASSERT_ZEXT', 'G_ASSERT_SEXT', 'G_ASSERT_ALIGN', 'G_CONSTANT_FOLD_BARRIER'];

const MAKES_LANE_MASK: SelectGuard = {
  holds: (root, { target }) =>
    isLaneMask(root.register(0), target) && root.register(1) !== SCC && !isLaneMask(root.register(1), target),
  whyNot: () => 'It does not turn an ordinary boolean into a lane mask.',
};

const CONSTANT_SOURCE = guard<Instruction>(
  (root) => constantOf(root.register(1)) !== undefined,
  (root) => `${root.register(1)} is not a constant.`,
);

function sourceIn(what: string, test: (home: RegisterClass) => boolean): SelectGuard {
  return {
    holds(root, { target }) {
      const home = naturalClass(root.register(1), target);
      return home !== undefined && test(home);
    },
    whyNot: (root) => `${root.register(1)} is not in ${what}.`,
  };
}

/** Makes the root a COPY, and gives both its registers a class where they have none. */
export function becomeCopy(build: SelectBuilder, root: Instruction): void {
  if (root.opcode !== 'COPY') build.edit(root, { opcode: 'COPY' });
  build.keepRoot();
  const [result, source] = [root.register(0), root.register(1)];
  const keepsMask = isLaneMask(result, build.target);
  for (const register of keepsMask ? [result] : [result, source]) {
    build.tryConstrain(register, naturalClass(register, build.target));
  }
}

function toLaneMask(build: SelectBuilder, root: Instruction, emit: (sourceClass: RegisterClass) => void): void {
  const source = root.register(1);
  const sourceClass = naturalClass(source, build.target);
  if (!source.isVirtual || !sourceClass) {
    throw new FatalError(`llc crashes on a copy of ${source} to the vcc bank. Copy it to an ordinary register first.`);
  }
  build.constrain(root.register(0), build.target.booleanClass);
  emit(sourceClass);
  if (!source.registerClass) build.setClass(source, sourceClass);
}

function lowBitTest(name: string, and: MachineOpcode, compare: MachineOpcode, ...guards: SelectGuard[]): SelectRule {
  return rule({
    id: `select.copy.${name}-boolean-to-mask`,
    inheritsNothing: true,
    opcodes: COPIES,
    guards: [MAKES_LANE_MASK, ...guards],
    emit: (build, root) =>
      toLaneMask(build, root, (sourceClass) => {
        const bit = build.unconstrained(and, [sourceClass], { src0: 1, src1: root.register(1) }).register(0);
        build.unconstrained(compare, [root.register(0)], { src0: 0, src1: bit });
      }),
    why: (root) =>
      `Only bit 0 of ${root.register(1)} counts, so it is masked and compared with 0, which gives one bit for each lane.`,
  });
}

const whyMaskTest = (root: Instruction): string =>
  `All active lanes of ${root.register(1)} agree, so testing the mask for 0 gives the scalar boolean.`;

function describeCopy(root: Instruction, target: Subtarget): string {
  const [result, source] = [root.register(0), root.register(1)];
  if (root.opcode !== 'COPY') return `${root.opcode} changes no bits, so ${result} is a plain copy of ${source}.`;
  const classes = [result, source].flatMap((register) => {
    const name = naturalClass(register, target)?.name;
    return name ? `${register} is in ${name}` : [];
  });
  return classes.length
    ? `A COPY needs only register classes: ${classes.join(' and ')}.`
    : 'A COPY is already selected.';
}

export const copyRules: readonly SelectRule[] = [
  rule({
    id: 'select.hint',
    killed: 'left alone',
    opcodes: HINTS,
    emit(build, root) {
      const [result, source] = [root.virtual(0), root.virtual(1)];
      if (result.registerClass) build.setClass(source, result.registerClass);
      build.replaceUses(result, source);
    },
    why: (root) => `${root.opcode} only informs the compiler, so its readers now read ${root.register(1)} itself.`,
  }),
  rule({
    id: 'select.copy.constant-to-mask',
    inheritsNothing: true,
    opcodes: COPIES,
    guards: [MAKES_LANE_MASK, CONSTANT_SOURCE],
    emit: (build, root, { target }) =>
      toLaneMask(build, root, () =>
        build.unconstrained(maskOpcode('S_MOV', target), [root.register(0)], [constantOf(root.register(1)) ? -1 : 0]),
      ),
    why(root) {
      const isTrue = constantOf(root.register(1)) !== 0n;
      return `The boolean is always ${isTrue}, so its lane mask has ${isTrue ? 'every' : 'no'} bit set.`;
    },
  }),
  lowBitTest(
    'half',
    'V_AND_B16_t16_e64',
    'V_CMP_NE_U16_t16_e64',
    sourceIn('a 16-bit register', ({ bits }) => bits === 16),
  ),
  lowBitTest(
    'scalar',
    'S_AND_B32',
    'V_CMP_NE_U32_e64',
    sourceIn('an SGPR', ({ file }) => file === 'sgpr'),
  ),
  lowBitTest('vector', 'V_AND_B32_e32', 'V_CMP_NE_U32_e64'),
  rule({
    id: 'select.copy.plain',
    killed: 'left alone',
    opcodes: COPIES,
    emit: becomeCopy,
    why: (root, { target }) => describeCopy(root, target),
  }),
  rule({
    id: 'select.undefined',
    opcodes: ['G_IMPLICIT_DEF'],
    emit(build, root, { target }) {
      const result = root.register(0);
      if (bankOf(result)) build.constrain(result, naturalClass(result, target));
      build.edit(root, { opcode: 'IMPLICIT_DEF' });
    },
    why: (root) => `${root.register(0)} may hold anything, so it needs a register but no instruction.`,
  }),
  rule({
    id: 'select.copy.mask-to-scalar',
    opcodes: ['G_AMDGPU_COPY_SCC_VCC'],
    guards: [since(8, 'a 64-bit scalar compare')],
    emit(build, root, { target }) {
      build.machine(`S_CMP_LG_U${target.waveSize}`, [], [root.register(1), 0], { dead: [] });
      build.constrain(build.copy(root.register(0), SCC), SREG_32);
    },
    why: whyMaskTest,
  }),
  rule({
    id: 'select.copy.mask-to-scalar-by-or',
    opcodes: ['G_AMDGPU_COPY_SCC_VCC'],
    emit(build, root) {
      build.machine('S_OR_B64', [SREG_64], [root.register(1), root.register(1)], { dead: [] });
      build.constrain(build.copy(root.register(0), SCC), SREG_32);
    },
    why: whyMaskTest,
  }),
  patternRule({
    id: 'select.copy.false-to-mask',
    pattern: tree('G_AMDGPU_COPY_VCC_SCC', 0),
    emit(build, { result }, { target }) {
      build.unconstrained(maskOpcode('S_MOV', target), [result], [0]);
      build.constrain(result, target.booleanClass);
    },
    why: ({ root }) => `${root.register(1)} is always false, so the mask is 0.`,
  }),
  patternRule({
    id: 'select.copy.true-to-mask',
    pattern: tree(
      'G_AMDGPU_COPY_VCC_SCC',
      constant(undefined, { noun: 'a constant other than 0', test: (value) => value !== 0n }),
    ),
    emit: (build, { result }, { target }) => build.constrain(build.copy(result, target.exec), target.booleanClass),
    why: ({ root }) => `${root.register(1)} is always true, so the mask is $exec.`,
  }),
  rule({
    id: 'select.copy.scalar-to-mask',
    opcodes: ['G_AMDGPU_COPY_VCC_SCC'],
    emit(build, root, { target }) {
      build.copy(SCC, root.register(1));
      build.machine(maskOpcode('S_CSELECT', target), root.results, [target.exec, 0]);
    },
    why: (root) => `${root.register(1)} holds for all lanes or for none, so the mask is either $exec or 0.`,
  }),
  rule({
    id: 'select.copy.any-lane',
    opcodes: ['G_AMDGPU_READANYLANE'],
    emit: (build, root) => build.machine('V_READFIRSTLANE_B32', [root.register(0)], [root.register(1)]),
    why: (root) => `${root.register(1)} is the same in every lane, so the first active lane's value serves.`,
  }),
];
