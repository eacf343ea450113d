import { floatPredicate, immediate, integer, intPredicate } from '../../../mir/operands.ts';
import type { FloatFormat, Operand } from '../../../mir/operands.ts';
import { intrinsicInfo, intrinsicNames } from '../../../target/intrinsics.ts';
import { parseDelayText } from '../delay-text.ts';
import { ReadError, quote, unknownName } from '../../diagnostics.ts';
import { floatText, isFloatFormat, parseFloatText, roundDecimal } from '../../float-text.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { Unmodelled } from './context.ts';
import type { BodyContext } from './context.ts';
import { readLaterFloat } from './later-spellings.ts';
import { fromAssemblyName, misspeltRegister } from './physical-registers.ts';
import { REGISTER_FLAGS, readRegisterOperand, readSubRegisterIndex } from './register-operands.ts';
import type { Scanner } from './scanner.ts';

const INTEGER_PREDICATES = 'eq ne sgt sge slt sle ugt uge ult ule'.split(' ');
const FLOAT_PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split(' ');
const OTHER_TARGETS_INTRINSIC = /^llvm\.(?:aarch64|arm|nvvm|ppc|r600|riscv|spv|wasm|x86)\./;
const TARGET_FLAGS = 'gotprel gotprel32-lo gotprel32-hi gotprel64 rel32-lo rel32-hi rel64 abs32-lo abs32-hi abs64'
  .split(' ')
  .map((name) => `amdgpu-${name}`);
const REGISTER_MASKS = [
  ...['', '_agprs', '_cs_chainpreserve', '_gfx90ainsts', '_noregs', '_sgprs', '_vgprs'].map(
    (end) => `csr_amdgpu${end}`,
  ),
  ...['', '_gfx90ainsts', '_sgprs'].map((end) => `csr_amdgpu_si_gfx${end}`),
  ...['agprs', 'allocatablesregs', 'vectorregs', 'vgprs'].map((end) => `amdgpu_all${end}`),
];

/** Readers of the operands that start with a keyword, called once it is taken. */
const KEYWORDS = new Map<string, (context: BodyContext, start: number) => Operand>([
  ['intpred', ({ scanner }) => readPredicate(scanner, false)],
  ['floatpred', ({ scanner }) => readPredicate(scanner, true)],
  ['intrinsic', ({ scanner }) => readIntrinsic(scanner)],
  ['shufflemask', ({ scanner }) => readShuffleMask(scanner)],
  ['target-flags', readFlaggedOperand],
  ...['blockaddress', 'target-index', 'CustomRegMask', 'liveout', 'lanemask', 'dbg-instr-ref'].map(
    (keyword) => [keyword, readOpaqueCall] as const,
  ),
]);

export function readOperand(context: BodyContext): Operand {
  const { scanner } = context;
  const start = scanner.position;
  switch (scanner.next) {
    case '%':
      return readPercentOperand(context);
    case '$':
    case '_':
      return readRegisterOperand(context, false);
    case '@':
      return { kind: 'global', name: readGlobal(context).slice(1), offset: readOffset(scanner) };
    case '&':
      scanner.position++;
      return { kind: 'symbol', name: scanner.symbol(), offset: readOffset(scanner) };
    case '!':
      return { kind: 'opaque', text: readMetadata(scanner) };
    case '<':
      if (!scanner.isAt('<mcsymbol ')) throw scanner.expected('an operand');
      scanner.enclosed();
      readOffset(scanner);
      return { kind: 'opaque', text: scanner.textFrom(start) };
    default:
      return scanner.isAtInteger ? readImmediate(scanner) : readWordOperand(context);
  }
}

