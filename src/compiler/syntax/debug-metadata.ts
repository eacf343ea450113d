// Looks up what MIR says of its source in the metadata of its LLVM IR.
import type { MetadataNode } from '../ir/metadata.ts';
import type { IrFunction } from '../mir/function-info.ts';
import { joinedPath, ownPlace } from '../mir/source-place.ts';
import type { SourcePlace } from '../mir/source-place.ts';
import { utf8 } from './utf8.ts';

/** Distinct nodes can form a circle. */
const DEEPEST = 200;

function nodeIn(node: MetadataNode | undefined, field: string): MetadataNode | undefined {
  const item = node?.field(field);
  return item?.kind === 'node' ? item : undefined;
}

function wordIn(node: MetadataNode | undefined, field: string): string {
  const item = node?.field(field);
  if (item?.kind !== 'word') return '';
  return item.text.replace(/^"|"$/g, '').replace(/(?:\\[\dA-F]{2})+|\\\\/gi, unescaped);
}

/** LLVM writes a character outside ASCII as its bytes in UTF-8. */
function unescaped(escapes: string): string {
  if (escapes === '\\\\') return '\\';
  return utf8.decode(Uint8Array.from(escapes.split('\\').slice(1), (digits) => parseInt(digits, 16)));
}

function nodeNamed(text: string | undefined, { module }: IrFunction): MetadataNode | undefined {
  return text !== undefined && /^!\d+$/.test(text) ? module?.nodeNumbered(Number(text.slice(1))) : undefined;
}

function fileOf(scope: MetadataNode | undefined): string {
  for (let depth = 0; scope && !nodeIn(scope, 'file') && depth < DEEPEST; depth++) scope = nodeIn(scope, 'scope');
  const file = nodeIn(scope, 'file');
  return joinedPath(wordIn(file, 'directory'), wordIn(file, 'filename'));
}

/** `text` is `!7`, or a location that llc made itself and so spells out: `!DILocation(line: 4, scope: !6)`. */
export function placeInMetadata(text: string, ir: IrFunction): SourcePlace | undefined {
  const spelt = (field: string): string | undefined => new RegExp(`\\b${field}: (!?\\d+)`).exec(text)?.[1];
  const chain: SourcePlace[] = [];
  let node = nodeNamed(text, ir);
  if (text.startsWith('!DILocation(')) {
    const file = fileOf(nodeNamed(spelt('scope'), ir));
    chain.push({ file, line: Number(spelt('line') ?? 0), column: Number(spelt('column') ?? 0) });
    node = nodeNamed(spelt('inlinedAt'), ir);
  }
  for (; node && chain.length < DEEPEST; node = nodeIn(node, 'inlinedAt')) {
    const [line, column] = [Number(wordIn(node, 'line')), Number(wordIn(node, 'column'))];
    chain.push({ file: fileOf(nodeIn(node, 'scope')), line, column });
  }
  return ownPlace(chain.filter(({ file }) => file));
}

export function variableInMetadata(text: string, ir: IrFunction): string | undefined {
  return wordIn(nodeNamed(text, ir), 'name') || undefined;
}
