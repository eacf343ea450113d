// Stands in the editor's place for a log that is too long for it: the code of the pass on show, to be read.
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from '../../state/store.ts';
import { engine } from '../../worker/engine.ts';

/** More would be slow to lay out. */
const MOST_SHOWN = 100_000;

export default function LongLog(): ReactNode {
  const megabytes = useStore(({ source }) => (source.length / 2 ** 20).toFixed(1));
  const request = useStore(({ shown }) => shown?.request);
  const stage = useStore(({ shown }) => shown?.picture?.stage.id);
  const [text, setText] = useState('');
  useEffect(() => {
    if (!request || !stage) return;
    let isCurrent = true;
    engine
      .ask((api) => api.stageExports(request, stage))
      .then(
        ({ mir }) => isCurrent && setText(mir),
        () => isCurrent && setText(''),
      );
    return () => void (isCurrent = false);
  }, [request, stage]);
  return (
    <div className="source-viewer long-log">
      <p>At {megabytes} MB, this log is too long to edit. This is the code of the pass on show.</p>
      <pre key={stage} tabIndex={0} role="group" aria-label="The dump of the pass on show">
        {text.slice(0, MOST_SHOWN)}
        {text.length > MOST_SHOWN && '\n… Export copies all of it.'}
      </pre>
    </div>
  );
}
