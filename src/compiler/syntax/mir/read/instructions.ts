import { FLAG_NAMES, Flag } from '../../../mir/instruction.ts';
import type { Instruction, Span } from '../../../mir/instruction.ts';
import { isEncodedOpcode, opcodeInfo, opcodeNames } from '../../../target/opcodes.ts';
import type { OpcodeInfo } from '../../../target/opcodes.ts';
import { quote, unknownName } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { isInlineAssembly } from '../operand-roles.ts';
import { Unmodelled } from './context.ts';
import type { BodyContext } from './context.ts';
import { LATER_OPCODES, noteLaterSpelling, readNamedImmediate } from './later-spellings.ts';
import { readMemoryOperands } from './memory.ts';
import { readMetadata, readOperand } from './operands.ts';
import { REGISTER_FLAGS, readRegisterOperand } from './register-operands.ts';
import { WORD_HASHES } from './scanner.ts';
import type { Scanner } from './scanner.ts';
import { settleOperands } from './settle.ts';

const FLAG_BITS = new Map<string, number>(FLAG_NAMES.map((name) => [name, Flag[name]]));
const ATTACHMENT =
  /(?:p(?:re|ost)-instr-symbol|heap-alloc-marker|pcsections|mmra|cfi-type|deactivation-symbol|debug-instr-number|debug-location)\b/y;

/** Stops at the end of the line, or at the brace of a bundle. */
export function readInstruction(context: BodyContext): Instruction {
  const { scanner, fn } = context;
  const start = scanner.position;
  const { pending } = context;
  let count = readDefinitions(context);

  let flags = 0;
  for (let bit; scanner.isAtLowerCase && (bit = FLAG_BITS.get(scanner.peekWord())); scanner.word()) flags |= bit;
  const info = readOpcode(context);

  let attachments: string[] | undefined;
  if (info.name === 'CFI_INSTRUCTION')
    pending[count++] = { kind: 'opaque', text: scanner.match(/[^\n;]*[^\s;]/y) ?? '' };
  while (!isAtOperandsEnd(scanner)) {
    const attachment = scanner.isAtLowerCase ? scanner.match(ATTACHMENT) : undefined;
    if (attachment) (attachments ??= []).push(`${attachment} ${readAttachment(scanner)}`);
    else {
      const named = (scanner.isAtLowerCase || scanner.next === '.') && readNamedImmediate(context, info.name, count);
      pending[count++] = named || readOperand(context);
    }
    if (count > LIMITS.operands) throw scanner.errorFrom(start, pastLimit('many operands', LIMITS.operands));
    if (scanner.next === '[' && isInlineAssembly(info.name))
      throw new Unmodelled('inline assembly as a dump writes it');
    if (!scanner.take(',') && !isAtOperandsEnd(scanner)) throw scanner.expected("','", ',');
  }
  const operands = pending.slice(0, count);
  const operandsEnd = scanner.takenEnd;

  const memory = scanner.take('::') ? readMemoryOperands(context) : undefined;

  const span: Span = scanner.span(start);
  settleOperands(context, info, operands, memory ? scanner.span(start, operandsEnd) : span);
  const instruction = fn.createInstruction(info, operands, flags, memory);
  instruction.span = span;
  if (attachments) instruction.attachments = attachments;
  return instruction;
}

/** Reads them into `pending`, and gives their number. */
function readDefinitions(context: BodyContext): number {
  const { scanner, pending } = context;
  let count = 0;
  const { next } = scanner;
  if (
    next !== '%' &&
    next !== '$' &&
    next !== '_' &&
    !(scanner.isAtLowerCase && REGISTER_FLAGS.has(scanner.peekWord()))
  ) {
    return count;
  }
  do pending[count++] = readRegisterOperand(context, true);
  while (scanner.take(','));
  if (!scanner.take('=')) throw scanner.expected("'='", ' =');
  return count;
}

/** The latest opcode for each hash. It saves cutting the name out of the text, which is most of the cost of a lookup. */
const recentOpcodes: (OpcodeInfo | undefined)[] = Array(WORD_HASHES).fill(undefined);

function readOpcode(context: BodyContext): OpcodeInfo {
  const { scanner } = context;
  const hash = scanner.hashWord();
  const recent = recentOpcodes[hash];
  return recent && scanner.takeKeyword(recent.name) ? recent : (recentOpcodes[hash] = lookUpOpcode(context));
}

function lookUpOpcode(context: BodyContext): OpcodeInfo {
  const { scanner } = context;
  const start = scanner.position;
  const name = scanner.word();
  if (!name) throw scanner.expected('an opcode');
  const info = opcodeInfo(name);
  if (info) return info;
  const earlier = LATER_OPCODES.get(name);
  if (earlier) {
    noteLaterSpelling(context, name, start, earlier);
    return opcodeInfo(earlier)!;
  }
  if (isEncodedOpcode(name)) throw new Unmodelled(`the encoded instruction ${quote(name)}`);
  const known = [...opcodeNames(), ...FLAG_NAMES, ...REGISTER_FLAGS.keys(), 'liveins', 'successors'];
  throw unknownName('opcode', name, known, scanner.span(start));
}

function isAtOperandsEnd(scanner: Scanner): boolean {
  const { next } = scanner;
  return next === '\n' || next === '{' || next === '}' || (next === ':' && scanner.isAt('::'));
}

function readAttachment(scanner: Scanner): string {
  if (scanner.next === '<') return scanner.enclosed();
  if (scanner.takeJoined('@')) return `@${scanner.symbol()}`;
  return scanner.isAtDigit ? String(scanner.count('a number')) : readMetadata(scanner);
}
