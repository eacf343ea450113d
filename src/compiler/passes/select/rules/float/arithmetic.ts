// Floating-point operations that are one instruction.
import type { Instruction } from '../../../../mir/instruction.ts';
import { producerThroughCopies } from '../../../../mir/look.ts';
import { use } from '../../../../mir/operands.ts';
import { LO16 } from '../../../../target/sub-registers.ts';
import { TEMPORARY } from '../../builder.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { naturalClass } from '../../classes.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { packedModifierClause, readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import { modifierClause, readerFor, sourceOperands, unmodified, withModifiers } from '../../source-modifiers.ts';
import type { ModifiedSource } from '../../source-modifiers.ts';
import { formRule } from '../forms.ts';
import {
  ACCUMULATING_FORMS,
  PACKED_FORMS,
  SCALAR_FORMS,
  SCALAR_TRANSCENDENTAL_FORMS,
  VECTOR_FORMS,
} from './operations.ts';
import type { Register } from '../../../../mir/registers.ts';

export const modifiedSources = (root: Instruction): ModifiedSource[] =>
  root.sources.map((source) => withModifiers(source));
const packedSources = (root: Instruction): ModifiedSource[] =>
  root.sources.map((source) => withPackedModifiers(source));

/** For an instruction that writes 32 bits where the result is a 16-bit VGPR. */
function emitIntoLowHalf(build: SelectBuilder, opcode: string, result: Register, operands: NamedSources): void {
  const word = build.temporary(opcode, operands);
  build.copy(result, use(word, { subRegister: LO16 }));
  build.constrain(result, naturalClass(result, build.target));
}

export const isSignChange = (source: Register): boolean =>
  ['G_FNEG', 'G_FABS'].some((opcode) => producerThroughCopies(source, opcode));

const needsNoModifiers: SelectGuard = {
  holds: (root) => !root.sources.some(isSignChange),
  whyNot: () =>
    'A source is negated or an absolute value, and the short encoding that this form hopes for has no modifiers.',
};

export const arithmeticRules: readonly SelectRule[] = [
  formRule({
    id: 'float.accumulate',
    killed: 'left alone',
    bank: 'vgpr',
    forms: ACCUMULATING_FORMS,
    guards: [needsNoModifiers],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, root.sources.map(unmodified))),
    why: (opcode, root) =>
      `No source needs a modifier, so ${opcode} can add the product into the register of ${root.sources[2]}.`,
  }),
  formRule({
    id: 'float.vector',
    killed: 'left alone',
    bank: 'vgpr',
    forms: VECTOR_FORMS,
    emit(build, opcode, root) {
      const [result] = root.results;
      const operands = sourceOperands(build, modifiedSources(root), readerFor(opcode));
      if (result.bits === 16 && build.target.usesRealTrue16 && !opcode.includes('_t16'))
        emitIntoLowHalf(build, opcode, result, operands);
      else build.machine(opcode, [result], operands);
    },
    why: (opcode, root) =>
      `${root.register(0)} is in a VGPR, so ${opcode} computes it in every lane${modifierClause(modifiedSources(root))}.`,
  }),
  formRule({
    id: 'float.packed',
    killed: 'left alone',
    bank: 'vgpr',
    forms: PACKED_FORMS,
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, sourceOperands(build, packedSources(root), readPackedSource)),
    why: (opcode, root) =>
      `${opcode} computes both elements of ${root.register(0)} at once${packedModifierClause(packedSources(root))}.`,
  }),
  formRule({
    id: 'float.scalar',
    killed: 'handed on',
    bank: 'sgpr',
    forms: SCALAR_FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (opcode, root, target) =>
      `${root.register(0)} is uniform and ${target.name}'s scalar unit does floating point, so one ${opcode} serves the wave.`,
  }),
  formRule({
    id: 'float.scalar-transcendental',
    killed: 'left alone',
    bank: 'sgpr',
    forms: SCALAR_TRANSCENDENTAL_FORMS,
    emit(build, opcode, root) {
      const [result] = root.results;
      const written = build
        .machine(opcode, [result.bits === 16 ? TEMPORARY : result], sourceOperands(build, modifiedSources(root)))
        .register(0);
      if (written === result) return;
      build.copy(result, written);
      build.constrain(result, written.registerClass);
    },
    why: (opcode, root) =>
      `${root.register(0)} is uniform, so ${opcode} has the vector unit compute it once, into an SGPR${modifierClause(modifiedSources(root))}.`,
  }),
];
