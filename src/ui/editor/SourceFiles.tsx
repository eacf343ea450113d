// The files that the code was compiled from, beside the input in the editor's pane.
import { FolderOpen } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useRef } from 'react';
import { useShallow } from 'zustand/shallow';
import { openSourceFile } from '../../state/documents.ts';
import { baseName, fileFor, fileOnShow, filesIn, pickFile, useSourceFiles } from '../../state/source-files.ts';
import { useStore } from '../../state/store.ts';
import { Boundary } from '../shell/Boundary.tsx';
import { kindOf } from '../text-kind.ts';

const SourceViewer = lazy(() => import('./SourceViewer.tsx'));

export function useFileOnShow(): string | undefined {
  const sources = useSourceFiles();
  return useStore((state) => fileOnShow(state, sources));
}

export function SourceTabs(): ReactNode {
  const named = useStore(useShallow(({ shown }) => filesIn(shown?.picture)));
  const current = useFileOnShow();
  const kind = useStore(({ source }) => kindOf(source));
  const names = [...new Set([...named, ...(current ? [current] : [])])];
  if (names.length === 0) return null;
  return (
    <div className="source-tabs">
      <div className="segmented" role="group" aria-label="File on show">
        <button aria-pressed={current === undefined} onClick={() => pickFile(null)}>
          {kind}
        </button>
        {names.map((name) => (
          <button key={name} aria-pressed={name === current} title={name} onClick={() => pickFile(name)}>
            {baseName(name)}
          </button>
        ))}
      </div>
    </div>
  );
}

export function SourceFileView({ name }: { readonly name: string }): ReactNode {
  const text = useSourceFiles(({ files }) => fileFor(name, files)?.text);
  const input = useRef<HTMLInputElement>(null);
  if (text !== undefined) {
    const plain = <pre className="plain-editor source-viewer">{text}</pre>;
    return (
      <Boundary fallback={plain}>
        <Suspense fallback={plain}>
          <SourceViewer name={name} text={text} />
        </Suspense>
      </Boundary>
    );
  }
  return (
    <div className="source-viewer source-missing">
      <p>
        The code comes from <code>{name}</code>. Open that file, or drop it on the page, to see it here. It stays in
        this tab, and is not saved or shared.
      </p>
      <button className="button is-outlined" onClick={() => input.current?.click()}>
        <FolderOpen aria-hidden />
        Open {baseName(name)}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => target.files?.[0] && void openSourceFile(target.files[0], name)}
      />
    </div>
  );
}
