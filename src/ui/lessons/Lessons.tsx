// A place on the first screen to load the lessons into.
import { lazy, type ReactNode, Suspense } from 'react';
import { Boundary } from '../shell/Boundary.tsx';

const LessonPane = lazy(() => import('./LessonPane.tsx'));

export function Lessons(): ReactNode {
  return (
    <Boundary fallback={<Placeholder text="The lessons could not be loaded. Reload the page to try again." />}>
      <Suspense fallback={<Placeholder text="Loading the lessons…" />}>
        <LessonPane />
      </Suspense>
    </Boundary>
  );
}

function Placeholder({ text }: { readonly text: string }): ReactNode {
  return (
    <div className="pane">
      <p className="empty">{text}</p>
    </div>
  );
}
