import { MetadataNode } from '../../../ir/metadata.ts';
import type { Attachments, Metadata } from '../../../ir/metadata.ts';
import { ReadError } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import type { Reading } from './context.ts';
import { startsType } from './types.ts';
import { readTypedConstant } from './constants.ts';

export const NULL_METADATA: Metadata = { kind: 'word', text: 'null' };

function isAtNumber({ lexer }: Reading): boolean {
  return /^!\d/.test(lexer.text);
}

export function readMetadata(reading: Reading): Metadata {
  const { lexer } = reading;
  if (isAtNumber(reading)) return reading.takeNode();
  if (lexer.take('null')) return NULL_METADATA;
  if (startsType(reading)) return { kind: 'constant', value: readTypedConstant(reading) };
  const hasMark = lexer.take('!');
  if (hasMark && lexer.isAt('string')) return { kind: 'string', text: reading.takeString('text') };
  return readNodeBody(reading, new MetadataNode(), hasMark);
}

export function readNode(reading: Reading): MetadataNode {
  if (isAtNumber(reading)) return reading.takeNode();
  return readNodeBody(reading, new MetadataNode(), reading.lexer.take('!'));
}

/** `isTuple` says that a lone `!` has been taken. */
function readNodeBody(reading: Reading, node: MetadataNode, isTuple: boolean): MetadataNode {
  const { lexer } = reading;
  return lexer.nested(() => {
    if (isTuple) {
      lexer.expect('{');
      node.items = lexer.list('}', () => readMetadata(reading), LIMITS.text);
      return node;
    }
    if (!/^!(?:Generic)?DI\w+$/.test(lexer.text)) throw lexer.unexpected('metadata');
    node.specialization = lexer.advance().slice(1);
    const names: string[] = [];
    lexer.expect('(');
    node.items = lexer.list(')', () => {
      names.push(lexer.isAt('label') ? lexer.advance().slice(0, -1) : '');
      return readField(reading);
    });
    node.fieldNames = names;
    return node;
  });
}

function readField(reading: Reading): Metadata {
  const { lexer } = reading;
  if (lexer.is('{')) return readNodeBody(reading, new MetadataNode(), true);
  if (lexer.isAt('string')) return { kind: 'word', text: lexer.advance() };
  if (!lexer.isAt('word') || startsType(reading)) return readMetadata(reading);
  let text = lexer.advance();
  while (lexer.take('|')) text += ` | ${lexer.expectKind('word', 'a flag')}`;
  // LLVM 22 knows this convention only by its new name.
  return { kind: 'word', text: text === 'DW_CC_LLVM_OpenCLKernel' ? 'DW_CC_LLVM_DeviceKernel' : text };
}

export function isAtAttachment(reading: Reading): boolean {
  return reading.lexer.isAt('metadata') && !isAtNumber(reading);
}

/** `attachments`, and the `!kind !7` that comes next. */
export function readAttachment(reading: Reading, attachments: Attachments): Attachments {
  const { lexer } = reading;
  if (!isAtAttachment(reading)) throw lexer.unexpected("metadata, such as '!dbg !7'");
  if (attachments.length >= LIMITS.attributes) {
    throw new ReadError(pastLimit('many attachments', LIMITS.attributes), lexer.span);
  }
  return [...attachments, [lexer.advance().slice(1), readNode(reading)]];
}

/** `!7 = …` or `!name = !{…}`. */
export function readMetadataDefinition(reading: Reading): void {
  const { lexer, module } = reading;
  const { span } = lexer;
  if (!isAtNumber(reading)) {
    const name = lexer.advance().slice(1);
    for (const mark of '=!{') lexer.expect(mark);
    const nodes = module.namedMetadata.get(name) ?? [];
    module.namedMetadata.set(name, nodes);
    return void lexer.list('}', () => nodes.push(readNode(reading)), LIMITS.text);
  }
  const node = reading.takeNode();
  lexer.expect('=');
  reading.define(`!${node.number}`, span);
  module.metadata.set(node.number!, node);
  node.isDefined = true;
  node.isDistinct = lexer.take('distinct');
  readNodeBody(reading, node, lexer.take('!'));
}
