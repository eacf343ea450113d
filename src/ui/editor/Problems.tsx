import { CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from '../../state/store.ts';
import { areFixesCurrent, editorHandle } from './editor-handle.ts';

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };
const MOST_LISTED = 100;

export function Problems(): ReactNode {
  const diagnostics = useStore(({ latest }) => latest?.result.diagnostics);
  const canFix = useStore(areFixesCurrent);
  if (!diagnostics?.length) return null;
  const ordered = Object.keys(ICONS).flatMap((severity) => diagnostics.filter((each) => each.severity === severity));
  return (
    <ul className="problems" aria-label="Problems">
      {ordered.slice(0, MOST_LISTED).map(({ severity, message, span, fix }, index) => {
        const Icon = ICONS[severity];
        return (
          <li key={index} className={`is-${severity}`}>
            <Icon role="img" aria-label={severity} />
            <button className="problem" onClick={() => editorHandle.current?.goTo(span)}>
              <code>
                {span.line}:{span.column}
              </code>{' '}
              {message}
            </button>
            {fix && (
              <button
                className="chip"
                title={fix.title}
                aria-label={`Fix: ${fix.title}`}
                disabled={!canFix}
                // By the second click of a double click, the next problem may have moved under the pointer.
                onClick={({ detail }) => detail <= 1 && editorHandle.current?.replace(fix.span, fix.text)}
              >
                Fix
              </button>
            )}
          </li>
        );
      })}
      {ordered.length > MOST_LISTED && <li>and {ordered.length - MOST_LISTED} more</li>}
    </ul>
  );
}
