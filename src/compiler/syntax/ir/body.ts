// The instructions of a function with one block.
import { ReadError, quote, unknownName } from '../diagnostics.ts';
import { LIMITS, pastLimit } from '../limits.ts';
import { readCall } from './calls.ts';
import {
  readBitcast,
  readExtension,
  readExtractElement,
  readExtractValue,
  readFloatArithmetic,
  readInsertElement,
  readOperandThat,
  readTruncation,
} from './operations.ts';
import type { Parts } from './operations.ts';
import { UnmodelledIr } from './tokens.ts';
import type { Tokens } from './tokens.ts';
import type { IrInstruction, IrType } from './tree.ts';
import { readType, VOID } from './types.ts';
import { readOperand, readTypedOperand } from './values.ts';
import type { Scope } from './values.ts';

type Reader = (tokens: Tokens, scope: Scope, returnType: IrType) => Parts;

const OTHER_OPCODES = `br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable fneg add
  sub mul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor shufflevector insertvalue alloca load fence cmpxchg
  atomicrmw getelementptr trunc zext sext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr addrspacecast icmp
  fcmp phi select freeze va_arg landingpad catchpad cleanuppad musttail notail`.split(/\s+/);

const READERS = new Map<string, Reader>([
  ['call', readCall],
  ['extractvalue', readExtractValue],
  ['extractelement', readExtractElement],
  ['insertelement', readInsertElement],
  ['fadd', readFloatArithmetic],
  ['fsub', readFloatArithmetic],
  ['fmul', readFloatArithmetic],
  ['fpext', readExtension],
  ['fptrunc', readTruncation],
  ['bitcast', readBitcast],
  ['store', readStore],
  ['ret', readReturn],
]);

/** Reads from after the `{` to after the `}`. Returns the name of the block and its instructions. */
export function readBody(tokens: Tokens, scope: Scope, returnType: IrType): { label: string; body: IrInstruction[] } {
  const label = readLabel(tokens, scope);
  const body: IrInstruction[] = [];
  while (body.at(-1)?.opcode !== 'ret') {
    if (tokens.next.text === '}') throw new ReadError("the function needs a 'ret' before its end", tokens.next.span);
    if (body.length > LIMITS.instructions) {
      throw new ReadError(pastLimit('many instructions', LIMITS.instructions), tokens.next.span);
    }
    body.push(readInstruction(tokens, scope, returnType));
  }
  if (!tokens.isAtEnd && !['}', 'define', 'declare'].includes(tokens.next.text)) {
    throw new UnmodelledIr('a function with more than one block');
  }
  tokens.expect('}');
  return { label, body };
}

function readLabel(tokens: Tokens, scope: Scope): string {
  const token = tokens.isAtLabel ? tokens.advance() : undefined;
  if (token) tokens.expect(':');
  return scope.define(token && { ...token, text: `%${token.text}` }, VOID).slice(1);
}

function readInstruction(tokens: Tokens, scope: Scope, returnType: IrType): IrInstruction {
  const first = tokens.next;
  const result = first.text.startsWith('%') ? tokens.advance() : undefined;
  if (result) tokens.expect('=');
  if (first.text.startsWith('#dbg')) throw new UnmodelledIr('debug information');
  tokens.take('tail');
  const { text: opcode, span } = tokens.expectMatch(/^[a-z]/i, 'an instruction');
  if (OTHER_OPCODES.includes(opcode)) throw new UnmodelledIr(`the LLVM IR instruction '${opcode}'`);
  const read = READERS.get(opcode);
  if (!read) throw unknownName('instruction', opcode, [...READERS.keys(), ...OTHER_OPCODES], span);

  const parts = read(tokens, scope, returnType);
  if (tokens.next.text === ',' || tokens.next.text === '[') refuseExtras(tokens);
  const isVoid = parts.type.kind === 'void';
  if (result && isVoid) throw new ReadError(`this gives no value to call ${quote(result.text)}`, result.span);
  return {
    ...parts,
    opcode,
    name: isVoid ? undefined : scope.define(result, parts.type),
    span: tokens.spanFrom(first),
  };
}

function refuseExtras(tokens: Tokens): never {
  tokens.take(',');
  if (/^[![]/.test(tokens.next.text)) throw new UnmodelledIr('metadata or an operand bundle on an instruction');
  throw tokens.unexpected('the end of the instruction');
}

function readStore(tokens: Tokens, scope: Scope): Parts {
  if (tokens.take('atomic')) throw new UnmodelledIr('an atomic store');
  const isVolatile = tokens.take('volatile');
  const value = readTypedOperand(tokens, scope);
  tokens.expect(',');
  const address = readOperandThat(tokens, scope, 'a pointer', ({ kind }) => kind === 'pointer');
  const alignment = tokens.take(',') ? readAlignment(tokens) : undefined;
  return { type: VOID, operands: [value, address], isVolatile, alignment };
}

function readAlignment(tokens: Tokens): number {
  if (!tokens.take('align')) refuseExtras(tokens);
  const alignment = tokens.expectCount('an alignment');
  if (!Number.isInteger(Math.log2(alignment)))
    throw new ReadError('an alignment is a power of two', tokens.previous.span);
  return alignment;
}

function readReturn(tokens: Tokens, scope: Scope, returnType: IrType): Parts {
  const first = tokens.next;
  const type = readType(tokens);
  if (type.text !== returnType.text) {
    throw new ReadError(`the function returns ${returnType.text}, not ${type.text}`, tokens.spanFrom(first));
  }
  return { type: VOID, operands: type.kind === 'void' ? [] : [readOperand(tokens, scope, type)] };
}
