import { FilePlus2, FolderOpen, Trash2 } from 'lucide-react';
import { type ClipboardEvent, lazy, type ReactNode, Suspense, useEffect, useRef, useState } from 'react';
import { LISTED_EXAMPLES } from '../../examples/index.ts';
import { afterPaint } from '../../state/after-paint.ts';
import { deleteOpenDraft, openBlank, openFile } from '../../state/documents.ts';
import { useShelf } from '../../state/draft-shelf.ts';
import { editedText, isLongLog } from '../../state/long-log.ts';
import { enterText, openPastedLog } from '../../state/pasting.ts';
import { configure, useStore } from '../../state/store.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { Picker } from '../controls/Picker.tsx';
import { Boundary } from '../shell/Boundary.tsx';
import { startOffline } from '../shell/offline.ts';
import { kindOf } from '../text-kind.ts';
import { editorHandle } from './editor-handle.ts';
import { Problems } from './Problems.tsx';
import { SourceFileView, SourceTabs, useFileOnShow } from './SourceFiles.tsx';
import './editor.css';

const CodeEditor = lazy(() => import('./CodeEditor.tsx').finally(startOffline));
const LongLog = lazy(() => import('./LongLog.tsx'));

/** Before the editor spends seconds on it. */
function divertLongLog(event: ClipboardEvent): void {
  const text = event.clipboardData.getData('text/plain');
  if (!isLongLog(text)) return;
  event.preventDefault();
  event.stopPropagation();
  openPastedLog(text);
}

export function EditorPane(): ReactNode {
  const mayLoad = useIsPastFirstDiagrams();
  const file = useFileOnShow();
  const isLong = useStore(({ source }) => isLongLog(source));
  const kind = useStore(({ source }) => kindOf(source));
  const name = `${kind} editor`;
  const plain = <PlainEditor name={name} />;
  return (
    <section className="pane editor-pane" aria-label="Source">
      <EditorHead title={file === undefined ? kind : 'Source'} />
      <RunLinePicker />
      <SourceTabs />
      <div className="editor-host">
        {/* It stays, with its undo history, under a source file. */}
        <div className="editor-input" inert={file !== undefined || isLong} onPasteCapture={divertLongLog}>
          <Boundary fallback={plain}>
            <Suspense fallback={plain}>{mayLoad ? <CodeEditor name={name} /> : plain}</Suspense>
          </Boundary>
        </div>
        <Suspense>{isLong && file === undefined && <LongLog />}</Suspense>
        {file !== undefined && <SourceFileView name={file} />}
      </div>
      <Problems />
      <Invitation />
    </section>
  );
}

/** Monaco is larger than all the rest, so it waits until the first answer has been painted. */
function useIsPastFirstDiagrams(): boolean {
  const hasAnswer = useStore(({ latest, failure }) => latest !== undefined || failure !== undefined);
  const [isPast, setIsPast] = useState(false);
  useEffect(() => {
    if (hasAnswer) afterPaint(() => setIsPast(true));
  }, [hasAnswer]);
  return isPast;
}

/** Stands in while Monaco loads, and if it cannot. */
function PlainEditor({ name }: { readonly name: string }): ReactNode {
  const source = useStore((state) => editedText(state.source));
  return (
    <textarea
      className="plain-editor"
      aria-label={name}
      spellCheck={false}
      value={source}
      onChange={({ target, nativeEvent }) => enterText(target.value, (nativeEvent as InputEvent).data ?? '')}
    />
  );
}

function startBlank(): void {
  openBlank();
  // Once the editor is out from under a source file.
  afterPaint(() => editorHandle.current?.goTo({ line: 1, column: 1, endColumn: 1 }));
}

function Invitation(): ReactNode {
  const isExample = useStore(({ origin }) => origin.kind === 'example');
  if (!isExample) return null;
  return (
    <p className="invitation">
      <button onClick={startBlank}>Paste your own</button> MIR, LLVM IR, llc log, assembly or lit test.
    </p>
  );
}

function EditorHead({ title }: { readonly title: string }): ReactNode {
  const origin = useStore((state) => state.origin);
  const isUnsaved = useShelf(({ unsaved }) => unsaved.includes(origin.id));
  const fileInput = useRef<HTMLInputElement>(null);
  const hints = {
    example: LISTED_EXAMPLES.find(({ id }) => id === origin.id)?.summary,
    lesson: 'Edits are kept with this step of the lesson.',
    link: 'Edits are kept as a draft.',
    log: 'Too long for a draft: Export saves it.',
    file: 'Refreshed when the file is saved. Edits here are kept as a draft.',
    draft: isUnsaved ? 'Not saved: storage is full or blocked.' : 'Draft, saved in this browser.',
  };
  return (
    <div className="pane-head">
      <h2>{title}</h2>
      <p className="pane-hint" title={hints[origin.kind]}>
        {hints[origin.kind]}
      </p>
      <div className="pane-tools">
        {origin.kind === 'draft' && <IconButton icon={Trash2} label="Delete this draft" onClick={deleteOpenDraft} />}
        <IconButton icon={FilePlus2} label="Start with an empty text" onClick={startBlank} />
        <IconButton icon={FolderOpen} label="Open a file" onClick={() => fileInput.current?.click()} />
      </div>
      <input
        ref={fileInput}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void openFile(target.files[0]);
          target.value = '';
        }}
      />
    </div>
  );
}

function RunLinePicker(): ReactNode {
  const result = useStore(({ latest }) => latest?.result);
  if (!result || result.runLines.length < 2) return null;
  const follow = (index: string): void =>
    configure({
      runLine: Number(index),
      cpu: undefined,
      features: undefined,
      banks: undefined,
      optimizes: undefined,
      vgprBudget: undefined,
      from: undefined,
      stage: undefined,
    });
  return (
    <Picker label="RUN line" value={String(result.settings.runLine)} onChange={follow}>
      {result.runLines.map(({ summary }, index) => (
        <option key={index} value={index}>
          {summary}
        </option>
      ))}
    </Picker>
  );
}
