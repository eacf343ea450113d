import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { CERTAIN, impliedSuccessors } from './control-flow.ts';
import { printHeader } from './print/header.ts';
import { printInstruction, USUAL_LINE_LENGTH, writeInstruction } from './print/instructions.ts';
import type { Numbering } from './print/instructions.ts';
import { standInModule } from './print/stand-in-module.ts';
import { TextWriter } from './print/text-writer.ts';
import { withUnknownKeys } from './print/unknown-keys.ts';

export { printInstruction };

interface PrintOptions {
  readonly numbering?: Numbering;
  /** LLVM 22 cannot read a file that has them. */
  readonly keepsUnknownKeys?: boolean;
}

/** A whole file, from which llc can carry on. */
export function printMir(
  functions: readonly MachineFunction[],
  module: string | undefined,
  target: Subtarget,
  { numbering = 'llcNumber', keepsUnknownKeys = false }: PrintOptions = {},
): string {
  const bodies = new Map(functions.map((fn) => [fn.name, printBody(fn, numbering)]));
  const headerOf = (fn: MachineFunction): string =>
    keepsUnknownKeys ? withUnknownKeys(printHeader(fn, target), fn) : printHeader(fn, target);
  const documents = functions.map((fn) => `---\n${headerOf(fn)}body:             |\n${bodies.get(fn.name)}...\n`);
  const ir = module ?? standInModule(bodies);
  if (ir !== undefined) documents.unshift(`--- |\n${ir.trimEnd().replace(/^/gm, '  ')}\n...\n`);
  return documents.join('');
}

/** Indented as it is under `body: |`. */
export function printBody(fn: MachineFunction, numbering: Numbering = 'llcNumber'): string {
  const out = new TextWriter(USUAL_LINE_LENGTH * fn.registers.length);
  fn.blocks.forEach((block, index) => {
    const [name, ...lists] = headerLines(block, numbering, () => fn.blocks[index + 1]);
    out.write(`${index > 0 ? '\n' : ''}  ${name}\n`);
    for (const list of lists) out.write(`    ${list}\n`);
    if (lists.length > 0 && block.first) out.write('\n');
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { isBundledWithPrevious: isInside, next } = instruction;
      writeInstruction(out.write(isInside ? '      ' : '    '), instruction, numbering);
      if (next?.isBundledWithPrevious) out.write(isInside ? '\n' : ' {\n');
      else out.write(isInside ? '\n    }\n' : '\n');
    }
  });
  return out.take() || '\n';
}

/** The block's name, then its successors and live-ins if it has any, none of them indented. */
export function printBlockHeader(block: Block): string[] {
  const { llcNumber } = block;
  const { blocks } = block.parent;
  return headerLines(
    block,
    'number',
    () => blocks[(blocks[llcNumber] === block ? llcNumber : blocks.indexOf(block)) + 1],
  );
}

function headerLines(block: Block, numbering: Numbering, next: () => Block | undefined): string[] {
  const { label, attributes, edges, liveIns } = block;
  const lines = [
    `bb.${block[numbering]}${label ? `.${label}` : ''}${attributes.length > 0 ? ` (${attributes.join(', ')})` : ''}:`,
  ];
  if (edges.length > 0) lines.push(`successors: ${edgesText(block, numbering)}`);
  // Without an empty list, a reader would assume successors.
  else if (impliedSuccessors(block, next()).length > 0) lines.push('successors:');
  if (liveIns.length > 0) {
    const maskText = (mask: bigint): string => `:0x${mask.toString(16).toUpperCase().padStart(16, '0')}`;
    const registers = liveIns.map(
      ({ register, laneMask }) => register.name + (laneMask === undefined ? '' : maskText(laneMask)),
    );
    lines.push(`liveins: ${registers.join(', ')}`);
  }
  return lines;
}

function edgesText({ edges }: Block, numbering: Numbering): string {
  const known = edges.reduce((sum, { probability = 0 }) => sum + probability, 0);
  const unknownCount = edges.filter(({ probability }) => probability === undefined).length;
  const share = Math.floor(Math.max(CERTAIN - known, 0) / unknownCount);
  return edges
    .map(({ block, probability = share }) => `%bb.${block[numbering]}(0x${probability.toString(16).padStart(8, '0')})`)
    .join(', ');
}