function readPercentOperand(context: BodyContext): Operand {
  const { scanner } = context;
  if (!scanner.isAtNumberedRegister) {
    if (scanner.isAt('%bb.')) return { kind: 'block', block: context.blocks.readReference(scanner) };
    if (scanner.takeJoined('%subreg.')) return { kind: 'subRegisterIndex', index: readSubRegisterIndex(scanner) };
    const object = context.stack.read(scanner);
    if (object) return { kind: 'frameIndex', isFixed: object.isFixed, index: object.id };
    const entry = scanner.match(/%(?:const|jump-table)\.\d+(?: [-+] \d+)?/y);
    if (entry) return { kind: 'opaque', text: entry };
  }
  return readRegisterOperand(context, false);
}

function readWordOperand(context: BodyContext): Operand {
  const { scanner } = context;
  const start = scanner.position;
  const word = scanner.peekWord();
  if (REGISTER_FLAGS.has(word)) return readRegisterOperand(context, false);
  if (!word) throw scanner.expected('an operand');
  scanner.word();
  const readRest = KEYWORDS.get(word);
  if (readRest) return readRest(context, start);
  if (/^i[1-9]\d*$/.test(word)) return readTypedInteger(scanner, Number(word.slice(1)), start);
  if (isFloatFormat(word)) return readLaterFloat(context, word) ?? readFloat(context, word);
  if (REGISTER_MASKS.includes(word)) return { kind: 'opaque', text: word };
  const delay = parseDelayText(word);
  if (delay !== undefined) return immediate(delay);

  scanner.match(/\[\d+:\d+\]/y);
  const register = fromAssemblyName(scanner.textFrom(start));
  if (register) throw misspeltRegister(scanner.textFrom(start), register, scanner.span(start));
  const known = [...REGISTER_FLAGS.keys(), ...KEYWORDS.keys(), ...REGISTER_MASKS, 'float', 'double', 'half'];
  throw unknownName('operand', word, known, scanner.span(start, start + word.length));
}

function readImmediate(scanner: Scanner): Operand {
  const start = scanner.position;
  const value = scanner.integer();
  if (scanner.next === 'x' && scanner.match(/x[\da-f]{1,16}/iy) && scanner.textFrom(start).startsWith('0x')) {
    const text = String(BigInt(scanner.textFrom(start)));
    const fix = { title: `Change to ${text}`, span: scanner.span(start), text };
    throw new ReadError('MIR writes an immediate in decimal', fix.span, fix);
  }
  if (scanner.next === '.')
    throw scanner.errorFrom(
      start,
      'an immediate is an integer: write a float as its bits or, in generic code, make it with G_FCONSTANT float 2.0',
    );
  if (scanner.takenEnd - start < 19) return immediate(value);
  if (value < -(2n ** 63n) || value >= 2n ** 64n) throw scanner.errorFrom(start, 'an immediate has at most 64 bits');
  return immediate(BigInt.asIntN(64, value));
}

function readTypedInteger(scanner: Scanner, bits: number, start: number): Operand {
  if (bits > LIMITS.typeBits) throw scanner.errorFrom(start, pastLimit('many bits in a type', LIMITS.typeBits));
  if (bits === 1 && scanner.takeKeyword('true')) return integer(1, 1);
  if (bits === 1 && scanner.takeKeyword('false')) return integer(1, 0);
  return integer(bits, scanner.integer());
}

function readFloat({ scanner, note }: BodyContext, format: FloatFormat): Operand {
  const start = scanner.position;
  const literal = scanner.match(/0x[HRKLM]?[\da-fA-F]+|-?\d+\.\d*(?:[eE][-+]?\d+)?/y);
  if (!literal) throw scanner.expected('a number with a decimal point, or its bits in hexadecimal');
  const pattern = parseFloatText(format, literal);
  if (pattern !== undefined) return { kind: 'float', format, pattern };
  const span = scanner.span(start);
  const inexact = `${quote(literal)} is not exactly a value of the type ${format}`;
  const rounded = roundDecimal(format, literal);
  if (rounded === undefined) throw new ReadError(inexact, span);
  const text = floatText(format, rounded);
  const message = `${inexact}, so it is rounded, as LLVM does after 22`;
  note('decimal', { message, span, fix: { title: `Round to ${text}`, span, text } });
  return { kind: 'float', format, pattern: rounded };
}

