import { integerConstant, unsignedValue } from '../../../ir/constants.ts';
import { I32, memberCount } from '../../../ir/types.ts';
import { shuffleMask } from '../../../ir/typing.ts';
import type { IrValue } from '../../../ir/values.ts';
import type { Register } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import type { Translation } from '../context.ts';
import { lowLevelTypeOf } from '../low-level-types.ts';
import { inOrder, named } from '../rule.ts';
import type { Operation } from '../rule.ts';

const sourceLength = ({ operands }: Operation): number => memberCount(operands[0].type);
const maskOf = (shuffle: Operation): number[] => shuffleMask(shuffle.operands[2], sourceLength(shuffle));

/** MIR indexes vectors with 32 bits. */
function indexRegister(translation: Translation, index: IrValue): Register {
  const register = translation.registerOf(
    index.kind === 'integer' ? integerConstant(I32, unsignedValue(index)) : index,
  );
  return register.type === S32 ? register : translation.build.resize('G_ZEXT', S32, register);
}

export const VECTOR_RULES = inOrder<Operation>([
  {
    id: 'translate.element.only',
    for: ['extractelement', 'insertelement'],
    takes: (operation) => sourceLength(operation) === 1,
    emit: (translation, operation) => translation.alias(operation, translation.registersOf(operation.operands.at(-2)!)),
    why: ({ opcode, operands: [vector] }) =>
      `In MIR a ${vector.type.text} is just its one element, so the ${opcode} needs no instruction.`,
  },
  {
    id: 'translate.element',
    for: ['extractelement', 'insertelement'],
    emit(translation, operation) {
      const { opcode, operands } = operation;
      const [result, ...sources] = [operation, ...operands.slice(0, -1)].map((value) => translation.registerOf(value));
      const generic = opcode === 'extractelement' ? 'G_EXTRACT_VECTOR_ELT' : 'G_INSERT_VECTOR_ELT';
      translation.build.value(generic, result, ...sources, indexRegister(translation, operands.at(-1)!));
    },
    why: ({ opcode, operands }) =>
      `The ${opcode} becomes one generic instruction, which takes the index ${named(operands.at(-1)!)} as 32 bits.`,
  },
  {
    id: 'translate.shuffle.to-one',
    for: ['shufflevector'],
    takes: ({ type }) => memberCount(type) === 1,
    emit(translation, shuffle) {
      const { build } = translation;
      const [[lane], length] = [maskOf(shuffle), sourceLength(shuffle)];
      const source = shuffle.operands[Math.floor(lane / length)];
      if (lane < 0) return void build.undefined(translation.registerOf(shuffle));
      if (length === 1) return translation.alias(shuffle, translation.registersOf(source));
      const [result, vector] = [shuffle, source].map((value) => translation.registerOf(value));
      build.value('G_EXTRACT_VECTOR_ELT', result, vector, build.constant(S32, lane % length));
    },
    why: ({ type }) => `In MIR a ${type.text} is just its one element, so the shuffle only picks that element.`,
  },
  {
    id: 'translate.shuffle.from-one',
    for: ['shufflevector'],
    takes: (shuffle) => sourceLength(shuffle) === 1,
    emit(translation, shuffle) {
      const { build } = translation;
      let anything: Register | undefined;
      const elements = maskOf(shuffle).map((lane) =>
        lane >= 0
          ? translation.registerOf(shuffle.operands[lane])
          : (anything ??= build.undefined(build.register(lowLevelTypeOf(shuffle.type).element))),
      );
      build.merge(translation.registerOf(shuffle), elements);
    },
    why: ({ operands: [source] }) =>
      `In MIR a ${source.type.text} is just its one element, so the shuffle builds a vector from its operands.`,
  },
  {
    id: 'translate.shuffle',
    for: ['shufflevector'],
    emit(translation, shuffle) {
      const [result, ...sources] = [shuffle, ...shuffle.operands.slice(0, 2)].map((value) =>
        translation.registerOf(value),
      );
      translation.build.value('G_SHUFFLE_VECTOR', result, ...sources, { kind: 'shuffleMask', mask: maskOf(shuffle) });
    },
    why: () => 'The shuffle becomes a G_SHUFFLE_VECTOR, whose mask is part of the instruction and needs no register.',
  },
]);
