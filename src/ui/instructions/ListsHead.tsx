import { Search } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { openFind, useFinding } from '../../state/finding.ts';
import { sidesOf } from '../../state/focus.ts';
import { prefer, usePreferences } from '../../state/preferences.ts';
import type { Picture } from '../../worker/scene.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { plural } from '../plural.ts';
import type { ListLayout } from './list-layout.ts';

const FindBar = lazy(() => import('./FindBar.tsx'));

interface Props {
  readonly picture: Picture;
  readonly layout: ListLayout;
  readonly scale: number;
  onCloseFind(): void;
}

export function ListsHead({ picture, layout, scale, onCloseFind }: Props): ReactNode {
  const isFinding = useFinding(({ query }) => query !== undefined);
  return (
    <div className="lists-head">
      {sidesOf(picture).map((side) => {
        const { title, listing } = picture.panes[side];
        return (
          <h2
            key={side}
            title={title}
            style={side === 'before' ? { flex: `0 0 ${layout.columns.after.x * scale}px` } : {}}
          >
            <span>{title}</span> <small>{plural(listing.instructionCount, 'instruction')}</small>
          </h2>
        );
      })}
      <div className="lists-tools">
        {isFinding ? (
          <Suspense>
            <FindBar picture={picture} tops={layout.tops} onClose={onCloseFind} />
          </Suspense>
        ) : (
          <>
            <Toggles picture={picture} />
            <IconButton icon={Search} label="Find in the lists" shortcut="/" onClick={openFind} />
          </>
        )}
      </div>
    </div>
  );
}

function Toggles({ picture: { stage } }: Pick<Props, 'picture'>): ReactNode {
  const { showsExactText, marksDivergence } = usePreferences();
  return (
    <>
      {stage.language !== 'assembly' && (
        <label className="toggle" title="Mark each value U if it is the same in all lanes, and D if it may differ">
          <input
            type="checkbox"
            checked={marksDivergence}
            onChange={({ target }) => prefer({ marksDivergence: target.checked })}
          />
          Uniform / divergent
        </label>
      )}
      <label className="toggle" title="Show instructions whole, exactly as llc prints them">
        <input
          type="checkbox"
          checked={showsExactText}
          onChange={({ target }) => prefer({ showsExactText: target.checked })}
        />
        Exact text
      </label>
    </>
  );
}
