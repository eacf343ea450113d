// The lessons, beside the playground. This module and all that it imports load on first use.
import type { ReactNode } from 'react';
import { startMarks } from '../../state/lesson-marks.ts';
import { startLessons, useLessons } from '../../state/lesson-steps.ts';
import { Contents } from './Contents.tsx';
import { StepPage } from './StepPage.tsx';
import './lessons.css';

startLessons();
startMarks();

export default function LessonPane(): ReactNode {
  const current = useLessons((lessons) => lessons.current);
  return (
    <section className="pane lesson-pane" aria-label="Lessons">
      {current ? <StepPage open={current} /> : <Contents />}
    </section>
  );
}
