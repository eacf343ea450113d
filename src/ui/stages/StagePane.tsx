import type { ReactNode } from 'react';
import { prefer, usePreferences } from '../../state/preferences.ts';
import { useStore } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { InstructionLists } from '../instructions/InstructionLists.tsx';
import { StageVerdict } from '../run/Marks.tsx';
import { BusyPane } from '../shell/BusyPane.tsx';
import { ShownPicture } from '../shell/ShownPicture.tsx';
import { BankSelectorSwitch } from './BankSelectorSwitch.tsx';
import { Banners } from './Banners.tsx';
import { OptimizeSwitch } from './OptimizeSwitch.tsx';
import { StageStrip } from './StageStrip.tsx';
import './stages.css';

export function StagePane(): ReactNode {
  const shown = useStore((state) => state.shown);
  const openCount = useStore((state) => state.openCount);
  const isCurrent = useStore((state) => state.shown === state.latest);
  return (
    <BusyPane
      className={classes('stage-pane', shown?.picture?.inferred && 'is-inferred')}
      label="Stages and instructions"
      isBusy={(state) => state.isCompiling}
    >
      {shown?.picture && <StageStrip scene={shown} picture={shown.picture} />}
      {/* An error takes this bar's place, so that the lists hold still as one types. */}
      {shown?.picture && isCurrent && <StageBar picture={shown.picture} />}
      <Banners />
      <ShownPicture>{(picture) => <InstructionLists key={openCount} picture={picture} />}</ShownPicture>
    </BusyPane>
  );
}

function StageBar({ picture: { stage, inferred } }: { readonly picture: Picture }): ReactNode {
  const { showsExactText, marksDivergence } = usePreferences();
  const legend = inferred && (
    <span
      className="chip"
      title="No trace says which instruction became which, so the dotted ribbons are worked out from the code. A few may be wrong."
    >
      Ribbons are inferred
    </span>
  );
  if (stage.language === 'assembly') {
    return (
      <div className="stage-bar">
        <p>{stage.purpose}</p>
        {legend}
      </div>
    );
  }
  return (
    <div className="stage-bar">
      <p title={stage.purpose}>{stage.purpose}</p>
      {legend}
      {stage.author !== 'llc itself' && <StageVerdict stage={stage.id} />}
      {stage.choice === 'banks' && <BankSelectorSwitch />}
      <OptimizeSwitch />
      <label className="toggle" title="Mark each value U if it is the same in all lanes, and D if it may differ">
        <input
          type="checkbox"
          checked={marksDivergence}
          onChange={({ target }) => prefer({ marksDivergence: target.checked })}
        />
        Uniform / divergent
      </label>
      <label className="toggle" title="Show instructions exactly as llc prints them">
        <input
          type="checkbox"
          checked={showsExactText}
          onChange={({ target }) => prefer({ showsExactText: target.checked })}
        />
        Exact text
      </label>
    </div>
  );
}
