import type { ReactNode } from 'react';
import { useStore } from '../../state/store.ts';
import type { Picture, Scene } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { InstructionLists } from '../instructions/InstructionLists.tsx';
import { StageVerdict } from '../run/Marks.tsx';
import { BusyPane } from '../shell/BusyPane.tsx';
import { ShownPicture } from '../shell/ShownPicture.tsx';
import { BankSelectorSwitch } from './BankSelectorSwitch.tsx';
import { Banners } from './Banners.tsx';
import { OptimizeSwitch } from './OptimizeSwitch.tsx';
import { StageStrip } from './StageStrip.tsx';
import { Stepper } from './Stepper.tsx';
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
      {shown?.picture && isCurrent && <StageBar scene={shown} picture={shown.picture} />}
      <Banners />
      <ShownPicture>{(picture) => <InstructionLists key={openCount} picture={picture} />}</ShownPicture>
    </BusyPane>
  );
}

function StageBar({ scene, picture }: { readonly scene: Scene; readonly picture: Picture }): ReactNode {
  const { stage, inferred } = picture;
  return (
    <div className="stage-bar">
      <Stepper scene={scene} picture={picture} />
      <p title={stage.purpose}>{stage.purpose}</p>
      {inferred && (
        <span
          className="chip"
          title="No trace says which instruction became which, so the dotted ribbons are worked out from the code. A few may be wrong."
        >
          Ribbons are inferred
        </span>
      )}
      {stage.language !== 'assembly' && (
        <>
          {stage.author !== 'llc itself' && <StageVerdict stage={stage.id} />}
          {stage.choice === 'banks' && <BankSelectorSwitch />}
          <OptimizeSwitch />
        </>
      )}
    </div>
  );
}
