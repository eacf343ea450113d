// Reading and writing the element of a vector that a register chooses.
import { splitConstantOffset } from '../../../../analysis/constant-offset.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName, Stem } from '../../../../mir/names.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register, SubRegisterIndex } from '../../../../mir/registers.ts';
import { NotModelled, Rejection } from '../../../../rewrite/failures.ts';
import { onBank, sized, targetHas, targetLacks } from '../../../../rewrite/guards.ts';
import { opcodeInfo } from '../../../../target/opcodes.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { wordOpcode } from '../../spellings.ts';
import { plainClass, spanAt } from './tuples.ts';

interface Indexing {
  readonly result: Register;
  readonly vector: Register;
  /** What is inserted. */
  readonly value: Register;
  /** What is left of the index once `offset` is taken out. */
  readonly index: Register;
  readonly offset: number;
  readonly isOffsetInRange: boolean;
}

function matchIndexing(root: Instruction, { target }: SelectContext): Indexing {
  const [vector, value] = root.sources;
  const writtenIndex = root.sources.at(-1)!;
  // LLVM counts a constant index twice, in the register and in the sub-register. The legalizer leaves it none.
  const { base = writtenIndex, offset } = splitConstantOffset(writtenIndex, { knownBitsOn: target });
  const isOffsetInRange = offset >= 0 && offset < root.type(1).length;
  const index = isOffsetInRange ? base : writtenIndex;
  return { result: root.register(0), vector, value, index, offset, isOffsetInRange };
}

function firstElement({ vector, offset, isOffsetInRange }: Indexing): SubRegisterIndex {
  const { bits } = vector.type!.element;
  return spanAt(isOffsetInRange ? offset * bits : 0, bits);
}

function offsetSentence(access: Indexing): string {
  const { offset, isOffsetInRange, vector } = access;
  if (offset === 0) return '';
  return isOffsetInRange
    ? `, and the ${offset} added to the index is folded in by counting from ${firstElement(access).name}`
    : `; the ${offset} added to the index is outside the ${vector.type!.length} elements, so that sum stays`;
}

type PseudoStem = Stem<'', '_B32_V8'>;

/** The pseudo for the shortest tuple that holds the vector. */
function pseudoFor(stem: PseudoStem, vector: Register): OpcodeName {
  const { element, length } = vector.type!;
  for (let capacity = length; capacity <= 32; capacity++) {
    const pseudo = opcodeInfo(`${stem}_B${element.bits}_V${capacity}`);
    if (pseudo) return pseudo.name;
  }
  throw new NotModelled(`indexing into ${vector.type}`);
}

const GENERICS = { insert: 'G_INSERT_VECTOR_ELT', extract: 'G_EXTRACT_VECTOR_ELT' } as const;

const usesIndexMode = (target: Subtarget): boolean => !target.has('movrel');
const INDEX_MODE = targetLacks('the MOVREL instructions', (target) => !usesIndexMode(target));
const RELATIVE_MOVES = targetHas('the vector MOVREL instructions', (target) => !usesIndexMode(target));

interface Mode {
  readonly name: string;
  readonly guards: readonly SelectGuard[];
  readonly how: (access: Indexing, target: Subtarget) => string;
}

const SCALAR: Mode = {
  name: 'scalar',
  guards: [onBank(1, 'sgpr')],
  how: ({ vector, index }) =>
    `${vector} is in SGPRs, so ${index} goes in $m0, which a scalar MOVREL adds to the register number`,
};
const RELATIVE: Mode = {
  name: 'relative',
  guards: [onBank(1, 'vgpr'), RELATIVE_MOVES],
  how: ({ vector, index }) =>
    `${vector} is in VGPRs, so ${index} goes in $m0, which a vector MOVREL adds to the register number`,
};
const INDEXED: Mode = {
  name: 'index-mode',
  guards: [onBank(1, 'vgpr'), INDEX_MODE],
  how: ({ index }, target) =>
    `${target.name} has no vector MOVREL, so GPR index mode adds ${index} to the register number`,
};

function constrainOperands(build: SelectBuilder, root: Instruction): void {
  for (const register of [root.register(0), ...root.sources.slice(0, -1)]) {
    build.constrain(register, plainClass(register, build.target));
  }
  build.constrain(root.sources.at(-1)!, SREG_32);
}

const whyNoMove = (root: Instruction): string =>
  `An indexed move takes 32 bits, or 64 from SGPRs, and ${root.register(1)} is ${root.type(1)} on ${bankOf(root.register(1))}.`;

/** LLVM has given the registers their classes by the time that it gives up. */
function withoutMove(kind: 'insert' | 'extract', indexOperand: number): SelectRule {
  return rule({
    id: `select.${kind}-element.no-move`,
    opcodes: [GENERICS[kind]],
    guards: [onBank(indexOperand, 'sgpr'), onBank(1, 'vgpr')],
    emit(build, root) {
      constrainOperands(build, root);
      throw new Rejection(whyNoMove(root));
    },
    why: whyNoMove,
  });
}

type Emit = (build: SelectBuilder, access: Indexing, first: SubRegisterIndex) => void;

function indexing(kind: 'insert' | 'extract', mode: Mode, emit: Emit): SelectRule {
  const [elementOperand, indexOperand] = kind === 'insert' ? [2, 3] : [0, 2];
  const elementSize = mode === SCALAR ? sized(elementOperand, 32, 64) : sized(elementOperand, 32);
  return rule({
    id: `select.${kind}-element.${mode.name}`,
    killed: kind === 'extract' && mode === INDEXED ? undefined : 'left alone',
    opcodes: [GENERICS[kind]],
    inheritsNothing: true,
    match: matchIndexing,
    guards: [onBank(indexOperand, 'sgpr'), ...mode.guards, elementSize],
    emit(build, access, _context, root) {
      constrainOperands(build, root);
      emit(build, access, firstElement(access));
    },
    why: (access, { target }) => `${mode.how(access, target)}${offsetSentence(access)}.`,
  });
}

const writeRelative =
  (stem: PseudoStem): Emit =>
  (build, { result, vector, value, index }, first) => {
    build.copy(M0, index);
    build.emit(pseudoFor(stem, vector), [result], [vector, value, first.number]);
  };

function readRelative(
  build: SelectBuilder,
  opcode: OpcodeName,
  { result, vector, index }: Indexing,
  subRegister: SubRegisterIndex,
): void {
  build.copy(M0, index);
  build.emit(opcode, [result], [use(vector, { subRegister })], { implicit: [use(vector, { isImplicit: true })] });
}

export const indexingRules: readonly SelectRule[] = [
  indexing('insert', SCALAR, writeRelative('S_INDIRECT_REG_WRITE_MOVREL')),
  indexing('insert', RELATIVE, writeRelative('V_INDIRECT_REG_WRITE_MOVREL')),
  indexing('insert', INDEXED, (build, { result, vector, value, index }, first) =>
    build.emit(pseudoFor('V_INDIRECT_REG_WRITE_GPR_IDX', vector), [result], [vector, value, index, first.number]),
  ),
  indexing('extract', SCALAR, (build, access, first) =>
    readRelative(build, wordOpcode('S_MOVRELS', first.bits), access, first),
  ),
  indexing('extract', RELATIVE, (build, access, first) => readRelative(build, 'V_MOVRELS_B32_e32', access, first)),
  indexing('extract', INDEXED, (build, { result, vector, index }, first) =>
    build.emit(pseudoFor('V_INDIRECT_REG_READ_GPR_IDX', vector), [result], [vector, index, first.number]),
  ),
  withoutMove('insert', 3),
  withoutMove('extract', 2),
];
