import type { MachineFunction } from '../../mir/function.ts';
import type { Span } from '../../mir/instruction.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { ReadError, START_OF_TEXT, quote } from '../diagnostics.ts';
import type { Diagnostic } from '../diagnostics.ts';
import embeddedReader from '../ir/embedded.on-demand.ts';
import { LIMITS, pastLimit, sizeRefusal } from '../limits.ts';
import { Unmodelled } from './read/context.ts';
import { splitDocuments } from './read/documents.ts';
import type { FunctionDocument } from './read/documents.ts';
import { readFunction } from './read/function.ts';
import type { FileContext, TargetOf } from './read/function.ts';
import { Header } from './read/header.ts';
import type { Recall } from './read/recall.ts';

export interface ReadFunction {
  name: string;
  span: Span;
  /** Absent after an error, or when not modelled. */
  fn?: MachineFunction;
  /** What the function has that the reader lacks. */
  notModelled?: string;
}

export interface MirFile {
  /** The embedded LLVM IR. */
  module: string | undefined;
  functions: ReadFunction[];
  diagnostics: Diagnostic[];
}

const SPARE_REGISTERS = 20_000;

/**
 * Bad input never throws, and an error in one function leaves the others readable. `targetOf` gives the GPU of a
 * function whose IR attributes may name one. With `recall`, an unchanged function is the very object that it
 * was, so the caller must keep the targets the same.
 */
export function readMir(
  text: string,
  target: Subtarget,
  targetOf: TargetOf = () => target,
  recall?: Recall<ReadFunction>,
): MirFile {
  const tooLarge = sizeRefusal(text);
  if (tooLarge) return refusal(tooLarge);
  const { module, locateInModule, functions: documents } = splitDocuments(text);
  if (documents.length > LIMITS.functions) return refusal(pastLimit('many functions', LIMITS.functions));
  const result: MirFile = { module, functions: [], diagnostics: [] };
  const topics = new Set<string>();
  let noteCount = 0;
  const file: FileContext = {
    text,
    targetOf,
    room: { instructions: LIMITS.instructions, blocks: LIMITS.blocks },
    module: module === undefined ? undefined : embeddedReader()(module),
    spareRegisters: SPARE_REGISTERS,
    note(topic, note) {
      noteCount++;
      if (!topics.has(topic)) result.diagnostics.push({ ...note, severity: 'note' });
      topics.add(topic);
    },
    warn(message, span) {
      result.diagnostics.push({ severity: 'warning', message, span, functionName: result.functions.at(-1)?.name });
    },
  };

  for (const { message, span } of file.module?.errors.slice(0, LIMITS.errorsInFunction) ?? []) {
    file.warn(`this part of the LLVM IR is left unread: ${message}`, locateInModule(span));
  }

  const names = new Set<string>();
  let errorCount = 0;
  recall?.startVersion(module);
  const remarks = (): number => noteCount + result.diagnostics.length;
  for (const document of documents) {
    const [{ instructions, blocks }, earlierRemarks] = [file.room, remarks()];
    const known = recall?.find(text, document);
    if (
      known &&
      !names.has(known.entry.name) &&
      known.size.instructions <= instructions &&
      known.size.blocks <= blocks
    ) {
      names.add(known.entry.name);
      result.functions.push(known.entry);
      file.room.instructions -= known.size.instructions;
      file.room.blocks -= known.size.blocks;
    } else errorCount += readDocument(file, document, names, result);
    // Notes and spare register numbers are shared among functions, so one that had either is read every time.
    if (remarks() === earlierRemarks && file.spareRegisters === SPARE_REGISTERS) {
      const size = { instructions: instructions - file.room.instructions, blocks: blocks - file.room.blocks };
      recall?.keep(text, document, { entry: result.functions.at(-1)!, size });
    }
    if (errorCount >= LIMITS.errors || Math.min(...Object.values(file.room)) < 0) break;
  }
  return result;
}

function refusal(message: string): MirFile {
  return { module: undefined, functions: [], diagnostics: [{ severity: 'error', message, span: START_OF_TEXT }] };
}

/** Adds to `result`, and gives the number of errors. */
function readDocument(file: FileContext, document: FunctionDocument, names: Set<string>, result: MirFile): number {
  let entry: ReadFunction | undefined;
  let errors: ReadError[] = [];
  try {
    const header = new Header(file.text, document.header);
    const { name } = header.values;
    if (typeof name === 'string') {
      const span = header.nameSpan;
      if (names.has(name)) throw new ReadError(`there are two functions named ${quote(name)}`, span);
      names.add(name);
      result.functions.push((entry = { name, span }));
    }
    const outcome = readFunction(file, header, document.body);
    if (Array.isArray(outcome)) errors = outcome;
    else entry!.fn = outcome;
  } catch (error) {
    if (error instanceof ReadError) errors = [error];
    else if (error instanceof Unmodelled) entry!.notModelled = error.message;
    else throw error;
  }
  result.diagnostics.push(...errors.map(({ diagnostic }) => ({ ...diagnostic, functionName: entry?.name })));
  return errors.length;
}
