// The files that the code on show was compiled from, where they are at hand. They are only shown, and never stored.
import { create } from 'zustand';
import type { Listing, SourceLine } from '../compiler/views/types.ts';
import type { Picture } from '../worker/scene.ts';
import { type State, useStore } from './store.ts';

export interface SourceFile {
  /** Its whole path if that is known, or else as much of the end as is. */
  readonly path: string;
  readonly text: string;
}

interface SourceFiles {
  readonly files: readonly SourceFile[];
  /** The file in the editor's pane, by the name that the code has for it. Null for the input. Undefined until picked. */
  readonly picked: string | null | undefined;
}

const NONE: SourceFiles = { files: [], picked: undefined };

export const useSourceFiles = create<SourceFiles>(() => NONE);

useStore.subscribe((state, previous) => {
  if (state.openCount !== previous.openCount) useSourceFiles.setState(NONE);
});

/** For the document that is open: opening another forgets them. A file replaces an earlier one of the same path. */
export function supplySources(added: readonly SourceFile[]): void {
  useSourceFiles.setState(({ files }) => ({
    files: [...added, ...files.filter(({ path }) => !added.some((each) => each.path === path))],
  }));
}

export function pickFile(picked: string | null): void {
  useSourceFiles.setState({ picked });
}

const partsOf = (path: string): string[] => path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');

export function baseName(path: string): string {
  return partsOf(path).at(-1) ?? path;
}

/** The one whose path ends most like the name that the compiler recorded. It must at least have the same last part. */
export function fileFor(name: string, files: readonly SourceFile[]): SourceFile | undefined {
  const wanted = partsOf(name).reverse();
  const likeness = files.map(({ path }) =>
    [...partsOf(path).reverse(), ''].findIndex((part, place) => part !== wanted[place]),
  );
  const best = Math.max(0, ...likeness);
  return best > 0 ? files[likeness.indexOf(best)] : undefined;
}

const namedFiles = new WeakMap<Picture, string[]>();

/** The files that the picture's instructions come from, the one with the most first. */
export function filesIn(picture: Picture | undefined): string[] {
  if (!picture) return [];
  if (!namedFiles.has(picture)) {
    const counts = new Map<string, number>();
    for (const { source } of [picture.panes.after.listing, picture.panes.before.listing]) {
      for (const index of source?.ofRows ?? []) {
        const file = source!.lines[index]?.file;
        if (file !== undefined) counts.set(file, (counts.get(file) ?? 0) + 1);
      }
    }
    namedFiles.set(
      picture,
      [...counts].sort(([, a], [, b]) => b - a).map(([file]) => file),
    );
  }
  return namedFiles.get(picture)!;
}

/** Undefined where the pane has the input. Until the user picks, it has the first source file that is at hand. */
export function fileOnShow({ shown }: State, { files, picked }: SourceFiles): string | undefined {
  if (picked !== undefined) return picked ?? undefined;
  return filesIn(shown?.picture).find((name) => fileFor(name, files));
}

export function lineOfRow({ source }: Listing, row: number): SourceLine | undefined {
  return source?.lines[source.ofRows[row]];
}

/** Brings the line's file on show if that is at hand. */
export function revealLine({ file }: SourceLine): void {
  if (fileFor(file, useSourceFiles.getState().files)) pickFile(file);
}
