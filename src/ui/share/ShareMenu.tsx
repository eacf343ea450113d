import { Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Permalink } from '../../link/permalink.ts';
import { addressOf, permalinkOf } from '../../state/documents.ts';
import { isLongLog } from '../../state/long-log.ts';
import { messageOf } from '../../state/notices.ts';
import { excerptLinkOf } from '../../state/sharing.ts';
import { useStore } from '../../state/store.ts';
import { isLog } from '../../worker/scene.ts';
import { copyText } from './clipboard.ts';

/** The limit of some chat programs. */
const LONG_LINK = 2000;

export default function ShareMenu(): ReactNode {
  const [state] = useState(useStore.getState);
  const isExcerpt = isLog(state.latest?.result);
  const isTooLong = !isExcerpt && isLongLog(state.source);
  const [link, setLink] = useState<Permalink | string>(() =>
    isExcerpt ? 'Packing the passes on show…' : isTooLong ? 'No pass is on show to share.' : permalinkOf(state),
  );
  useEffect(() => {
    if (isExcerpt) excerptLinkOf(state).then(setLink, (error) => setLink(`No link could be made: ${messageOf(error)}`));
  }, [isExcerpt, state]);
  if (typeof link === 'string') return <p role="status">{link}</p>;
  const address = addressOf(link);
  const embedded = addressOf({ ...link, embed: true }).replaceAll('&', '&amp;');
  const snippet = `<iframe src="${embedded}" title="MIRscope" width="100%" height="680" style="border: 0" loading="lazy"></iframe>`;
  return (
    <>
      <section>
        <h2>Link</h2>
        <p>
          {isExcerpt
            ? 'It holds only the passes on show, the GPU, the selection and the panes. Export saves the whole timeline.'
            : 'It holds the text, the GPU, the stage, the step, the selection and the panes.'}{' '}
          {state.options.rival && `It does not hold ${state.options.rival.title}. `}
          Nothing is uploaded.
        </p>
        <CopyField label="Permalink" what="the link" text={address} />
        {address.length >= LONG_LINK && (
          <p>
            At {address.length.toLocaleString('en')} characters, some programs will cut it short. A file from Export is
            safer.
          </p>
        )}
      </section>
      <section>
        <h2>Embed</h2>
        <p>A compact view for course notes or a blog.</p>
        <CopyField label="Embed snippet" what="the snippet" text={snippet} />
      </section>
    </>
  );
}

function CopyField({
  label,
  what,
  text,
}: {
  readonly label: string;
  readonly what: string;
  readonly text: string;
}): ReactNode {
  return (
    <div className="popover-row">
      <input className="field" aria-label={label} value={text} readOnly onFocus={({ target }) => target.select()} />
      <button className="button is-outlined" aria-label={`Copy ${what}`} onClick={() => copyText(text, what)}>
        <Copy aria-hidden />
        Copy
      </button>
    </div>
  );
}
