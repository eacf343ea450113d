import { bodyLines, withoutRemark } from './code.ts';
import { DUMP_START, dumpDocument, momentOf } from './dumps.ts';
import { indented, madeUp } from './lines.ts';
import type { Line, Notes } from './lines.ts';
import { withMissingBlocks } from './missing-blocks.ts';
import type { Region } from './regions.ts';

/** Puts regions together as one file. */
export class CleanFile {
  readonly lines: Line[] = [];
  readonly snippets = new Set<string>();
  readonly excerpts = new Set<string>();
  /** Each function's name in the paste, by its name in the file. */
  readonly writtenNames = new Map<string, string>();
  private readonly nameCounts = new Map<string, number>();
  private hasRepeats = false;

  constructor(private readonly notes: Notes) {}

  add(region: Region): void {
    for (const line of this.linesOf(region)) this.lines.push(line);
  }

  private linesOf(region: Region): Line[] {
    const [first] = region.lines;
    switch (region.kind) {
      case 'module':
        if (!first || this.lines.length > 0) return [];
        return [...madeUp(first, ['--- |']), ...moduleLines(region.lines)];
      case 'dump':
        return dumpDocument(region.lines, this.dumpName(first, region.banner), this.notes);
      case 'document':
        return this.document(region.lines, region.body);
      case 'described':
        return this.document([], region.lines, region.name);
      default:
        return this.document([], region.lines);
    }
  }

  private dumpName(start: Line, banner: Line | undefined): string {
    const written = DUMP_START.exec(start.text)![1];
    const isRepeat = this.nameCounts.has(written);
    const name = this.freshName(isRepeat && banner ? `${written}.${momentOf(banner.text)}` : written, written);
    this.notes.add(banner ?? start, 'this is a dump: its banners, slot indexes and comments are set aside');
    if (isRepeat && !this.hasRepeats)
      this.notes.add(banner ?? start, `each further dump is a function of its own, such as '${name}'`);
    this.hasRepeats ||= isRepeat;
    return name;
  }

  private freshName(wanted: string, written = wanted): string {
    const count = (this.nameCounts.get(wanted) ?? 0) + 1;
    this.nameCounts.set(wanted, count);
    const name = count === 1 ? wanted : `${wanted}.${count}`;
    this.writtenNames.set(name, written);
    return name;
  }

  private document(header: readonly Line[], written: readonly Line[], described?: string): Line[] {
    const origin = header[0] ?? written[0];
    let body = bodyLines(written, this.notes);
    const firstCode = body.find(({ text }) => !/^ *(?:[;#]|$)/.test(text));
    const keys = ['---'];
    const nameLine = header.find(({ text }) => /^name *:/.test(text));
    if (nameLine) this.freshName(nameLine.text.replace(/^name *: *|['"]/g, ''));
    else {
      const name = this.freshName(described ?? 'snippet');
      this.snippets.add(name);
      // CHECK lines may name a register in one way where it is defined, and in another where it is used.
      if (described) this.excerpts.add(name);
      if (firstCode && !/^ *bb\.0\b/.test(firstCode.text)) {
        this.excerpts.add(name);
        body = withMissingBlocks(body, firstCode, this.notes);
      }
      if (!described) this.notes.add(origin, "code with no header is read as a function called 'snippet'");
      keys.push(`name: ${name}`);
      // llc accepts a phi only with liveness, and an excerpt may lack the live-ins that liveness asks for.
      if (header.length === 0 && body.some(({ text }) => /= (?:G_)?PHI /.test(text)))
        keys.push('tracksRegLiveness: true');
    }
    const yaml = header.map((line) => (line.text.includes('<-') ? withoutRemark(line, this.notes) : line));
    return [...madeUp(origin, keys), ...yaml, ...madeUp(origin, ['body: |']), ...body];
  }
}

/** IR that has lost its indentation gets some back. */
function moduleLines(lines: readonly Line[]): readonly Line[] {
  return lines.some(({ text }) => /^\S/.test(text)) ? lines.map(indented) : lines;
}
