// The forms of an ALU instruction: its encodings, the orders of its sources, and what each has room for.
import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName, OperandName } from '../../mir/names.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import { memoized } from '../../target/decode.ts';
import { isInlineConstant, isInlineInteger } from '../../target/inline-constants.ts';
import { infoOf, isAvailable, opcodeInfo, operandClass } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';
import { classContains } from '../../target/register-classes.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { classWithin } from './classes.ts';
import { fileOf, isSameValue, nameOf } from './origins.ts';

/** An instruction as it is, or as it might be. */
export interface Form {
  readonly info: OpcodeInfo;
  readonly operands: readonly Operand[];
}

export function formOf(instruction: Instruction): Form {
  return { info: infoOf(instruction), operands: instruction.operands };
}

export function withOperand({ info, operands }: Form, index: number, operand: Operand): Form {
  return { info, operands: operands.with(index, operand) };
}

export function named({ info, operands }: Form, name: OperandName): Operand | undefined {
  return operands[info.operandNames.indexOf(name)];
}

/** These have rules of their own for their sources, or read other lanes or registers than they name. */
const PECULIAR = /MOVREL|INDIRECT|LANE|INTERP|ACCVGPR|SWAP|CMPX|QSAD|^V_S_|^V_DUAL|_term$|^S_(SET|BARRIER)|_t16/;

const SOURCES = ['src0', 'src1', 'src2'] as const;

/** The places of the operands that count toward the limits. Empty for an opcode whose sources are left alone. */
export const sourcesOf = memoized((info: OpcodeInfo): readonly number[] => {
  const isAlu = info.SOP1 || info.SOP2 || info.SOPC || info.VOP1 || info.VOP2 || info.VOPC || info.VOP3;
  const isSpecial = info.SDWA || info.DPP || info.MAI || info.WMMA || info.hasSideEffects || info.isTerminator;
  if (!isAlu || isSpecial || PECULIAR.test(info.name) || info.operandNames.includes('imm')) return [];
  return SOURCES.map((name) => info.operandNames.indexOf(name)).filter((index) => index >= 0);
});

/** Whether a source may be something other than a register of its own unit. A lane mask may not. */
export function isFlexible(info: OpcodeInfo, index: number, target: Subtarget): boolean {
  const { kind, tiedTo } = info.operands[index];
  const file = operandClass(info, index, target)?.file;
  // V_DIV_SCALE must name one register twice.
  if (kind !== 'source' || tiedTo !== undefined || info.name.startsWith('V_DIV_SCALE')) return false;
  return file === (info.VALU ? 'vs' : 'sgpr');
}

/** How an opcode reads a constant. With `mixed`, its sources are packed or differ in format. */
const formatOf = memoized(({ name }: OpcodeInfo): 'plain' | 'half' | 'short' | 'mixed' => {
  const [, letter] =
    /^V_(?:ADD|SUB(?:REV)?|MUL(?:_LO)?|MIN|MAX|FMAC?|MA[CD]|CMP_(?!CLASS)[A-Z]+|[AL]SH[LR]REV)_([FIUB])16(?!_[FIU]\d)/.exec(
      name,
    ) ?? [];
  if (letter) return letter === 'F' ? 'half' : 'short';
  return /16|PK_|MIX|DOT|(FP|BF)[468]/.test(name) ? 'mixed' : 'plain';
});

const HIGH_HALF = 4n;

/** The immediate that a source reads as it would a register with this value, if there is one. */
export function immediateFor(form: Form, index: number, value: bigint, target: Subtarget): bigint | undefined {
  const { info, operands } = form;
  const format = formatOf(info);
  if (format === 'mixed') return value === 0n ? value : undefined;
  if (format === 'plain')
    return isWide(info, index, target) && !isInlineConstant(value, 64, target) ? undefined : value;
  const modifiers = info.operandNames[index - 1]?.endsWith('_modifiers') ? operands[index - 1] : undefined;
  if (modifiers?.kind === 'immediate' && modifiers.value & HIGH_HALF) return undefined;
  const signed = BigInt.asIntN(16, value);
  return isInlineInteger(signed) ? signed : BigInt.asUintN(16, value);
}

function isWide(info: OpcodeInfo, index: number, target: Subtarget): boolean {
  return (operandClass(info, index, target)?.bits ?? 0) > 32;
}

export function isInline(info: OpcodeInfo, index: number, value: bigint, target: Subtarget): boolean {
  const format = formatOf(info);
  if (format === 'short' || format === 'mixed') return isInlineInteger(value);
  return isInlineConstant(value, format === 'half' ? 16 : isWide(info, index, target) ? 64 : 32, target);
}

function isScalar(operand: RegisterOperand): boolean {
  const { register, isImplicit } = operand;
  if (register.isVirtual) return fileOf(operand) === 'sgpr';
  return isImplicit ? register.file === 'vcc' || register.file === 'm0' : !/^[va]gpr$/.test(register.file);
}

