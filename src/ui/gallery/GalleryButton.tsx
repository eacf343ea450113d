// Says what is open, and opens the gallery.
import { ChevronDown } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useRef, useState } from 'react';
import { saveNow } from '../../state/autosave.ts';
import { useShelf } from '../../state/draft-shelf.ts';
import { draftName } from '../../state/drafts.ts';
import { type Origin, useStore } from '../../state/store.ts';
import { Boundary } from '../shell/Boundary.tsx';
import './gallery-button.css';

const Gallery = lazy(() => import('./Gallery.tsx'));

function useTitleOf({ kind, id, title }: Origin): string {
  const draft = useShelf(({ drafts }) => drafts.find((each) => each.id === id));
  return kind === 'draft' ? `Draft: ${draft ? draftName(draft) : title || 'untitled'}` : title;
}

export function GalleryButton(): ReactNode {
  const origin = useStore((state) => state.origin);
  const title = useTitleOf(origin);
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  const close = (): void => dialog.current?.close();
  function open(): void {
    saveNow();
    setIsOpen(true);
    dialog.current?.showModal();
  }
  return (
    <>
      <button
        className="picker gallery-button"
        aria-haspopup="dialog"
        title={title}
        data-document={`${origin.kind}:${origin.id}`}
        onClick={open}
      >
        <span>Examples</span> <b>{title}</b>
        <ChevronDown aria-hidden />
      </button>
      <dialog
        ref={dialog}
        className="gallery"
        aria-label="Examples and drafts"
        onClose={() => setIsOpen(false)}
        onMouseDown={({ target }) => target === dialog.current && close()}
        // The page's own keys wait until it has closed.
        onKeyDown={(event) => event.stopPropagation()}
      >
        {isOpen && (
          <Boundary fallback={<p className="empty">The gallery could not be loaded. Reloading the page may help.</p>}>
            <Suspense fallback={<p className="empty">Loading…</p>}>
              <Gallery onDone={close} />
            </Suspense>
          </Boundary>
        )}
      </dialog>
    </>
  );
}
