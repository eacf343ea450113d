// What is picked on the page, and its spelling in a link.
import type { Pool, RegisterFile, StageId } from '../compiler/views/types.ts';

/** The left and right halves of the diagrams. In a comparison, `after` is the second GPU or bank selector. */
export type Side = 'before' | 'after';

export type Selection =
  | { readonly kind: 'line'; readonly line: number }
  /** A line of the program that the input was compiled from. */
  | { readonly kind: 'source'; readonly file: string; readonly line: number }
  | RegisterSelection
  | { readonly kind: 'peak'; readonly side: Side; readonly file: Pool }
  | { readonly kind: 'block'; readonly side: Side; readonly number: number }
  | InstructionSelection;

/** With an `id`, a `block` or a `line`, it is the one value that a physical register holds there. */
export interface RegisterSelection {
  readonly kind: 'register';
  readonly name: string;
  /** The instruction that reads or writes it. */
  readonly id?: number;
  /** The block that it is live into. */
  readonly block?: number;
  /** The source line that reads or writes it. */
  readonly line?: number;
  readonly isWritten?: boolean;
  readonly side?: Side;
}

const ANCHORS = ['id', 'block', 'line'] as const;

export interface InstructionSelection {
  /** `compared` is an instruction of the second compilation in a comparison. */
  readonly kind: 'instruction' | 'compared';
  /** The stage in whose output it was picked. */
  readonly stage: StageId;
  readonly id: number;
}

export const SIDES = ['before', 'after'] as const satisfies readonly Side[];
export const REGISTER_FILES = ['sgpr', 'vgpr', 'agpr'] as const satisfies readonly RegisterFile[];
export const POOLS = [...REGISTER_FILES, 'none'] as const satisfies readonly Pool[];

export function oneOf<Word extends string>(words: readonly Word[], text: string | undefined): Word | undefined {
  return words.find((word) => word === text);
}

export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

/** A log names its own passes, so any word may be a key. */
export function stageKey(text: string | undefined): StageId | undefined {
  return /^[\w-]+(?:\.\d+)?$/.test(text ?? '') ? text : undefined;
}

export function formatSelection(selection: Selection): string {
  switch (selection.kind) {
    case 'line':
      return `line.${selection.line}`;
    case 'source':
      return `source.${selection.line}.${selection.file}`;
    case 'register': {
      const { name, isWritten, side = 'either' } = selection;
      const anchor = ANCHORS.find((each) => selection[each] !== undefined);
      if (!anchor) return `register.${name}`;
      return `${isWritten ? 'written' : 'read'}.${side}.${anchor}.${selection[anchor]}.${name}`;
    }
    case 'peak':
      return `peak.${selection.side}.${selection.file}`;
    case 'block':
      return `block.${selection.side}.${selection.number}`;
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
    case 'source': {
      const line = wholeNumber(parts[0]);
      return line && parts.length > 1 ? { kind, file: parts.slice(1).join('.'), line } : undefined;
    }
    case 'register':
      return parts[0] ? { kind, name: parts.join('.') } : undefined;
    case 'read':
    case 'written': {
      const [side, anchor, number] = [oneOf(SIDES, parts[0]), oneOf(ANCHORS, parts[1]), wholeNumber(parts[2])];
      if (!anchor || number === undefined || !parts[3]) return undefined;
      return {
        kind: 'register',
        name: parts[3],
        isWritten: kind === 'written',
        [anchor]: number,
        ...(side && { side }),
      };
    }
    case 'peak': {
      const [side, file] = [oneOf(SIDES, parts[0]), oneOf(POOLS, parts[1])];
      return side && file && { kind, side, file };
    }
    case 'block': {
      const [side, number] = [oneOf(SIDES, parts[0]), wholeNumber(parts[1])];
      return side && number !== undefined ? { kind, side, number } : undefined;
    }
    case 'instruction':
    case 'compared': {
      const [stage, last] = [stageKey(parts.slice(0, -1).join('.')), parts.at(-1)];
      // Version 1 also has a line of LLVM IR as its negated number.
      if (stage && last?.startsWith('-')) return parseSelection(`line.${last.slice(1)}`);
      const id = wholeNumber(last);
      return stage && id !== undefined ? { kind, stage, id } : undefined;
    }
    default:
      return undefined;
  }
}
