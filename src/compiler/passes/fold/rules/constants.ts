// Constants go into the instructions that read them.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { immediate } from '../../../mir/operands.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { isInlineInteger } from '../../../target/inline-constants.ts';
import { impliedOperands, opcodeInfo } from '../../../target/opcodes.ts';
import { rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { formOf, immediateFor, isFlexible, isInline, obstacleTo, shortened, sourcesOf, withOperand } from '../forms.ts';
import type { Form } from '../forms.ts';
import { constantIn, fileOf, isValue, nameOf, widthOf } from '../origins.ts';
import type { Value } from '../origins.ts';

interface Folding {
  readonly source: Value;
  readonly value: bigint;
  readonly form: Form;
}

export function spell(value: bigint): string {
  return value > -4096n && value < 4096n
    ? String(value)
    : `0x${BigInt.asUintN(value < -(2n ** 31n) || value >= 2n ** 32n ? 64 : 32, value).toString(16)}`;
}

/** The first source that holds a constant of this kind, in a form that has room for it. */
function constantSource(root: Instruction, { target }: FoldContext, wantsInline: boolean): Folding | undefined {
  const current = formOf(root);
  const { info, operands } = current;
  for (const index of sourcesOf(info)) {
    const source = operands[index];
    if (!isValue(source) || !isFlexible(info, index, target)) continue;
    const held = constantIn(source);
    const value = held === undefined ? undefined : immediateFor(current, index, held, target);
    if (value === undefined || isInline(info, index, value, target) !== wantsInline) continue;
    const long = withOperand(current, index, immediate(value));
    const form = obstacleTo(long, target) ? shortened(long, target) : long;
    if (form && !obstacleTo(form, target)) return { source, value, form };
  }
  return undefined;
}

export const constantRules: readonly FoldRule[] = [
  rule({
    id: 'fold.constant.inline',
    opcodes: [ANY_OPCODE],
    match: (root, context) => constantSource(root, context, true),
    emit: (build, { form }, _context, root) => build.reform(root, form.operands, form.info.name),
    why: ({ source, value }) =>
      `${nameOf(source)} is ${spell(value)}, an inline constant: it fits in the operand's own field, and needs neither a register nor the constant bus.`,
  }),
  rule({
    id: 'fold.constant.literal',
    opcodes: [ANY_OPCODE],
    match: (root, context) => constantSource(root, context, false),
    emit: (build, { form }, _context, root) => build.reform(root, form.operands, form.info.name),
    why: ({ source, value, form }, { target }, root) =>
      `${nameOf(source)} is ${spell(value)}, which can follow the instruction as its one literal and so needs no register.` +
      (form.info.name === root.opcode
        ? ''
        : ` On ${target.name} that takes the short encoding ${form.info.name}, with the literal first.`),
  }),
];

function moveFor(file: string | undefined, bits: number, value: bigint): OpcodeName | undefined {
  if (file === 'vgpr') return bits === 32 ? 'V_MOV_B32_e32' : 'V_MOV_B64_PSEUDO';
  if (file !== 'sgpr') return undefined;
  return bits === 32 ? 'S_MOV_B32' : isInlineInteger(value) ? 'S_MOV_B64' : undefined;
}

/** For the copies that are left once their readers have taken what they can. */
export const constantMoveRule: FoldRule = rule({
  id: 'fold.constant.move',
  opcodes: ['COPY'],
  shape: 'a constant that is copied to another register file',
  match(root) {
    const [result, source] = [root.operand(0, 'register'), root.operands[1]];
    if (!isValue(source) || widthOf(source) !== widthOf(result) || fileOf(source) === fileOf(result)) return undefined;
    const value = constantIn(source);
    const opcode = value === undefined ? undefined : moveFor(fileOf(result), widthOf(result), value);
    return opcode && { source, value: value!, opcode };
  },
  emit: (build, { value, opcode }, _context, root) =>
    build.reform(root, [root.operands[0], immediate(value), ...impliedOperands(opcodeInfo(opcode)!)], opcode),
  why: ({ source, value }, _context, root) =>
    `${nameOf(source)} is ${spell(value)}, so ${root.register(0)} gets that directly, and not by way of an SGPR.`,
});
