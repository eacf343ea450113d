import { Download, ExternalLink, Share2, SlidersHorizontal } from 'lucide-react';
import { lazy, type MouseEvent, type ReactNode } from 'react';
import { addressOf, permalinkOf } from '../../state/documents.ts';
import { useStore } from '../../state/store.ts';
import { isLog } from '../../worker/scene.ts';
import { Popover } from '../controls/Popover.tsx';
import { GalleryButton } from '../gallery/GalleryButton.tsx';
import { LessonsButton } from '../lessons/LessonsButton.tsx';
import { ComparisonPicker, FunctionPicker, GpuPicker } from './Pickers.tsx';

const ExportMenu = lazy(() => import('../share/ExportMenu.tsx'));
const SettingsMenu = lazy(() => import('./SettingsMenu.tsx'));
const ShareMenu = lazy(() => import('../share/ShareMenu.tsx'));

export function Header(): ReactNode {
  const isEmbedded = useStore((state) => state.isEmbedded);
  const showsLog = useStore(({ shown }) => isLog(shown?.result));
  return (
    <header className="header">
      <h1>
        <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" />
        <span>
          MIR<i>scope</i>
        </span>
      </h1>
      <div className="header-pickers">
        {!isEmbedded && <GalleryButton />}
        <FunctionPicker />
        <GpuPicker />
        {!isEmbedded && <ComparisonPicker />}
      </div>
      <div className="header-actions">
        <span
          className="chip"
          hidden={showsLog}
          title="Each stage gives what this version’s llc gives, but for those marked “ours”: llc prepares, folds, schedules and allocates in its own ways."
        >
          LLVM 22.1
        </span>
        {isEmbedded ? (
          <a
            className="button"
            href="./"
            target="_blank"
            rel="noopener"
            onClick={pointAtFullPage}
            onAuxClick={pointAtFullPage}
            onContextMenu={pointAtFullPage}
          >
            <ExternalLink aria-hidden />
            Open in full
          </a>
        ) : (
          <>
            <LessonsButton />
            <Popover label="Settings" icon={SlidersHorizontal}>
              <SettingsMenu />
            </Popover>
            <Popover label="Export" icon={Download}>
              <ExportMenu />
            </Popover>
            <Popover label="Share" icon={Share2} isPrimary>
              <ShareMenu />
            </Popover>
          </>
        )}
      </div>
    </header>
  );
}

/** The link is made at the last moment, rather than at every keystroke. */
function pointAtFullPage({ currentTarget }: MouseEvent<HTMLAnchorElement>): void {
  currentTarget.href = addressOf(permalinkOf(useStore.getState()));
}
