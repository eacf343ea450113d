// Floating-point operations that are one instruction.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { use } from '../../../../mir/operands.ts';
import { LO16 } from '../../../../target/sub-registers.ts';
import { naturalClass } from '../../classes.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { packedModifierClause, readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import {
  isSignChange,
  modifiedSources,
  modifierClause,
  readerFor,
  sourceOperands,
  unmodified,
} from '../../source-modifiers.ts';
import type { ModifiedSource } from '../../source-modifiers.ts';
import { formRules } from '../forms.ts';
import {
  ACCUMULATING_FORMS,
  LOW_HALF_FORMS,
  PACKED_FORMS,
  SCALAR_FORMS,
  SCALAR_HALF_TRANSCENDENTAL_FORMS,
  SCALAR_TRANSCENDENTAL_FORMS,
  VECTOR_FORMS,
} from './operations.ts';

const packedSources = (root: Instruction): ModifiedSource[] =>
  root.sources.map((source) => withPackedModifiers(source));

const needsNoModifiers: SelectGuard = {
  holds: (root) => !root.sources.some(isSignChange),
  whyNot: () =>
    'A source is negated or an absolute value, and the short encoding that this form hopes for has no modifiers.',
};

const inEveryLane = (opcode: OpcodeName, root: Instruction): string =>
  `${root.register(0)} is in a VGPR, so ${opcode} computes it in every lane${modifierClause(modifiedSources(root))}.`;

const onceOnVectorUnit = (opcode: OpcodeName, root: Instruction): string =>
  `${root.register(0)} is uniform, so ${opcode} has the vector unit compute it once, into an SGPR${modifierClause(modifiedSources(root))}.`;

export const arithmeticRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.float.accumulate',
    killed: 'left alone',
    bank: 'vgpr',
    forms: ACCUMULATING_FORMS,
    guards: [needsNoModifiers],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, root.sources.map(unmodified))),
    why: (opcode, root) =>
      `No source needs a modifier, so ${opcode} can add the product into the register of ${root.sources[2]}.`,
  }),
  ...formRules({
    id: 'select.float.vector',
    killed: 'left alone',
    bank: 'vgpr',
    forms: VECTOR_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, modifiedSources(root), readerFor(opcode))),
    why: inEveryLane,
  }),
  ...formRules({
    id: 'select.float.low-half',
    killed: 'left alone',
    bank: 'vgpr',
    forms: LOW_HALF_FORMS,
    emit(build, opcode, root) {
      const word = build.temporary(opcode, sourceOperands(build, modifiedSources(root)));
      const result = build.copy(root.register(0), use(word, { subRegister: LO16 }));
      build.constrain(result, naturalClass(result, build.target));
    },
    why: inEveryLane,
  }),
  ...formRules({
    id: 'select.float.packed',
    killed: 'left alone',
    bank: 'vgpr',
    forms: PACKED_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, packedSources(root), readPackedSource)),
    why: (opcode, root) =>
      `${opcode} computes both elements of ${root.register(0)} at once${packedModifierClause(packedSources(root))}.`,
  }),
  ...formRules({
    id: 'select.float.scalar',
    killed: 'handed on',
    bank: 'sgpr',
    forms: SCALAR_FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (opcode, root, target) =>
      `${root.register(0)} is uniform and ${target.name}'s scalar unit does floating point, so one ${opcode} serves the wave.`,
  }),
  ...formRules({
    id: 'select.float.scalar-transcendental',
    killed: 'left alone',
    bank: 'sgpr',
    forms: SCALAR_TRANSCENDENTAL_FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, sourceOperands(build, modifiedSources(root))),
    why: onceOnVectorUnit,
  }),
  ...formRules({
    id: 'select.float.scalar-transcendental',
    killed: 'left alone',
    bank: 'sgpr',
    forms: SCALAR_HALF_TRANSCENDENTAL_FORMS,
    emit(build, opcode, root) {
      const word = build.temporary(opcode, sourceOperands(build, modifiedSources(root)));
      build.constrain(build.copy(root.register(0), word), word.registerClass);
    },
    why: onceOnVectorUnit,
  }),
];
