// Every pass that ran, with those that changed nothing folded away.
import { PanelLeft } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { configure, showStage, useStore } from '../../state/store.ts';
import type { ListedPass } from '../../worker/logs.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { usePasses } from './use-timeline.ts';
import './passes.css';

export default function PassList(): ReactNode {
  const passes = usePasses();
  const [query, setQuery] = useState('');
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const words = query.toLowerCase().split(' ').filter(Boolean);
  const found = (Array.isArray(passes) ? passes : []).filter(({ label, passes: names }) =>
    words.every((word) => `${label} ${names.join(' ')}`.toLowerCase().includes(word)),
  );
  const go = (act: () => void): void => {
    field.current?.closest<HTMLElement>('[popover]')?.hidePopover();
    act();
  };
  const first = found.find(({ isIdle }) => !isIdle);
  return (
    <div className="pass-list">
      <input
        ref={field}
        className="field"
        type="search"
        aria-label="Search the passes"
        placeholder="Search the passes"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !first) return;
          // The key would press the button that gets the focus back.
          event.preventDefault();
          go(() => showStage(first.stage));
        }}
      />
      {passes instanceof Error && <p role="alert">{passes.message}</p>}
      {Array.isArray(passes) && found.length === 0 && <p>No pass of this function has that name.</p>}
      <ol aria-label="Passes">
        {runsOf(found).map((run) =>
          run[0].isIdle ? (
            <IdleRun key={run[0].stage} run={run} isOpen={words.length > 0} />
          ) : (
            <Pass key={run[0].stage} pass={run[0]} go={go} />
          ),
        )}
      </ol>
    </div>
  );
}

/** A pass that changed something stands alone. */
function runsOf(passes: readonly ListedPass[]): ListedPass[][] {
  const runs: ListedPass[][] = [];
  for (const pass of passes) {
    if (pass.isIdle && runs.at(-1)?.[0].isIdle) runs.at(-1)!.push(pass);
    else runs.push([pass]);
  }
  return runs;
}

function Name({ pass: { label, stage } }: { readonly pass: ListedPass }): ReactNode {
  return (
    <>
      {label} {stage.replace(/\W/g, '') !== label.replace(/\W/g, '') && <code>{stage}</code>}
    </>
  );
}

function IdleRun({ run, isOpen }: { readonly run: readonly ListedPass[]; readonly isOpen: boolean }): ReactNode {
  return (
    <li>
      <details open={isOpen}>
        <summary>{run.length} changed nothing</summary>
        {run.map((pass) => (
          <p key={pass.stage}>
            <Name pass={pass} />
          </p>
        ))}
      </details>
    </li>
  );
}

function Pass({ pass, go }: { readonly pass: ListedPass; go(act: () => void): void }): ReactNode {
  const isCurrent = useStore(({ shown }) => shown?.picture?.stage.id === pass.stage);
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) item.current?.scrollIntoView({ block: 'center' });
  }, [isCurrent]);
  return (
    <li ref={item} aria-current={isCurrent ? 'step' : undefined}>
      <button className="pass-name" onClick={() => go(() => showStage(pass.stage))}>
        <Name pass={pass} />
      </button>
      <IconButton
        icon={PanelLeft}
        label={`Set ${pass.stage} on the left`}
        onClick={() => go(() => configure({ base: pass.stage, compare: undefined, rival: undefined }))}
      />
    </li>
  );
}