function fitsClass(operand: RegisterOperand, info: OpcodeInfo, index: number, target: Subtarget): boolean {
  const [{ register }, wanted] = [operand, operandClass(info, index, target)];
  if (!wanted) return true;
  return register.isVirtual ? classWithin(operand, wanted, target) !== undefined : classContains(wanted, register);
}

/** Why the GPU cannot encode this form, as a sentence. Undefined if it can. */
export function obstacleTo({ info, operands }: Form, target: Subtarget): string | undefined {
  const literals = new Set<unknown>();
  const scalars: RegisterOperand[] = [];
  for (const [index, operand] of operands.entries()) {
    const isSource = sourcesOf(info).includes(index);
    if (isRegisterOperand(operand)) {
      if (isSource && !fitsClass(operand, info, index, target))
        return `The ${info.operandNames[index]} of ${info.name} cannot be ${nameOf(operand)}.`;
      const isRead = isSource || (operand.isImplicit && !operand.isDef);
      if (isRead && isScalar(operand) && !scalars.some((each) => isSameValue(each, operand))) scalars.push(operand);
    } else if (isSource) {
      if (!isFlexible(info, index, target))
        return `The ${info.operandNames[index]} of ${info.name} must be a register.`;
      // An address or a stack object may turn out to need a literal.
      if (operand.kind !== 'immediate') literals.add(operand);
      else if (!isInline(info, index, operand.value, target)) literals.add(operand.value);
    }
  }
  if (literals.size > 1) return 'An instruction has room for only one literal.';
  if (!info.VALU) return undefined;
  if (literals.size > 0 && info.VOP3 && !target.has('vop3-literal'))
    return `On ${target.name}, the long encoding has no room for a literal.`;
  const limit = target.constantBusLimit(info.name);
  if (scalars.length + literals.size <= limit) return undefined;
  return `On ${target.name}, the constant bus carries only ${limit === 1 ? 'one SGPR or literal' : 'two SGPRs or literals'} to ${info.name}.`;
}

/** The same operands, by name, under another opcode. Undefined if that lacks one which is in use. */
export function recast(form: Form, opcode: string, target: Subtarget): Form | undefined {
  const info = opcodeInfo(opcode);
  if (!info || !isAvailable(info.name, target)) return undefined;
  const isIdle = (operand: Operand): boolean => operand.kind === 'immediate' && operand.value === 0n;
  const own = form.info.operandNames;
  if (!own.every((name, index) => info.operandNames.includes(name) || isIdle(form.operands[index]))) return undefined;
  if (!info.operandNames.every((name) => name && own.includes(name))) return undefined;
  const explicit = info.operandNames.map((name) => named(form, name!)!);
  return { info, operands: [...explicit, ...form.operands.slice(own.length)] };
}

const MIRRORS: Readonly<Record<string, string>> = {
  LT: 'GT',
  GT: 'LT',
  LE: 'GE',
  GE: 'LE',
  SUB: 'SUBREV',
  SUBREV: 'SUB',
};
const SYMMETRIC = /^V_((ADD|MUL|AND|OR|XOR|XNOR|MAC|FMAC)_|(MIN|MAX)_[FIU]\d|CMP_(EQ|NE|NEQ|LG|NLG|O|U)_)/;

const commutedName = memoized((name: OpcodeName): string | undefined => {
  if (SYMMETRIC.test(name)) return name;
  const mirrored = name.replace(/(?<=^V_CMP_N?)[LG][TE](?=_)|(?<=^V_)SUB(REV)?(?=_)/, (word) => MIRRORS[word]);
  return mirrored === name ? undefined : mirrored;
});

/** With its first two sources exchanged. */
export function commuted(form: Form, target: Subtarget): Form | undefined {
  const name = commutedName(form.info.name);
  const other = name === undefined ? undefined : recast(form, name, target);
  if (!other) return undefined;
  const exchanged = other.info.operandNames.map((each) =>
    named(other, each!.replace(/^src([01])/, (_, digit) => `src${1 - digit}`) as OperandName),
  );
  if (exchanged.includes(undefined)) return undefined;
  return { info: other.info, operands: [...(exchanged as Operand[]), ...other.operands.slice(exchanged.length)] };
}

/** The form in the 32-bit encoding, in either order, that comes nearest to being legal. */
export function shortened(form: Form, target: Subtarget): Form | undefined {
  if (!form.info.name.endsWith('_e64')) return undefined;
  const shorten = (long: Form | undefined): Form | undefined => {
    const short = long && recast(long, long.info.name.replace(/_e64$/, '_e32'), target);
    if (!short || sourcesOf(short.info).length === 0) return undefined;
    const [result] = short.operands;
    const hasSameEffects = short.info.implied[0].length === long.info.implied[0].length;
    return hasSameEffects && isRegisterOperand(result) && result.isDef && fitsClass(result, short.info, 0, target)
      ? short
      : undefined;
  };
  const straight = shorten(form);
  if (!straight || !obstacleTo(straight, target)) return straight;
  const turned = shorten(commuted(form, target));
  return turned && !obstacleTo(turned, target) ? turned : straight;
}
