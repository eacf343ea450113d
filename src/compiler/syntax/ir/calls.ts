// Calls, and the check of an image intrinsic's signature.
import { FLAG_NAMES } from '../../mir/instruction.ts';
import type { FlagName } from '../../mir/instruction.ts';
import { imageIntrinsic } from '../../target/image-intrinsics.ts';
import type { ImageIntrinsic } from '../../target/image-intrinsics.ts';
import { intrinsicInfo, intrinsicNames } from '../../target/intrinsics.ts';
import { ReadError, quote, unknownName } from '../diagnostics.ts';
import { UnmodelledIr } from './tokens.ts';
import type { Token, Tokens } from './tokens.ts';
import type { IrInstruction, IrOperand, IrType } from './tree.ts';
import { readType, startsType } from './types.ts';
import { readOperand } from './values.ts';
import type { Scope } from './values.ts';

const FAST_MATH = FLAG_NAMES.slice(FLAG_NAMES.indexOf('nnan'), FLAG_NAMES.indexOf('reassoc') + 1);
const VALUE_ATTRIBUTES = /^(?:nonnull|align|range|nofpclass|inreg|immarg|zeroext|signext|dereferenceable\w*|no\w+)$/;
const INTEGERS = ['i16', 'i32'];
const FLOATS = ['half', 'float'];

export function readCall(tokens: Tokens, scope: Scope): Pick<IrInstruction, 'type' | 'operands' | 'callee' | 'flags'> {
  const flags = readFastMath(tokens);
  tokens.take('noundef');
  if (!startsType(tokens.next.text) && /^[a-z]/.test(tokens.next.text)) {
    throw new UnmodelledIr(`a call marked ${quote(tokens.next.text)}`);
  }
  const type = readType(tokens);
  if (!tokens.next.text.startsWith('@llvm.')) throw new UnmodelledIr('a call to anything but an intrinsic');
  const name = tokens.advance();
  const callee = intrinsicCalled(name);
  const image = imageIntrinsic(callee);
  if (!image) throw new UnmodelledIr(`a call to ${callee}`);

  tokens.expect('(');
  const { immediateArguments } = intrinsicInfo(callee)!;
  let position = 0;
  const operands = tokens.list(')', () => readArgument(tokens, scope, immediateArguments.includes(position++)));
  checkSignature(image, type, operands, name);
  while (!tokens.isAtLineStart && /^(?:#\d+|nounwind|readonly)$/.test(tokens.next.text)) tokens.advance();
  return { type, operands, callee, flags };
}

export function readFastMath(tokens: Tokens): FlagName[] {
  const flags: FlagName[] = [];
  for (;;) {
    const flag = FAST_MATH.find((name) => tokens.take(name));
    if (flag) flags.push(flag);
    else if (tokens.take('fast')) flags.push(...FAST_MATH);
    else return flags;
  }
}

/** LLVM works the type suffixes out again from the call, so they need not be right. */
function intrinsicCalled({ text, span }: Token): string {
  const words = text.slice(1).split('.', 20);
  for (let length = words.length; length > 1; length--) {
    const name = words.slice(0, length).join('.');
    if (intrinsicInfo(name)) return name;
  }
  const written = text.slice(1).replace(/(?:\.(?:[vifp]\d+\w*|sl_\w+))+$/, '');
  if (!written.startsWith('llvm.amdgcn.image')) throw new UnmodelledIr(`a call to ${quote(written)}`);
  const column = span.column + 1;
  throw unknownName('intrinsic', written, intrinsicNames(), { ...span, column, endColumn: column + written.length });
}

function readArgument(tokens: Tokens, scope: Scope, isImmediate: boolean): IrOperand {
  const type = readType(tokens);
  tokens.take('noundef');
  if (VALUE_ATTRIBUTES.test(tokens.next.text)) throw new UnmodelledIr(`an argument marked '${tokens.next.text}'`);
  const operand = readOperand(tokens, scope, type);
  if (isImmediate && operand.kind !== 'number') {
    throw new ReadError('this argument is encoded in the instruction, so it must be a constant', tokens.previous.span);
  }
  return operand;
}

function checkSignature(image: ImageIntrinsic, result: IrType, operands: readonly IrOperand[], name: Token): void {
  const fail = (problem: string): never => {
    throw new ReadError(`${quote(name.text)} ${problem}`, name.span);
  };
  if (operands.length !== image.argumentCount) fail(`takes ${image.argumentCount} arguments, not ${operands.length}`);
  if (image.hasResult === (result.kind === 'void')) fail(image.hasResult ? 'returns a value' : 'returns void');
  operands.forEach(({ type }, position) => {
    const allowed = typesAt(image, position, operands, result);
    if (!allowed || allowed.includes(type.text)) return;
    // LLVM takes descriptors of any type, and addresses of any width.
    const isOverloaded =
      allowed.length > 1 ? type.kind === (allowed === FLOATS ? 'float' : 'integer') : allowed[0][0] === '<';
    if (isOverloaded) throw new UnmodelledIr(`an image intrinsic with an argument of type ${type.text}`);
    fail(`needs ${allowed.join(' or ')} as argument ${position + 1}, not ${type.text}`);
  });
}

/** Undefined stands for any type. */
function typesAt(
  image: ImageIntrinsic,
  position: number,
  operands: readonly IrOperand[],
  result: IrType,
): string[] | undefined {
  const { addressStart, gradientStart, coordinateStart, resource, hasSampler } = image;
  if (position === image.dmask || position >= image.argumentCount - 2) return ['i32'];
  if (position >= resource) return [['<8 x i32>', '<4 x i32>', 'i1'][position - resource]];
  if (position < addressStart) return image.family === 'atomic' ? [result.text] : undefined;
  if (position === image.bias) return FLOATS;
  if (position < gradientStart) return [position === addressStart && image.words.includes('o') ? 'i32' : 'float'];
  const leader = position < coordinateStart ? gradientStart : coordinateStart;
  if (position > leader) return [operands[leader].type.text];
  return hasSampler ? FLOATS : INTEGERS;
}
