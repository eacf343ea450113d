import { lazy, type ReactNode, Suspense, useLayoutEffect, useState } from 'react';
import { type Panel, showPanel, useStore } from '../../state/store.ts';
import { isLog } from '../../worker/scene.ts';
import { Segmented } from '../controls/Segmented.tsx';
import { RegisterDiagrams } from '../registers/RegisterDiagrams.tsx';
import { ShownPicture } from './ShownPicture.tsx';

const BudgetControl = lazy(() => import('../waves/BudgetControl.tsx'));
const GraphPanel = lazy(() => import('../graph/GraphPanel.tsx'));
const InterferencePanel = lazy(() => import('../interference/InterferencePanel.tsx'));
const MoveDiagram = lazy(() => import('../registers/MoveDiagram.tsx'));
const PassChart = lazy(() => import('../passes/PassChart.tsx'));
const RunPanel = lazy(() => import('../run/RunPanel.tsx'));
const VersionPanel = lazy(() => import('../run/VersionPanel.tsx'));
const WavesPanel = lazy(() => import('../waves/WavesPanel.tsx'));

const PANELS = [
  ['passes', 'Passes'],
  ['registers', 'Registers'],
  ['waves', 'Waves per SIMD'],
  ['graph', 'Control flow'],
  ['interference', 'Interference'],
  ['run', 'Run'],
  ['version', 'My version'],
] as const satisfies [Panel, string][];

const RUNS_CODE: readonly Panel[] = ['run', 'version'];

export function DiagramPane(): ReactNode {
  const hasGraph = useStore(({ shown }) =>
    Object.values(shown?.picture?.panes ?? {}).some(({ listing }) => listing.blocks.length > 1),
  );
  const language = useStore(({ shown }) => shown?.picture?.stage.language);
  // LLVM IR has no registers, so its graph takes their place.
  const usual = language === 'ir' && hasGraph ? 'graph' : 'registers';
  const showsLog = useStore(({ shown }) => isLog(shown?.result));
  const hasInterference = useStore(({ shown }) =>
    Object.values(shown?.picture?.panes ?? {}).some(({ listing }) => listing.waves && !listing.allocated),
  );
  const isOffered = (name: Panel): boolean => {
    if (name === 'passes') return showsLog;
    if (name === 'interference') return hasInterference && !showsLog;
    if (name === 'registers') return usual === name;
    return name === 'graph' ? hasGraph : (language !== 'assembly' && !showsLog) || !RUNS_CODE.includes(name);
  };
  const panel = useStore((state) => (isOffered(state.panel) ? state.panel : usual));
  const hasBudget = useStore(
    ({ shown }) => shown?.picture?.stage.hasOurRegisters || shown?.result.settings.vgprBudget !== undefined,
  );
  const openCount = useStore((state) => state.openCount);
  useLayoutEffect(() => {
    // A link that names a pass is about that pass.
    const { origin, panelChosenFor, options } = useStore.getState();
    if (showsLog && panelChosenFor !== origin) useStore.setState({ panel: options.stage ? 'registers' : 'passes' });
  }, [showsLog, openCount]);
  const [toolbar, setToolbar] = useState<HTMLElement | null>(null);
  return (
    <section className="pane diagram-pane" aria-label="Diagrams">
      <div className="pane-head">
        <Segmented
          label="Diagram"
          value={panel}
          choices={PANELS.filter(([name]) => isOffered(name))}
          onChange={showPanel}
        />
        <p className="pane-hint">
          {panel === 'registers' && 'Each bar is a value: its width is registers, its length lifetime.'}
          {panel === 'passes' && 'The peak after each pass that changed the code. A click goes to the pass.'}
          {panel === 'version' && 'Write it your way, and see whether the results stay the same.'}
        </p>
        <div className="pane-tools" ref={setToolbar} />
      </div>
      <Suspense>{hasBudget && (panel === 'registers' || panel === 'waves') && <BudgetControl />}</Suspense>
      <ShownPicture>
        {(picture) => (
          <Suspense>
            {panel === 'registers' && <RegisterDiagrams key={openCount} picture={picture} toolbar={toolbar} />}
            <Suspense>
              {panel === 'registers' && picture.copies.length > 0 && <MoveDiagram picture={picture} />}
            </Suspense>
            {panel === 'passes' && <PassChart picture={picture} />}
            {panel === 'waves' && <WavesPanel picture={picture} />}
            {panel === 'graph' && <GraphPanel key={openCount} picture={picture} toolbar={toolbar} />}
            {panel === 'interference' && <InterferencePanel picture={picture} />}
            {panel === 'run' && <RunPanel key={openCount} picture={picture} toolbar={toolbar} />}
            {panel === 'version' && <VersionPanel picture={picture} toolbar={toolbar} />}
          </Suspense>
        )}
      </ShownPicture>
    </section>
  );
}
