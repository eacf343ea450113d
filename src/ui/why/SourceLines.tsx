// The lines of the user's program in an explanation.
import { type ReactNode, useMemo } from 'react';
import type { SourceLine } from '../../compiler/views/types.ts';
import { baseName, fileFor, revealLine, useSourceFiles } from '../../state/source-files.ts';
import { select } from '../../state/store.ts';

export function LineLink({ line }: { readonly line: SourceLine }): ReactNode {
  const pick = (): void => {
    select({ kind: 'source', ...line });
    revealLine(line);
  };
  return (
    <button className="line-link" title={`Pick the instructions of ${line.file}:${line.line}`} onClick={pick}>
      {baseName(line.file)}:{line.line}
    </button>
  );
}

/** Nothing, unless the file is at hand. */
export function LineText({ line: { file, line } }: { readonly line: SourceLine }): ReactNode {
  const text = useSourceFiles(({ files }) => fileFor(file, files)?.text);
  const written = useMemo(() => text?.split(/\r\n?|\n/, line)[line - 1]?.trim(), [text, line]);
  return written ? <code className="line-text">{written}</code> : null;
}
