import { Block } from '../../../mir/block.ts';
import type { Edge, LiveIn } from '../../../mir/block.ts';
import type { MachineFunction } from '../../../mir/function.ts';
import type { Span } from '../../../mir/instruction.ts';
import { CERTAIN, impliedSuccessors } from '../control-flow.ts';
import { ReadError, unknownName } from '../../diagnostics.ts';
import type { BodyContext } from './context.ts';
import { physicalRegisterNamed } from './physical-registers.ts';
import type { Scanner } from './scanner.ts';

/** In the order in which llc prints them. */
const ATTRIBUTES = [
  '%ir-block.',
  'machine-block-address-taken',
  'ir-block-address-taken',
  'landing-pad',
  'inlineasm-br-indirect-target',
  'ehscope-entry',
  'ehfunclet-entry',
  'align',
  'bbsections',
  'bb_id',
  'call-frame-size',
];

/** Blocks by the numbers that the text gives them. */
export class BlockTable {
  private readonly byNumber = new Map<number, Block>();
  private readonly undefinedBlocks = new Map<number, Span>();
  private readonly statedEdges = new Map<Block, Edge[]>();

  constructor(private readonly fn: MachineFunction) {}

  define(number: number, span: Span): Block {
    const known = this.byNumber.get(number);
    if (known && !this.undefinedBlocks.delete(number)) throw new ReadError(`bb.${number} is defined twice`, span);
    const block = known ?? new Block(this.fn, number, 0);
    block.llcNumber = this.fn.nextLlcBlockNumber++;
    this.fn.nextBlockNumber = Math.max(this.fn.nextBlockNumber, number + 1);
    block.span = span;
    this.byNumber.set(number, block);
    this.fn.blocks.push(block);
    return block;
  }

  readReference(scanner: Scanner): Block {
    const start = scanner.position;
    if (!scanner.takeJoined('%bb.')) throw scanner.expected('a block such as %bb.1');
    const number = scanner.count('the number of a block');
    if (scanner.takeJoined('.')) scanner.word();
    if (!this.byNumber.has(number)) {
      this.byNumber.set(number, new Block(this.fn, number, 0));
      this.undefinedBlocks.set(number, scanner.span(start));
    }
    return this.byNumber.get(number)!;
  }

  /** What follows `successors:`. */
  readSuccessors(scanner: Scanner, from: Block): void {
    const edges = this.statedEdges.get(from) ?? [];
    this.statedEdges.set(from, edges);
    if (scanner.isAtLineEnd) return;
    do {
      const block = this.readReference(scanner);
      let probability = 0;
      if (scanner.take('(')) {
        probability = Number(scanner.match(/0x[\da-f]{1,8}/iy) ?? scanner.count('a probability'));
        scanner.expect(')');
      }
      edges.push({ block, probability });
    } while (scanner.take(','));
  }

  *undefinedErrors(): Generator<ReadError> {
    for (const [number, span] of this.undefinedBlocks) yield new ReadError(`there is no block bb.${number}`, span);
  }

  /** Once all blocks are read. A block with no `successors:` gets those that its instructions imply. */
  connect(): void {
    this.fn.blocks.forEach((block, index, blocks) => {
      const stated = this.statedEdges.get(block);
      if (stated) return block.setEdges(normalized(stated));
      const successors = impliedSuccessors(block, blocks[index + 1]);
      const probability = Math.floor(CERTAIN / successors.length);
      block.setEdges(successors.map((successor) => ({ block: successor, probability })));
    });
  }
}

function normalized(edges: readonly Edge[]): Edge[] {
  const sum = BigInt(edges.reduce((total, edge) => total + edge.probability!, 0));
  return edges.map(({ block, probability }) => ({
    block,
    probability: sum
      ? Number((BigInt(probability!) * BigInt(CERTAIN) + sum / 2n) / sum)
      : Math.round(CERTAIN / edges.length),
  }));
}

/** What follows `bb.N` on a block's first line. */
export function readBlockHeader(context: BodyContext, block: Block): void {
  const { scanner, names } = context;
  if (scanner.takeJoined('.')) {
    const start = scanner.position;
    block.label = scanner.word();
    names.block(block.label, scanner.span(start));
  }
  if (scanner.take('(')) {
    const attributes: string[] = [];
    do attributes[attributeRank(scanner)] = readAttribute(context, block);
    while (scanner.take(','));
    scanner.expect(')');
    block.attributes = attributes.filter(Boolean);
  }
  if (!scanner.take(':')) throw scanner.expected("':' after the name of a block", ':');
}

function attributeRank(scanner: Scanner): number {
  const rank = ATTRIBUTES.findIndex((name) => scanner.isAt(name));
  if (rank >= 0) return rank;
  const word = scanner.peekWord();
  throw unknownName(
    'block attribute',
    word,
    ATTRIBUTES,
    scanner.span(scanner.position, scanner.position + word.length),
  );
}

/** Gives '' for an attribute that llc does not print. */
function readAttribute({ scanner, names }: BodyContext, block: Block): string {
  const start = scanner.position;
  if (scanner.takeJoined('%ir-block.')) {
    const name = scanner.symbol();
    if (/^\d+$/.test(name)) return `%ir-block.${name}`;
    block.label = name.replaceAll('"', '');
    names.block(block.label, scanner.span(start));
    return '';
  }
  const words = scanner
    .match(/(?:"[^"\n]{0,999}"|[^,)\n]){1,999}/y)!
    .trim()
    .replace(/\s+/g, ' ');
  return words === 'align 1' || words === 'call-frame-size 0' ? '' : words;
}

/** Adds what follows `liveins:` to those of the block's earlier lines. */
export function readLiveIns(scanner: Scanner, liveIns: LiveIn[]): LiveIn[] {
  if (scanner.isAtLineEnd) return liveIns;
  do {
    const start = scanner.position;
    if (!scanner.takeJoined('$')) throw scanner.expected('a physical register, such as $vgpr0');
    const register = physicalRegisterNamed(scanner.name(), () => scanner.span(start));
    const laneMask = scanner.take(':') ? BigInt(scanner.match(/0x[\da-f]{1,16}/iy) ?? scanner.integer()) : undefined;
    liveIns.push(laneMask === undefined || laneMask === ALL_LANES ? { register } : { register, laneMask });
  } while (scanner.take(','));
  return liveIns;
}

const ALL_LANES = 2n ** 64n - 1n;
