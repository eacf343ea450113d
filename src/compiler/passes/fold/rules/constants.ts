// Constants go into the instructions that read them.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { immediate, use } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Register, RegisterClass } from '../../../mir/registers.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { isInlineInteger } from '../../../target/inline-constants.ts';
import { firstTerminator } from '../../../target/instruction-traits.ts';
import { impliedOperands, infoOf, opcodeInfo } from '../../../target/opcodes.ts';
import { vgprClassFor } from '../../../target/register-classes.ts';
import { subRegisterAt } from '../../../target/sub-registers.ts';
import type { FoldBuilder } from '../builder.ts';
import { onlyMoves } from '../classes.ts';
import { HAS_ROOM, rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { formOf, immediateFor, isFlexible, isInline, obstacleTo, shortened, sourcesOf, withOperand } from '../forms.ts';
import type { Form } from '../forms.ts';
import { constantIn, dwordsOf, fileOf, isValue, nameOf, originsOf, widthOf } from '../origins.ts';
import type { Value } from '../origins.ts';

interface Folding {
  readonly source: Value;
  readonly value: bigint;
  readonly form: Form;
}

function spell(value: bigint): string {
  return value > -4096n && value < 4096n
    ? String(value)
    : `0x${BigInt.asUintN(value < -(2n ** 31n) || value >= 2n ** 32n ? 64 : 32, value).toString(16)}`;
}

/** The first source that holds a constant of this kind, in a form that has room for it if any has. */
function constantSource(root: Instruction, { target }: FoldContext, wantsInline: boolean): Folding | undefined {
  const current = formOf(root);
  const { info, operands } = current;
  let refused: Folding | undefined;
  for (const index of sourcesOf(info)) {
    const source = operands[index];
    if (!isValue(source) || !isFlexible(info, index, target)) continue;
    const held = constantIn(source);
    const value = held === undefined ? undefined : immediateFor(current, index, held, target);
    if (value === undefined || isInline(info, index, value, target) !== wantsInline) continue;
    const long = withOperand(current, index, immediate(value));
    const form = obstacleTo(long, target) ? shortened(long, target) : long;
    if (form && !obstacleTo(form, target)) return { source, value, form };
    refused ??= { source, value, form: long };
  }
  return refused;
}

export const constantRules: readonly FoldRule[] = [
  rule<Folding>({
    id: 'fold.constant.inline',
    opcodes: [ANY_OPCODE],
    match: (root, context) => constantSource(root, context, true),
    guards: [HAS_ROOM],
    emit: (build, { form }, _context, root) => build.reform(root, form.operands, form.info.name),
    why: ({ source, value }) =>
      `${nameOf(source)} is ${spell(value)}, an inline constant: it fits in the operand's own field, and needs neither a register nor the constant bus.`,
  }),
  rule<Folding>({
    id: 'fold.constant.literal',
    opcodes: [ANY_OPCODE],
    match: (root, context) => constantSource(root, context, false),
    guards: [HAS_ROOM],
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
const constantMoveRule = rule({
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

/** An input of a vector phi that is a constant in SGPRs, with its dwords. */
function constantInput(root: Instruction, { lanes }: FoldContext): { index: number; dwords: bigint[] } | undefined {
  for (let index = 1; index < root.operands.length && fileOf(root.operand(0, 'register')) === 'vgpr'; index += 2) {
    const input = root.operands[index];
    if (!isValue(input) || fileOf(input) !== 'sgpr') continue;
    const dwords = dwordsOf(input).map(constantIn);
    if (dwords.every((each) => each !== undefined) && lanes.coversExits(root.operand(index + 1, 'block').block))
      return { index, dwords };
  }
  return undefined;
}

function makeVector(build: FoldBuilder, dwords: readonly bigint[], whole: RegisterClass): Register {
  // Some GPUs clear two registers with one move.
  const step = dwords.length % 2 === 0 && dwords.every((each) => each === 0n) ? 2 : 1;
  const opcode = moveFor('vgpr', 32 * step, 0n)!;
  if (dwords.length === step) return build.value(opcode, whole, dwords[0]);
  const made = new Map<bigint, Register>();
  const parts: Operand[] = [];
  for (let at = 0; at < dwords.length; at += step) {
    const value = dwords[at];
    if (!made.has(value)) made.set(value, build.value(opcode, vgprClassFor(32 * step, build.target)!, value));
    parts.push(use(made.get(value)!), { kind: 'subRegisterIndex', index: subRegisterAt(at, step) });
  }
  return build.value('REG_SEQUENCE', whole, ...parts);
}

const constantPhiRule = rule({
  id: 'fold.constant.phi',
  opcodes: ['PHI'],
  shape: 'a vector phi with a constant that comes in SGPRs',
  match: constantInput,
  emit(build, { index, dwords }, _context, root) {
    const { block } = root.operand(index + 1, 'block');
    const vector = makeVector(build.at(block, firstTerminator(block)), dwords, root.register(0).registerClass!);
    build.reform(root, root.operands.with(index, use(vector)));
  },
  why: ({ index }, _context, root) =>
    `What ${root.register(0)} gets from ${root.operand(index + 1, 'block').block} is a constant, so it is made there in VGPRs, and not first in the SGPRs of ${root.register(index)}.`,
});

const undefinedRule = rule({
  id: 'fold.undefined',
  opcodes: ['COPY'],
  shape: 'an undefined value that only fills a gap',
  match(root) {
    const [result, source] = [root.register(0), root.operands[1]];
    if (!result.isVirtual || !isValue(source)) return undefined;
    // Readers that compute with it might rely on all seeing the same bits.
    const isFiller = result.users.every((user) => user.isDebug || onlyMoves(user) || infoOf(user).DPP);
    return isFiller && originsOf(source).at(-1)!.register.definition?.opcode === 'IMPLICIT_DEF' ? source : undefined;
  },
  emit: (build, _source, _context, root) => build.reform(root, [root.operands[0]], 'IMPLICIT_DEF'),
  why: (source, _context, root) =>
    `${nameOf(source)} is undefined, so whatever ${root.register(0)} happens to hold will do, and no move is needed.`,
});

export const moveRules: readonly FoldRule[] = [constantMoveRule, constantPhiRule, undefinedRule];
