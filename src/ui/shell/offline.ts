/// <reference types="vite-plugin-pwa/client" />
import { registerSW } from 'virtual:pwa-register';
import { notify } from '../../state/notices.ts';

/** Caches the site for use offline. A new release waits for a reload, so that it never interrupts anyone. */
export function startOffline(): void {
  const update = registerSW({
    immediate: true,
    onNeedRefresh: () => {
      const action = { label: 'Reload', run: () => void update() };
      notify({ topic: 'update', tone: 'info', message: 'A new version of MIRscope is ready.', action });
    },
  });
}
