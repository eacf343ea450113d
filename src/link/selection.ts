// What is picked on the page, and its spelling in a link.
import type { RegisterFile, StageId } from '../compiler/views/types.ts';

/** The left and right halves of the diagrams. In a comparison, `after` is the second GPU or bank selector. */
export type Side = 'before' | 'after';

export type Selection =
  | { readonly kind: 'line'; readonly line: number }
  | { readonly kind: 'register'; readonly name: string }
  | { readonly kind: 'peak'; readonly side: Side; readonly file: RegisterFile }
  | InstructionSelection;

export interface InstructionSelection {
  /** `compared` is an instruction of the second compilation in a comparison. */
  readonly kind: 'instruction' | 'compared';
  /** The stage in whose output it was picked. */
  readonly stage: StageId;
  readonly id: number;
}

export const STAGE_IDS = [
  'input',
  'translate',
  'legalize',
  'lanemasks',
  'banks',
  'select',
  'allocate',
  'expand',
] as const satisfies readonly StageId[];

export const SIDES = ['before', 'after'] as const satisfies readonly Side[];
export const REGISTER_FILES = ['sgpr', 'vgpr', 'agpr'] as const satisfies readonly RegisterFile[];

export function oneOf<Word extends string>(words: readonly Word[], text: string | undefined): Word | undefined {
  return words.find((word) => word === text);
}

export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

export function formatSelection(selection: Selection): string {
  switch (selection.kind) {
    case 'line':
      return `line.${selection.line}`;
    case 'register':
      return `register.${selection.name}`;
    case 'peak':
      return `peak.${selection.side}.${selection.file}`;
    default:
      return `${selection.kind}.${selection.stage}.${selection.id}`;
  }
}

export function parseSelection(text: string): Selection | undefined {
  const [kind, ...parts] = text.split('.');
  switch (kind) {
    case 'line': {
      const line = wholeNumber(parts[0]);
      return line ? { kind, line } : undefined;
    }
    case 'register':
      return parts[0] ? { kind, name: parts.join('.') } : undefined;
    case 'peak': {
      const [side, file] = [oneOf(SIDES, parts[0]), oneOf(REGISTER_FILES, parts[1])];
      return side && file && { kind, side, file };
    }
    case 'instruction':
    case 'compared': {
      const stage = oneOf(STAGE_IDS, parts[0]);
      // Lines of LLVM IR have negative ids.
      return stage && /^-?\d{1,9}$/.test(parts[1]) ? { kind, stage, id: Number(parts[1]) } : undefined;
    }
    default:
      return undefined;
  }
}
