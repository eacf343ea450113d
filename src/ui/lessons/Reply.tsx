// The answer to one question of an exercise of finding things.
import type { ReactNode } from 'react';
import type { SearchStep } from '../../lessons/schema.ts';
import { repliesIn, withReply } from '../../lessons/search.ts';
import { saveWork } from '../../state/lesson-progress.ts';
import { type OpenStep, stepOnShow, useLessons } from '../../state/lesson-steps.ts';
import { useStore } from '../../state/store.ts';

const MOST_DIGITS = 9;

interface Props {
  readonly open: OpenStep;
  readonly step: SearchStep;
  readonly answer: string;
  readonly index: number;
}

export function Reply({ open, step, answer, index }: Props): ReactNode {
  const lessons = useLessons();
  const shown = useStore((state) => (stepOnShow(state, lessons)?.key === open.key ? state.shown : undefined));
  const [question, reply] = [step.exercise.find[index], repliesIn(step, answer)[index]];
  const give = (text: string): void => saveWork(open.key, { source: withReply(step, answer, index, text) });
  if ('number' in question) {
    return (
      <div className="reply">
        <input
          className="field"
          aria-label={question.goal}
          inputMode="numeric"
          autoComplete="off"
          maxLength={MOST_DIGITS}
          value={reply}
          onChange={({ target }) => give(target.value)}
        />
      </div>
    );
  }
  const onShow = shown?.picture?.stage.id;
  return (
    <div className="reply">
      <button className="button is-outlined" disabled={!onShow} onClick={() => give(onShow!)}>
        It is the pass on show
      </button>
      {reply && (
        <span>
          {shown?.result.stages.find(({ id }) => id === reply)?.label} <code>{reply}</code>
        </span>
      )}
    </div>
  );
}
