import { Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { addressOf, permalinkOf } from '../../state/documents.ts';
import { useStore } from '../../state/store.ts';
import { copyText } from './clipboard.ts';

/** Chat and mail programs begin to cut links at about this length. */
const LONG_LINK = 8000;

export function ShareMenu(): ReactNode {
  const [{ address, snippet }] = useState(() => {
    const link = permalinkOf(useStore.getState());
    const embedded = addressOf({ ...link, embed: true }).replaceAll('&', '&amp;');
    return {
      address: addressOf(link),
      snippet: `<iframe src="${embedded}" title="MIRscope" width="100%" height="680" style="border: 0" loading="lazy"></iframe>`,
    };
  });
  return (
    <>
      <section>
        <h2>Link</h2>
        <p>It holds the text, the GPU, the stage, the step and the selection. Nothing is uploaded.</p>
        <CopyField label="Permalink" what="the link" text={address} />
        {address.length > LONG_LINK && (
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
