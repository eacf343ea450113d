// `frem` is exact, and the legalizer's x - trunc(x / y) * y is not. So the digits are divided as integers.
import { integerConstant } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { bitsOf } from '../../ir/layout.ts';
import { I32, integerType, scalarOf } from '../../ir/types.ts';
import type { FloatType } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import type { Editor, Expansion } from './rules.ts';

const FRACTION_BITS: Readonly<Partial<Record<string, number>>> = { half: 10, float: 23, double: 52 };

export function floatRemainderOf(root: IrInstruction): Expansion | undefined {
  const fractionBits = root.opcode === 'frem' && !root.has('afn') && FRACTION_BITS[scalarOf(root.type).text];
  if (!fractionBits) return undefined;
  return {
    rule: 'prepare.float-remainder',
    why: () =>
      'The remainder must be exact, even where the quotient is too large for a float. So a loop divides the digits ' +
      'as integers, until the difference of the exponents is used up. The flag afn would allow one division instead.',
    write: (editor) => writeLoop(editor, root, fractionBits),
  };
}

function writeLoop(editor: Editor, root: IrInstruction, fractionBits: number): void {
  const { type, operands } = root;
  const [head, width] = [root.block!, bitsOf(type)];
  const [own, word] = [integerType(width), integerType(Math.max(32, width))];
  const topExponent = 2 ** (width - 1 - fractionBits) - 1;
  const number = (value: number | bigint): IrValue => integerConstant(word, value);
  const infinity = number(BigInt(topExponent) << BigInt(fractionBits));

  const end = editor.splitBefore(root, 'remainder.end');
  const [before, loop] = [editor.atEnd(head), editor.atEnd(editor.addBlock('remainder', end))];
  const [x, y] = operands.map((value) => {
    const bits = before.cast('zext', before.reinterpret(value, own, 'bits'), word);
    const size = before.binary('and', bits, number((1n << BigInt(width - 1)) - 1n), 'size');
    // One less than the exponent's field, since denormals have the scale of the field 1.
    const field = before.binary('lshr', size, fractionBits, 'field');
    const scale = before.intrinsic('llvm.usub.sat', [word], word, [field, number(1)], 'scale');
    const digits = before.binary('sub', size, before.binary('shl', scale, fractionBits), 'digits');
    return { size, scale: before.cast('trunc', scale, I32), digits };
  });
  const divisor = before.intrinsic('llvm.umax', [word], word, [y.digits, number(1)], 'divisor');
  const gap = before.intrinsic('llvm.usub.sat', [I32], I32, [x.scale, y.scale], 'gap');
  before.branch([loop.block]);

  const starts: Input[] = [x.digits, gap].map((value) => [value, head]);
  const [rest, left] = ['rest', 'left'].map((name, index) => editor.phi(loop.block, [starts[index]], name));
  const room = integerConstant(I32, word.bits - fractionBits - 1);
  const stride = loop.intrinsic('llvm.umin', [I32], I32, [left, room], 'stride');
  const remainder = loop.binary(
    'urem',
    loop.binary('shl', rest, loop.cast('zext', stride, word)),
    divisor,
    'rest.next',
  );
  const nextLeft = loop.binary('sub', left, stride, 'left.next');
  editor.setInputs(rest, [starts[0], [remainder, loop.block]]);
  editor.setInputs(left, [starts[1], [nextLeft, loop.block]]);
  loop.branch([loop.block, end], loop.compare('ne', nextLeft, 0, 'has.more'));

  const after = editor.before(root);
  const power = after.binary('sub', y.scale, (topExponent >> 1) + fractionBits - 1, 'power');
  const size = after.intrinsic('llvm.ldexp', [type, I32], type, [after.cast('uitofp', remainder, type), power], 'size');
  const signed = after.intrinsic('llvm.copysign', [type], type, [size, operands[0]], 'signed');
  const result = after.select(after.compare('ult', x.size, y.size, 'is.small'), operands[0], signed, 'remainder');
  const isZeroOrNan = after.compare('uge', after.binary('sub', y.size, 1), infinity, 'is.bad.divisor');
  const isInvalid = after.binary(
    'or',
    after.compare('uge', x.size, infinity, 'is.not.finite'),
    isZeroOrNan,
    'is.invalid',
  );
  const pattern = BigInt(2 * topExponent + 1) << BigInt(fractionBits - 1);
  const nan: IrValue = { kind: 'float', type: type as FloatType, pattern };
  editor.replace(root, after.select(isInvalid, nan, result, 'frem'));
}
