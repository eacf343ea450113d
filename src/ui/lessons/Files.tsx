// Lessons and answers as files.
import { Download, FolderOpen, type LucideIcon, Upload } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { writeHandIn } from '../../lessons/answers.ts';
import { LIMITS } from '../../lessons/limits.ts';
import { answersSoFar, restoreAnswers, useStudent } from '../../state/lesson-answers.ts';
import { goToLesson, useArrivingAnswers } from '../../state/lesson-place.ts';
import { useProgress } from '../../state/lesson-progress.ts';
import { dismiss, messageOf, notify, notifyFailure, textChanges } from '../../state/notices.ts';
import { plural } from '../plural.ts';
import { download } from '../share/clipboard.ts';

export function OpenLesson(): ReactNode {
  return (
    <FileButton
      icon={FolderOpen}
      label="Open a lesson file"
      limit={LIMITS.lessonCharacters}
      onText={(text) => goToLesson({ text })}
    />
  );
}

export function HandIn(): ReactNode {
  const student = useStudent(({ name }) => name);
  const arriving = useArrivingAnswers(({ file }) => file);
  useEffect(() => {
    if (!arriving || useArrivingAnswers.getState().file !== arriving) return;
    useArrivingAnswers.setState({ file: undefined });
    void read(arriving, LIMITS.handInCharacters, restore);
  }, [arriving]);
  const hasWork = useProgress(({ work }) => Object.keys(work).length > 0);
  return (
    <form
      className="lesson-section"
      aria-label="Hand in"
      onSubmit={(event) => {
        event.preventDefault();
        void exportAnswers(student.trim());
      }}
    >
      <h3>Hand in</h3>
      <p>Your answers to all lessons go in one file. It can also carry your work to another computer.</p>
      <label>
        Your name
        <input
          className="field"
          autoComplete="name"
          required
          pattern=".*\S.*"
          maxLength={LIMITS.lineCharacters}
          value={student}
          onChange={({ target }) => useStudent.setState({ name: target.value })}
        />
      </label>
      <div className="lesson-buttons">
        <button className="button is-primary" disabled={!hasWork}>
          <Download aria-hidden />
          Export answers
        </button>
        <FileButton icon={Upload} label="Restore answers" limit={LIMITS.handInCharacters} onText={restore} />
      </div>
    </form>
  );
}

/** Well within what file systems allow, even at four bytes to a letter. */
const MOST_NAME_LETTERS = 40;

async function exportAnswers(student: string): Promise<void> {
  const text = writeHandIn({ student, exportedAt: new Date().toISOString(), answers: await answersSoFar() });
  const words = student.slice(0, MOST_NAME_LETTERS).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  download(`${['mirscope-answers', ...words].join('-')}.json`, new Blob([text], { type: 'application/json' }));
}

async function restore(text: string): Promise<void> {
  const { restored, kept } = await restoreAnswers(text);
  const rest = kept > 0 ? ` This browser already had work on ${plural(kept, 'step')}, and keeps it.` : '';
  notify({
    topic: 'open',
    tone: kept > 0 ? 'info' : 'done',
    message: `Restored ${plural(restored, 'answer')}.${rest}`,
    until: textChanges,
  });
}

interface FileButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  /** In characters. */
  readonly limit: number;
  onText(text: string): void | Promise<void>;
}

const MOST_BYTES_PER_CHARACTER = 3;

async function read(file: File, limit: number, onText: FileButtonProps['onText']): Promise<void> {
  dismiss('open');
  try {
    if (file.size > limit * MOST_BYTES_PER_CHARACTER)
      throw new Error(`it is longer than the limit of ${limit} characters`);
    await onText(await file.text());
  } catch (error) {
    notifyFailure('open', `${file.name} was not opened: ${messageOf(error)}.`);
  }
}

function FileButton({ icon: Icon, label, limit, onText }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" className="button is-outlined" onClick={() => input.current?.click()}>
        <Icon aria-hidden />
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void read(target.files[0], limit, onText);
          target.value = '';
        }}
      />
    </>
  );
}
