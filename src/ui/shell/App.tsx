import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { useLessonPlace } from '../../state/lesson-place.ts';
import { useStore } from '../../state/store.ts';
import { classes } from '../classes.ts';
import { EditorPane } from '../editor/EditorPane.tsx';
import { Lessons } from '../lessons/Lessons.tsx';
import { StagePane } from '../stages/StagePane.tsx';
import { WhyPane } from '../why/WhyPane.tsx';
import { useMedia } from './appearance.ts';
import { DiagramPane } from './DiagramPane.tsx';
import { Header } from './Header.tsx';
import { Notices } from './Notices.tsx';
import './shell.css';

export function App(): ReactNode {
  const isEmbedded = useStore((state) => state.isEmbedded);
  const isStacked = useMedia(`(max-width: ${isEmbedded ? 600 : 860}px)`);
  return (
    <div className={classes('app', isStacked && 'is-stacked', isEmbedded && 'is-embedded')}>
      <Header />
      <main>{isEmbedded ? <Embedded /> : <Panes />}</main>
      <Notices />
    </div>
  );
}

/** A narrow window stacks the same elements by CSS, so that what they hold, such as undo history, outlasts a resize. */
function Panes(): ReactNode {
  const hasLessons = useLessonPlace(({ place }) => place !== undefined);
  return (
    <Group>
      {hasLessons && (
        <>
          <Panel id="lessons" defaultSize="26%" minSize="15%">
            <Lessons />
          </Panel>
          <Separator className="separator" aria-label="Resize the lesson" />
        </>
      )}
      <Panel id="source" defaultSize="30%" minSize="15%">
        <Split
          first={<EditorPane />}
          second={<WhyPane />}
          firstSize="58%"
          label="Resize the editor and the explanation"
        />
      </Panel>
      <Separator className="separator" aria-label="Resize the editor and the diagrams" />
      <Panel id="results" minSize="35%">
        <Split
          first={<StagePane />}
          second={<DiagramPane />}
          firstSize="52%"
          label="Resize the instructions and the registers"
        />
      </Panel>
    </Group>
  );
}

function Split({
  first,
  second,
  firstSize,
  label,
}: {
  first: ReactNode;
  second: ReactNode;
  firstSize: string;
  label: string;
}): ReactNode {
  return (
    <Group orientation="vertical">
      <Panel defaultSize={firstSize} minSize="15%">
        {first}
      </Panel>
      <Separator className="separator" aria-label={label} />
      <Panel minSize="12%">{second}</Panel>
    </Group>
  );
}

/** For course notes: the diagrams and the reason, with no editor to download. */
function Embedded(): ReactNode {
  return (
    <>
      <StagePane />
      <WhyPane />
      <DiagramPane />
    </>
  );
}
