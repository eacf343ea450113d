import type { IrInstruction } from '../../../ir/instruction.ts';
import { preferredAlignment } from '../../../ir/layout.ts';
import { integerType } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import { alignmentAt, memoryOperand } from '../../../mir/memory.ts';
import type { RegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { roundUp } from '../../../mir/rounding.ts';
import { AddressSpace, scalar } from '../../../mir/types.ts';
import type { Access } from '../accesses.ts';
import type { Translation } from '../context.ts';
import { leavesOf } from '../low-level-types.ts';
import { inOrder, named } from '../rule.ts';
import { memberAddress } from '../rules/addresses.ts';
import { Assigner, familyOf, passedAs } from './conventions.ts';
import type { Placement } from './conventions.ts';
import { describePlaces, dispatch, send } from './transfer.ts';

const hasValue = ({ operands }: IrInstruction): boolean => operands.length > 0 && leavesOf(operands[0].type).length > 0;
const isShader = ({ definition }: Translation): boolean =>
  ['shader', 'chain'].includes(familyOf(definition.convention));

/** Loads or stores a result that goes through memory. */
export function accessResult(
  { build }: Translation,
  type: IrType,
  registers: readonly Register[],
  base: Register,
  access: Access,
): void {
  leavesOf(type).forEach(({ offset }, index) => {
    const [value, address] = [registers[index], memberAddress(build, base, offset)];
    const baseAlignment = alignmentAt(preferredAlignment(type), offset);
    const memory = [memoryOperand({ addressSpace: AddressSpace.private, ...access, type: value.type, baseAlignment })];
    if (access.isLoad) build.emit('G_LOAD', [value], [address], { memory });
    else build.emit('G_STORE', [], [value, address], { memory });
  });
}

/** An integer is first widened to whole registers. */
function placementsOf({ definition, target }: Translation): Placement[] {
  const passed = passedAs(definition.type.result, definition.symbol.signature.resultAttributes).map((each) =>
    each.type.kind === 'integer' ? { ...each, type: integerType(roundUp(each.type.bits, 32)) } : each,
  );
  return new Assigner(familyOf(definition.convention), 'results', target).place(passed);
}

function sendResult(translation: Translation, registers: readonly Register[]): RegisterOperand[] {
  const { build } = translation;
  const placements = placementsOf(translation);
  const values = placements.map(({ type, extension }, index) =>
    type.kind === 'integer' && type.bits > registers[index].bits
      ? build.value(extension, scalar(type.bits), registers[index])
      : registers[index],
  );
  return dispatch(build, values, placements).map((outgoing) => send(build, outgoing));
}

function emitReturn(translation: Translation, ret: IrInstruction, implicit: readonly RegisterOperand[] = []): void {
  const { build, definition } = translation;
  build.outline.editInfo({}, { returnsVoid: !hasValue(ret) });
  if (definition.convention === 'amdgpu_gfx_whole_wave') {
    build.emit('G_AMDGPU_WHOLE_WAVE_FUNC_RETURN', [], [translation.registerOf(definition.arguments[0])], { implicit });
  } else build.emit(isShader(translation) ? 'SI_RETURN_TO_EPILOG' : 'SI_RETURN', [], [], { implicit });
}

export const RETURN_RULES = inOrder([
  {
    id: 'translate.return.end',
    for: ['ret'],
    takes: (ret, translation) => !hasValue(ret) && (isShader(translation) || translation.fn.info.isEntryFunction),
    emit: ({ build }) => void build.emit('S_ENDPGM', [], [0]),
    why: (_, translation) =>
      `A ${isShader(translation) ? 'shader that returns nothing' : 'kernel'} has no caller, so it ends its wave.`,
  },
  {
    id: 'translate.return.void',
    for: ['ret'],
    takes: (ret) => !hasValue(ret),
    emit: emitReturn,
    why: () => 'The function goes back to its caller, with no result.',
  },
  {
    id: 'translate.return.memory',
    for: ['ret'],
    takes: (_, { resultAddress }) => resultAddress !== undefined,
    emit(translation, ret) {
      const [value] = ret.operands;
      accessResult(translation, value.type, translation.registersOf(value), translation.resultAddress!, {
        isStore: true,
      });
      emitReturn(translation, ret);
    },
    why: ({ operands: [value] }) =>
      `${named(value)} does not fit the registers for results, so it is stored where the caller asked.`,
  },
  {
    id: 'translate.return',
    for: ['ret'],
    emit: (translation, ret) =>
      emitReturn(translation, ret, sendResult(translation, translation.registersOf(ret.operands[0]))),
    why({ operands: [value] }, translation) {
      const where = describePlaces(placementsOf(translation));
      return isShader(translation)
        ? `A shader leaves ${named(value)} for the code that follows it, ${where}: 16-bit and 32-bit floats go in VGPRs, the rest in SGPRs.`
        : `The function leaves ${named(value)} for its caller ${where}, and goes back.`;
    },
  },
]);
