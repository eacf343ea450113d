// The legalizer cannot divide integers of over 64 bits, or convert them to and from floats. So those are written out.
import { FALSE, integerConstant, zeroOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { floatType, I32, I64, integerType, scalarOf } from '../../ir/types.ts';
import type { IntegerType } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import type { Editor, Expansion } from './rules.ts';

const DIVISIONS = ['udiv', 'sdiv', 'urem', 'srem'];
const TO_FLOAT = ['uitofp', 'sitofp'];
const FROM_FLOAT = ['fptoui', 'fptosi'];
const WIDE = integerType(128);
const FRACTION_BITS = 52;
const EXPONENT_BIAS = 1023;

export function wideIntegersOf(root: IrInstruction): Expansion | undefined {
  const { opcode, operands } = root;
  const isToFloat = TO_FLOAT.includes(opcode);
  if (!isToFloat && !DIVISIONS.includes(opcode) && !FROM_FLOAT.includes(opcode)) return undefined;
  const { bits } = scalarOf((isToFloat ? operands[0] : root).type) as IntegerType;
  if (bits <= 64) return undefined;
  if (bits > WIDE.bits) throw Object.assign(new NotModelled(`${opcode} of ${bits} bits`), { span: root.span });
  if (DIVISIONS.includes(opcode)) {
    return {
      rule: 'prepare.wide-division',
      why: () =>
        `No instruction divides ${bits} bits, and a GPU has no library to call. A loop finds the quotient, a bit at a time.`,
      write: (editor) => divide(editor, root),
    };
  }
  return {
    rule: 'prepare.wide-conversion',
    why: () =>
      `Conversions take at most 64 bits, not ${bits}. So the leading digits are converted, and their scale is applied apart.`,
    write: (editor) => editor.replace(root, (isToFloat ? toFloat : fromFloat)(editor.before(root), root)),
  };
}

/** `isNegative` is undefined for an unsigned number. */
interface Signed {
  readonly size: IrValue;
  readonly isNegative?: IrValue;
}

function signed(cursor: Cursor, { size, isNegative }: Signed, name: string): IrValue {
  return isNegative
    ? cursor.select(isNegative, cursor.binary('sub', zeroOf(size.type), size, 'negated'), size, name)
    : size;
}

function takeSign(cursor: Cursor, value: IrValue, isSigned: boolean): Signed {
  const whole = cursor.cast(isSigned ? 'sext' : 'zext', value, WIDE, 'wide');
  const isNegative = isSigned ? cursor.compare('slt', whole, 0, 'is.negative') : undefined;
  return { size: signed(cursor, { size: whole, isNegative }, 'size'), isNegative };
}

/** Long division: the dividend's bits move up into the remainder, and the quotient's take their place. */
function divide(editor: Editor, root: IrInstruction): void {
  const head = root.block!;
  const end = editor.splitBefore(root, 'divide.end');
  const [before, loop] = [editor.atEnd(head), editor.atEnd(editor.addBlock('divide', end))];
  const [dividend, divisor] = root.operands.map((each) => takeSign(before, each, root.opcode[0] === 's'));
  before.branch([loop.block]);

  const starts: Input[] = [dividend.size, zeroOf(WIDE), integerConstant(I32, WIDE.bits)].map((value) => [value, head]);
  const phis = ['bits', 'rest', 'left'].map((name, index) => editor.phi(loop.block, [starts[index]], name));
  const [bits, rest, left] = phis;
  const grown = loop.binary('or', loop.binary('shl', rest, 1), loop.binary('lshr', bits, WIDE.bits - 1), 'grown');
  const fits = loop.compare('uge', grown, divisor.size, 'fits');
  const quotient = loop.binary('or', loop.binary('shl', bits, 1), loop.cast('zext', fits, WIDE), 'quotient');
  const remainder = loop.select(fits, loop.binary('sub', grown, divisor.size), grown, 'remainder');
  const next = [quotient, remainder, loop.binary('sub', left, 1, 'left.next')];
  phis.forEach((phi, index) => editor.setInputs(phi, [starts[index], [next[index], loop.block]]));
  loop.branch([loop.block, end], loop.compare('ne', next[2], 0, 'has.more'));

  const after = editor.before(root);
  const { isNegative } = dividend;
  const result = root.opcode.endsWith('rem')
    ? { size: remainder, isNegative }
    : {
        size: quotient,
        isNegative: isNegative && after.binary('xor', isNegative, divisor.isNegative!, 'signs.differ'),
      };
  editor.replace(root, after.cast('trunc', signed(after, result, 'signed'), root.type));
}

/** Whether any dropped bit is set goes into the lowest kept bit, so that the one rounding is right. */
function toFloat(cursor: Cursor, { opcode, type, operands }: IrInstruction): IrValue {
  const { size, isNegative } = takeSign(cursor, operands[0], opcode === 'sitofp');
  const zeros = cursor.cast('trunc', cursor.intrinsic('llvm.ctlz', [WIDE], WIDE, [size, FALSE], 'zeros'), I32);
  const scale = cursor.intrinsic('llvm.usub.sat', [I32], I32, [integerConstant(I32, WIDE.bits - 64), zeros], 'scale');
  const shift = cursor.cast('zext', scale, WIDE);
  const leading = cursor.binary('lshr', size, shift, 'leading');
  const isInexact = cursor.compare('ne', cursor.binary('shl', leading, shift), size, 'is.inexact');
  const kept = cursor.binary('or', cursor.cast('trunc', leading, I64), cursor.cast('zext', isInexact, I64), 'kept');
  const scaled = cursor.intrinsic(
    'llvm.ldexp',
    [type, I32],
    type,
    [cursor.cast('uitofp', kept, type), scale],
    'scaled',
  );
  if (!isNegative) return scaled;
  return cursor.select(
    isNegative,
    cursor.add({ opcode: 'fneg', type, operands: [scaled] }, 'negated'),
    scaled,
    'signed',
  );
}

function fromFloat(cursor: Cursor, { opcode, type, operands }: IrInstruction): IrValue {
  const bits = cursor.reinterpret(cursor.cast('fpext', operands[0], floatType('double')), I64, 'bits');
  const field = cursor.binary('and', cursor.cast('trunc', cursor.binary('lshr', bits, FRACTION_BITS), I32), 0x7ff);
  const fraction = cursor.binary('and', bits, 2 ** FRACTION_BITS - 1, 'fraction');
  const digits = cursor.binary('or', fraction, 2 ** FRACTION_BITS, 'digits');
  const point = integerConstant(I32, EXPONENT_BIAS + FRACTION_BITS);
  const excess = (a: IrValue, b: IrValue, name: string): IrValue =>
    cursor.intrinsic('llvm.usub.sat', [I32], I32, [a, b], name);
  const down = cursor.intrinsic(
    'llvm.umin',
    [I32],
    I32,
    [excess(point, field, 'below'), integerConstant(I32, 63)],
    'down',
  );
  const whole = cursor.cast('zext', cursor.binary('lshr', digits, cursor.cast('zext', down, I64), 'whole'), WIDE);
  const size = cursor.binary('shl', whole, cursor.cast('zext', excess(field, point, 'up'), WIDE), 'size');
  const isNegative = opcode === 'fptosi' ? cursor.compare('slt', bits, 0, 'is.negative') : undefined;
  return cursor.cast('trunc', signed(cursor, { size, isNegative }, 'signed'), type);
}
