// The examples, by family, beside the user's drafts. Moving about opens nothing.
import { Search, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { openDraft, openExample } from '../../state/documents.ts';
import { useShelf } from '../../state/draft-shelf.ts';
import { useStore } from '../../state/store.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { plural } from '../plural.ts';
import { entriesWith, type Entry, type Found, search } from './entries.ts';
import './gallery.css';

const ARROWS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

function moveFocus(event: KeyboardEvent): void {
  const distance = ARROWS[event.key];
  if (!distance) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, .gallery-entry')];
  stops[stops.indexOf(event.target as HTMLElement) + distance]?.focus();
}

function describe({ entries, isInCode }: Found): string {
  if (entries.length === 0) return 'Nothing found.';
  return `${plural(entries.length, 'result')}${isInCode ? ', in the code' : ''}`;
}

export default function Gallery({ onDone }: { onDone(): void }): ReactNode {
  const shelved = useShelf((shelf) => shelf.drafts);
  const all = useMemo(() => entriesWith(shelved), [shelved]);
  const [query, setQuery] = useState('');
  const isSearching = query.trim() !== '';
  const found = search(all, query);
  const drafts = found.entries.filter(({ draft }) => draft);
  const examples = found.entries.filter(({ draft }) => !draft);

  function open({ id, draft }: Entry): void {
    onDone();
    if (!draft) openExample(id);
    else if (id !== useStore.getState().origin.id) openDraft(draft);
  }
  function openFirst(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !isSearching || found.entries.length === 0) return;
    // Or the key would go on to press the button that gets the focus back.
    event.preventDefault();
    open(found.entries[0]);
  }

  return (
    <div className="gallery-content" onKeyDown={moveFocus}>
      <div className="gallery-head">
        <label className="gallery-search">
          <Search aria-hidden />
          <input
            role="searchbox"
            aria-label="Search"
            placeholder="Search by topic or opcode"
            spellCheck={false}
            // A phone's keyboard would cover the list.
            autoFocus={!matchMedia('(pointer: coarse)').matches}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            onKeyDown={openFirst}
          />
        </label>
        <p role="status">{isSearching && describe(found)}</p>
        <IconButton icon={X} label="Close" onClick={onDone} />
      </div>
      <div className="gallery-body">
        {shelved.length > 0 && (
          <div className="gallery-drafts">
            <Family name="Your drafts" entries={drafts} onOpen={open} />
          </div>
        )}
        <div className="gallery-examples">
          <div>
            {[...new Set(examples.map(({ family }) => family))].map((name) => (
              <Family key={name} name={name} entries={examples.filter(({ family }) => family === name)} onOpen={open} />
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}

interface FamilyProps {
  readonly name: string;
  readonly entries: readonly Entry[];
  onOpen(entry: Entry): void;
}

function Family({ name, entries, onOpen }: FamilyProps): ReactNode {
  const current = useStore(({ origin }) => `${origin.kind}:${origin.id}`);
  return (
    <div className="gallery-family" role="group" aria-label={name}>
      <h2>{name}</h2>
      {entries.map((entry) => {
        const key = `${entry.draft ? 'draft' : 'example'}:${entry.id}`;
        return (
          <button
            key={key}
            className="gallery-entry"
            data-document={key}
            aria-current={key === current}
            onClick={() => onOpen(entry)}
          >
            <b>{entry.title}</b> <span>{entry.summary}</span>
          </button>
        );
      })}
    </div>
  );
}
