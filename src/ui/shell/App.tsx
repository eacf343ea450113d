import { type ReactNode, useRef } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { PaneName } from '../../link/arrangement.ts';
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
import { Slot, useFilledPane } from './Slot.tsx';
import './shell.css';
import './arrangement.css';

const CONTENTS: Readonly<Record<PaneName, ReactNode>> = {
  lesson: <Lessons />,
  source: <EditorPane />,
  why: <WhyPane />,
  instructions: <StagePane />,
  diagrams: <DiagramPane />,
};

const slot = (pane: PaneName): ReactNode => <Slot pane={pane}>{CONTENTS[pane]}</Slot>;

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

/**
 * Stacking, folding and filling are all done by CSS on the same elements, so that what they hold, such as undo history,
 * and the sizes that the user gave them, outlast it.
 */
function Panes(): ReactNode {
  const hasLessons = useLessonPlace(({ place }) => place !== undefined);
  const isRail = useStore(({ folded }) => folded.includes('source') && folded.includes('why'));
  const isCovered = useFilledPane() !== undefined;
  const group = useRef<HTMLDivElement>(null);
  return (
    <Group
      className={classes(isRail && 'has-rail')}
      disabled={isCovered}
      elementRef={group}
      onLayoutChange={({ lessons = 0 }) => group.current?.style.setProperty('--lesson-share', String(lessons / 100))}
    >
      {hasLessons && (
        <>
          <Panel id="lessons" defaultSize="26%" minSize="15%">
            {slot('lesson')}
          </Panel>
          <Separator className="separator" aria-label="Resize the lesson" />
        </>
      )}
      <Panel id="source" defaultSize="30%" minSize="15%">
        <Split panes={['source', 'why']} firstSize="58%" label="Resize the editor and the explanation" />
      </Panel>
      <Separator className="separator" aria-label="Resize the editor and the diagrams" disabled={isRail} />
      <Panel id="results" minSize="35%">
        <Split panes={['instructions', 'diagrams']} firstSize="58%" label="Resize the instructions and the registers" />
      </Panel>
    </Group>
  );
}

interface SplitProps {
  readonly panes: readonly [PaneName, PaneName];
  readonly firstSize: string;
  readonly label: string;
}

function Split({ panes, firstSize, label }: SplitProps): ReactNode {
  const hasFolded = useStore(({ folded }) => panes.some((pane) => folded.includes(pane)));
  const isFixed = useFilledPane() !== undefined || hasFolded;
  return (
    <Group className="split" orientation="vertical" disabled={isFixed}>
      <Panel defaultSize={firstSize} minSize="15%">
        {slot(panes[0])}
      </Panel>
      <Separator className="separator" aria-label={label} disabled={isFixed} />
      <Panel minSize="12%">{slot(panes[1])}</Panel>
    </Group>
  );
}

/** For course notes: the diagrams and the reason, with no editor to download. */
function Embedded(): ReactNode {
  return (
    <>
      {slot('instructions')}
      {slot('why')}
      {slot('diagrams')}
    </>
  );
}
