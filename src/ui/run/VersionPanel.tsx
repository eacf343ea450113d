// A place to write one's own version of the function, and have it compared with the source.
import { ClipboardCopy, Play } from 'lucide-react';
import { type ReactNode, useCallback, useRef } from 'react';
import { createPortal } from 'react-dom';
import type { Verdict, VersionReport } from '../../compiler/views/run-types.ts';
import type { StageSummary } from '../../compiler/views/types.ts';
import { dismiss, messageOf, notifyFailure } from '../../state/notices.ts';
import { editOwnVersion, guardOwnVersion, startOwnVersionFrom, useOwnVersion } from '../../state/own-version.ts';
import { showRun } from '../../state/player.ts';
import { useStore } from '../../state/store.ts';
import { engine } from '../../worker/engine.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { VerdictIcon } from './Marks.tsx';
import { describeValue, formatValue } from './numbers.ts';
import { type RunQuestion, useAnswer } from './use-answer.ts';
import { detailOf, headlineOf } from './verdict-words.ts';
import './version.css';

const DELAY_MILLISECONDS = 400;

guardOwnVersion();

async function startFrom({ id }: StageSummary): Promise<void> {
  const { request } = useStore.getState().shown!;
  dismiss('version failure');
  try {
    startOwnVersionFrom(await engine.ask((api) => api.startingPoint(request, id)));
  } catch (error) {
    notifyFailure('version failure', `Your version is unchanged. ${messageOf(error)}`);
  }
}

export default function VersionPanel({
  picture: { stage },
  toolbar,
}: {
  readonly picture: Picture;
  readonly toolbar: HTMLElement | null;
}): ReactNode {
  const { text, isSaved } = useOwnVersion();
  const field = useRef<HTMLTextAreaElement>(null);
  const question = useCallback<RunQuestion<VersionReport | undefined>>(
    async (api, request) => (text.trim() ? api.compareVersion(request, text) : undefined),
    [text],
  );
  const { answer, isCurrent } = useAnswer(question, DELAY_MILLISECONDS);
  const showLine = (line: number): void => {
    const lines = field.current!.value.split('\n').slice(0, line);
    const end = lines.join('\n').length;
    field.current!.setSelectionRange(end - lines.at(-1)!.length, end);
    field.current!.focus();
  };
  const startButton = (
    <button className="button" onClick={() => void startFrom(stage)}>
      <ClipboardCopy aria-hidden />
      Start from {stage.author === 'input' ? 'the input' : `${stage.label}’s output`}
    </button>
  );
  return (
    <div className="version">
      {toolbar && createPortal(startButton, toolbar)}
      <textarea
        ref={field}
        aria-label="My version"
        placeholder="Write or paste MIR here, at any stage: generic, selected or allocated."
        spellCheck={false}
        autoCapitalize="off"
        wrap="off"
        value={text}
        onChange={({ target }) => editOwnVersion(target.value)}
      />
      <div
        className={classes('version-report', !isCurrent && 'is-waiting')}
        role="status"
        aria-label="Check of my version"
        aria-busy={!isCurrent}
        tabIndex={0}
      >
        {!isSaved && <p className="version-error">Not saved: storage is full or blocked.</p>}
        {typeof answer === 'object' ? (
          <Report report={answer} onPickLine={showLine} />
        ) : (
          <p>{answer ?? (text.trim() ? 'Running…' : INTRODUCTION)}</p>
        )}
      </div>
    </div>
  );
}

const INTRODUCTION =
  'Your version and the source run on the same inputs. If what they store or return differs, you get the inputs that show it. Your text is saved in this browser.';

function Report({
  report: { errors, verdict, inputs },
  onPickLine,
}: {
  readonly report: VersionReport;
  onPickLine(line: number): void;
}): ReactNode {
  if (!verdict) {
    return errors.slice(0, 5).map(({ span, message }, index) => (
      <button key={index} className="version-error" onClick={() => onPickLine(span.line)}>
        <b>Line {span.line}:</b> {message}
      </button>
    ));
  }
  return (
    <>
      <h3>
        <VerdictIcon verdict={verdict} />
        {headlineOf(verdict)}
      </h3>
      {verdict.kind === 'different' ? <Counterexample verdict={verdict} inputs={inputs} /> : <p>{detailOf(verdict)}</p>}
      {verdict.kind !== 'not modelled' && (
        <button className="button is-outlined" onClick={() => showRun(verdict, true)}>
          <Play aria-hidden />
          Step through it
        </button>
      )}
    </>
  );
}

function Counterexample({
  verdict,
  inputs,
}: Pick<VersionReport, 'inputs'> & { readonly verdict: Verdict & { kind: 'different' } }): ReactNode {
  return (
    <dl>
      <dt>In</dt>
      <dd>{verdict.place}</dd>
      <dt>Source</dt>
      <dd>{describeValue(verdict.expected, verdict.valueKind)}</dd>
      <dt>Mine</dt>
      <dd className="is-wrong">{describeValue(verdict.actual, verdict.valueKind)}</dd>
      <dt>Given</dt>
      <dd className="version-inputs">
        {inputs.map(({ name, value, kind }) => (
          <span key={name} title={describeValue(value, kind)}>
            {name}={formatValue(value, 'auto', kind)}
          </span>
        ))}
        <span>(seed {verdict.input.seed})</span>
      </dd>
    </dl>
  );
}
