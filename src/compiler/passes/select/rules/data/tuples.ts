// Building tuples of registers, and taking them apart. None of this computes anything.
import type { Instruction } from '../../../../mir/instruction.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register, RegisterClass, SubRegisterIndex } from '../../../../mir/registers.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { bankOf, classOnBank, subclassWithSubRegister } from '../../../../target/register-classes.ts';
import { findSubRegisterSpan } from '../../../../target/sub-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { Part, SelectBuilder } from '../../builder.ts';
import { naturalClass } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';

const WIDEST_PIECE = 128;

/** The plain class for a register's size and bank, whatever class it may already have. */
export function plainClass(register: Register, target: Subtarget): RegisterClass | undefined {
  const bank = bankOf(register);
  return bank && classOnBank(bank, register.bits, target);
}

export function spanAt(offset: number, bits: number): SubRegisterIndex {
  const index = findSubRegisterSpan(offset, bits);
  if (!index) throw new NotModelled(`a piece of ${bits} bits at bit ${offset} of a tuple`);
  return index;
}

function classWithPart(register: Register, index: SubRegisterIndex, target: Subtarget): RegisterClass | undefined {
  const whole = plainClass(register, target);
  return whole && subclassWithSubRegister(whole, index);
}

function settle(build: SelectBuilder, register: Register): void {
  const natural = naturalClass(register, build.target);
  if (natural) build.constrain(register, natural);
}

const WHOLE_DWORDS: SelectGuard = {
  holds: (root) => root.register(1).bits >= 32,
  whyNot: (root) => `Its pieces have ${root.register(1).bits} bits, less than a register.`,
};

/** The piece, operand `index`, starts at a register and is not too wide. The offset is the last operand. */
function piece(index: number, isWhole: (bits: number) => boolean): SelectGuard {
  const offsetOf = (root: Instruction): number => Number(root.immediate(root.operands.length - 1));
  return {
    holds(root) {
      const { bits } = root.register(index);
      return offsetOf(root) % 32 === 0 && bits <= WIDEST_PIECE && isWhole(bits);
    },
    whyNot: (root) =>
      `It moves ${root.register(index).bits} bits at bit ${offsetOf(root)}, and not one to four whole registers.`,
  };
}

export const tupleRules: readonly SelectRule[] = [
  rule({
    id: 'select.tuple.build',
    inheritsNothing: true,
    opcodes: ['G_MERGE_VALUES', 'G_CONCAT_VECTORS', 'G_BUILD_VECTOR'],
    guards: [WHOLE_DWORDS],
    emit(build, root, { target }) {
      const [result, { sources }] = [root.register(0), root];
      build.constrain(result, plainClass(result, target));
      const parts = sources.map((source, position): Part => {
        const { isUndef } = root.operand(1 + position, 'register');
        return [use(source, { isUndef }), spanAt(position * source.bits, source.bits)];
      });
      build.regSequence(result, parts);
      for (const source of sources) settle(build, source);
    },
    why: (root) =>
      `${root.register(0)} is ${root.sources.length} values side by side, so a REG_SEQUENCE says which part of the tuple each is.`,
  }),
  rule({
    id: 'select.tuple.split',
    inheritsNothing: true,
    opcodes: ['G_UNMERGE_VALUES'],
    emit(build, root, { target }) {
      const [source] = root.sources;
      build.constrain(source, plainClass(source, target));
      root.results.forEach((result, position) => {
        const subRegister = spanAt(position * result.bits, result.bits);
        build.copy(result, use(source, { subRegister }));
        build.constrain(source, classWithPart(source, subRegister, target));
        settle(build, result);
      });
    },
    why: (root) => `Each of the ${root.defCount} results is a copy of one sub-register of ${root.sources[0]}.`,
  }),
  rule({
    id: 'select.tuple.extract',
    inheritsNothing: true,
    opcodes: ['G_EXTRACT'],
    guards: [piece(0, () => true)],
    emit(build, root, { target }) {
      const [result, source] = [root.register(0), root.register(1)];
      const subRegister = spanAt(Number(root.immediate(2)), result.bits === 16 ? 32 : result.bits);
      build.constrain(result, naturalClass(result, target));
      build.constrain(source, classWithPart(source, subRegister, target));
      build.copy(result, use(source, { subRegister }));
    },
    why: (root) =>
      `Bit ${root.immediate(2)} is the start of a register, so this copies a sub-register of ${root.register(1)}.`,
  }),
  rule({
    id: 'select.tuple.insert',
    inheritsNothing: true,
    killed: 'left alone',
    opcodes: ['G_INSERT'],
    guards: [piece(2, (bits) => bits % 32 === 0)],
    emit(build, root, { target }) {
      const [result, whole, value] = [root.register(0), root.register(1), root.register(2)];
      const index = spanAt(Number(root.immediate(3)), value.bits);
      build.constrain(whole, classWithPart(whole, index, target));
      build.constrain(result, plainClass(result, target));
      build.constrain(value, plainClass(value, target));
      build.unconstrained('INSERT_SUBREG', [result], [whole, value, { kind: 'subRegisterIndex', index }]);
    },
    why: (root) =>
      `${root.register(2)} fills whole registers from bit ${root.immediate(3)}, so it replaces one sub-register.`,
  }),
];
