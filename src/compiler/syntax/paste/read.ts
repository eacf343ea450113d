// Reads the MIR of a paste, and puts every position back in the text as pasted.
import type { MachineFunction } from '../../mir/function.ts';
import type { Span } from '../../mir/instruction.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import type { Diagnostic } from '../diagnostics.ts';
import { readMir } from '../mir/read.ts';
import type { MirFile, ReadFunction } from '../mir/read.ts';
import type { TargetOf } from '../mir/read/function.ts';
import type { Recall } from '../mir/read/recall.ts';
import { describeOtherText, recogniseOtherTarget } from './foreign.ts';
import { spanOfMatch } from './lines.ts';
import { keepResultsAlive, standInForSources } from './loose-ends.ts';
import type { Paste } from './paste.ts';

const NEWER_TYPE = /:\w+\((?:<\d+ x )?(?:i|b?f)\d/;

export function readPastedMir(
  paste: Paste,
  target: Subtarget,
  targetOf: TargetOf,
  recall?: Recall<ReadFunction>,
): MirFile {
  const newerType = NEWER_TYPE.exec(paste.text);
  // Mending changes functions in place, and a log gives them their targets from outside their own text.
  const isAsWritten = !newerType && !paste.locate && paste.snippets.size === 0 && !paste.attributes?.size;
  const file: MirFile =
    paste.language === 'other'
      ? { module: undefined, functions: [], diagnostics: [describeOtherText(paste.text)] }
      : readMir(paste.text, target, targetOf, isAsWritten ? recall : undefined);
  if (file.diagnostics.length > 0 && !file.functions.some(({ fn }) => fn)) {
    const otherTarget = recogniseOtherTarget(paste.text);
    if (otherTarget) file.diagnostics = [otherTarget];
  }
  if (newerType) adoptNewerTypes(file, spanOfMatch(newerType));

  for (const { fn } of file.functions) {
    if (fn && paste.excerpts?.has(fn.name)) file.diagnostics.push(...standInForSources(fn));
    if (fn && paste.snippets.has(fn.name)) file.diagnostics.push(...keepResultsAlive(fn));
  }

  const { locate } = paste;
  for (const entry of locate ? file.functions : []) {
    entry.span = locate!(entry.span);
    if (entry.fn) relocate(entry.fn, locate!);
  }
  return { ...file, diagnostics: pasteDiagnostics(paste, file.diagnostics) };
}

/** The paste's notes, then `diagnostics` with their positions in the paste. */
function pasteDiagnostics({ notes, locate }: Paste, diagnostics: Diagnostic[]): Diagnostic[] {
  if (!locate) return diagnostics;
  const moved = diagnostics.map(({ span, fix, ...rest }) => ({
    ...rest,
    span: locate(span),
    ...(fix && { fix: { ...fix, span: locate(fix.span) } }),
  }));
  return [...notes, ...moved];
}

function relocate(fn: MachineFunction, locate: (span: Span) => Span): void {
  for (const place of [fn, ...fn.blocks, ...fn.instructions]) place.span &&= locate(place.span);
}

/** Where integers and floats are one type, a cast between them is a copy. */
function adoptNewerTypes({ functions, diagnostics }: MirFile, span: Span): void {
  for (const { fn } of functions) {
    for (const instruction of fn?.instructions ?? []) {
      const [result, source] = [instruction.results[0], instruction.sources[0]];
      if (instruction.opcode === 'G_BITCAST' && result?.type === source?.type)
        instruction.description = opcodeInfo('COPY')!;
    }
  }
  const message = "types such as i32 and f32 are a later LLVM's, and are read as LLVM 22's s32";
  diagnostics.push({ severity: 'note', message, span });
}