function readPredicate(scanner: Scanner, isFloat: boolean): Operand {
  const known = isFloat ? FLOAT_PREDICATES : INTEGER_PREDICATES;
  scanner.expect('(');
  const start = scanner.position;
  const name = scanner.word();
  if (!known.includes(name)) throw unknownName('predicate', name, known, scanner.span(start));
  scanner.expect(')');
  return isFloat ? floatPredicate(name) : intPredicate(name);
}

function readIntrinsic(scanner: Scanner): Operand {
  scanner.expect('(');
  scanner.expect('@');
  const start = scanner.position;
  const written = scanner.symbol();
  const span = scanner.span(start);
  scanner.expect(')');
  // The types that an overloaded intrinsic's name ends in mean nothing to MIR.
  let name = written;
  for (let parts = 0; parts < 8 && !intrinsicInfo(name); parts++)
    name = name.replace(/\.(?:v\d+)?(?:[ifp]|bf)\d+$/, '');
  const known = intrinsicInfo(name);
  if (known) return { kind: 'intrinsic', name: known.name };
  const error = unknownName('intrinsic', written, intrinsicNames(), span);
  if (error.diagnostic.fix || !OTHER_TARGETS_INTRINSIC.test(written)) throw error;
  throw new Unmodelled(`the intrinsic ${quote(written)}`);
}

function readShuffleMask(scanner: Scanner): Operand {
  const mask: number[] = [];
  scanner.expect('(');
  do mask.push(scanner.takeKeyword('undef') ? -1 : Number(BigInt.asIntN(32, scanner.integer())));
  while (scanner.take(','));
  scanner.expect(')');
  return { kind: 'shuffleMask', mask };
}

function readFlaggedOperand(context: BodyContext, start: number): Operand {
  const { scanner } = context;
  scanner.expect('(');
  const flagStart = scanner.position;
  const targetFlags = scanner.word();
  if (!TARGET_FLAGS.includes(targetFlags)) {
    throw unknownName('target flag', targetFlags, TARGET_FLAGS, scanner.span(flagStart));
  }
  scanner.expect(')');
  if (scanner.isAt('target-flags')) throw scanner.expected('an operand');
  const operand = readOperand(context);
  if (operand.kind === 'global' || operand.kind === 'symbol') return { ...operand, targetFlags };
  if (operand.kind === 'register') throw scanner.errorFrom(start, 'a register takes no target flags');
  if (operand.kind === 'immediate') return { kind: 'opaque', text: `target-flags(${targetFlags}) ${operand.value}` };
  if (operand.kind !== 'opaque') throw new Unmodelled('target flags on an operand that is not a symbol');
  return { kind: 'opaque', text: `target-flags(${targetFlags}) ${operand.text}` };
}

function readOpaqueCall({ scanner }: BodyContext, start: number): Operand {
  scanner.enclosed();
  readOffset(scanner);
  return { kind: 'opaque', text: scanner.textFrom(start) };
}

/** Gives the spelling, with its `@`. */
function readGlobal({ scanner, names }: BodyContext): string {
  const start = scanner.position++;
  const spelling = `@${scanner.symbol()}`;
  names.value(spelling, scanner.span(start));
  return spelling;
}

export function readOffset(scanner: Scanner): bigint {
  if (scanner.take('+')) return BigInt.asIntN(64, scanner.integer());
  return scanner.take('-') ? BigInt.asIntN(64, -scanner.integer()) : 0n;
}

/** `!7`, or a node written in place, such as `!DIExpression()`. */
export function readMetadata(scanner: Scanner): string {
  const start = scanner.position;
  if (!scanner.takeJoined('!')) throw scanner.expected('metadata, such as !0');
  if (scanner.isAtDigit) scanner.count('the number of a metadata node');
  else if (scanner.word().startsWith('DI')) scanner.enclosed();
  else throw scanner.errorFrom(start, "expected a number after '!'");
  return scanner.textFrom(start);
}
