import { Check, CircleAlert, Info, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismiss, useNotices } from '../../state/notices.ts';
import { IconButton } from '../controls/IconButton.tsx';

const ICONS = { done: Check, info: Info, error: CircleAlert };

export function Notices(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <div className="notices" role="status" aria-label="Notices">
      {notices.map(({ topic, tone, message, action }) => {
        const Icon = ICONS[tone];
        const act = (): void => {
          dismiss(topic);
          action?.run();
        };
        return (
          <div key={topic} className={`notice is-${tone}`}>
            <Icon aria-hidden />
            <p>{message}</p>
            {action && (
              <button className="button is-outlined" onClick={act}>
                {action.label}
              </button>
            )}
            <IconButton icon={X} label="Dismiss" onClick={() => dismiss(topic)} />
          </div>
        );
      })}
    </div>
  );
}
