import type { ReactNode } from 'react';
import { useStore } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Boundary } from './Boundary.tsx';

/** Draws the latest picture, greyed while the text no longer gives one. */
export function ShownPicture({ children }: { children(picture: Picture): ReactNode }): ReactNode {
  const picture = useStore(({ shown }) => shown?.picture);
  const isStale = useStore(({ shown, latest, failure }) => shown !== latest || failure !== undefined);
  if (!picture) return null;
  return (
    <div className={classes('pane-body', isStale && 'is-stale')}>
      <Boundary
        retryKey={picture}
        fallback={<p className="empty">This could not be drawn. Your text is safe; reloading the page may help.</p>}
      >
        {children(picture)}
      </Boundary>
    </div>
  );
}
