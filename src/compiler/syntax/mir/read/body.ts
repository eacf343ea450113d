import type { Block, LiveIn } from '../../../mir/block.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { readBlockHeader, readLiveIns } from './blocks.ts';
import type { BodyContext } from './context.ts';
import { readInstruction } from './instructions.ts';

/** How many more the whole text may have. Negative once it has too many. */
export type Room = Record<'instructions' | 'blocks', number>;

/** Reads the lines of a body into its function. A bad line costs only that line, so that several errors show. */
export class BodyReader {
  hasPhi = false;
  private readonly errors: ReadError[] = [];
  private block: Block | undefined;
  /** The line of the open brace, inside a bundle. */
  private bundleLine: number | undefined;

  constructor(
    private readonly context: BodyContext,
    private readonly room: Room,
  ) {}

  read(end: number): ReadError[] {
    const { scanner } = this.context;
    for (; scanner.position < end && this.errors.length < LIMITS.errorsInFunction; scanner.nextLine()) {
      try {
        scanner.skipBlanks();
        if (!scanner.isAtLineEnd && scanner.next !== '#') this.readLine();
      } catch (error) {
        if (!(error instanceof ReadError)) throw error;
        this.errors.push(error);
        if (this.room.instructions < 0 || this.room.blocks < 0) break;
      }
    }
    this.checkBundleIsClosed();
    return this.errors;
  }

  private readLine(): void {
    const { scanner, blocks } = this.context;
    const start = scanner.position;
    if (scanner.takeJoined('bb.')) {
      this.checkBundleIsClosed();
      const number = scanner.count('the number of a block');
      this.count('blocks', { span: scanner.span(start) });
      this.block = blocks.define(number, scanner.span(start));
      readBlockHeader(this.context, this.block);
    }
    if (!this.block) {
      const span = scanner.span(start, start + 1);
      const text = `bb.0:\n${' '.repeat(span.column - 1)}`;
      const fix = { title: "Add 'bb.0:'", span: scanner.span(start, start), text };
      this.block = this.context.fn.createBlock();
      throw new ReadError("a body starts with the name of a block, such as 'bb.0:'", span, fix);
    }
    if (scanner.next === 'l' || scanner.next === 's') this.readList(this.block);
    while (!scanner.isAtLineEnd) this.readInstructionOrBrace(this.block);
  }

  private readList(block: Block): void {
    const { scanner, blocks } = this.context;
    const start = scanner.position;
    const isLiveIns = scanner.takeKeyword('liveins');
    if (!isLiveIns && !scanner.takeKeyword('successors')) return;
    if (block.first)
      throw scanner.errorFrom(start, `'${scanner.textFrom(start)}' goes before the block's instructions`);
    if (!scanner.take(':')) throw scanner.expected("':'", ':');
    if (isLiveIns) block.liveIns = readLiveIns(scanner, block.liveIns as LiveIn[]);
    else blocks.readSuccessors(scanner, block);
    if (!scanner.isAtLineEnd) throw scanner.expected("','", ',');
  }

  private readInstructionOrBrace(block: Block): void {
    const { scanner, fn } = this.context;
    if (this.bundleLine !== undefined && scanner.take('}')) {
      this.bundleLine = undefined;
      return;
    }
    const instruction = readInstruction(this.context);
    this.count('instructions', instruction);
    if (this.bundleLine !== undefined) instruction.isBundledWithPrevious = true;
    fn.insert(instruction, block);
    this.hasPhi ||= instruction.isPhi;
    if (this.bundleLine === undefined && scanner.take('{')) this.bundleLine = scanner.line;
    else if (!scanner.isAtLineEnd && scanner.next !== '}') throw scanner.expected('the end of the line');
  }

  private count(what: keyof Room, counted: { readonly span: Span | undefined }): void {
    if (--this.room[what] < 0) throw new ReadError(pastLimit(`many ${what}`, LIMITS[what]), counted.span!);
  }

  private checkBundleIsClosed(): void {
    if (this.bundleLine === undefined) return;
    const span = { line: this.bundleLine, column: 1, endColumn: 1 };
    if (this.errors.length === 0) this.errors.push(new ReadError("this bundle has no closing '}'", span));
    this.bundleLine = undefined;
  }
}
