/// <reference types="vite-plugin-pwa/client" />
import { registerSW } from 'virtual:pwa-register';
import { isOpenedByCommand } from '../../link/opened-file.ts';
import { notify } from '../../state/notices.ts';

/** Caches the site for use offline. A new release waits for a reload in each tab, so that it never interrupts anyone. */
export function startOffline(): void {
  // Each run of the command has a new address, and would leave a copy of the site behind.
  if (isOpenedByCommand(location.pathname)) return;
  const activate = registerSW({
    immediate: true,
    onNeedRefresh: () => {
      const action = { label: 'Reload', run: () => void reloadIntoNewRelease(activate) };
      notify({ topic: 'update', tone: 'info', message: 'A new version of MIRscope is ready.', action });
    },
    // Left to itself, the library reloads every tab but those on their first visit.
    onNeedReload: () => undefined,
  });
}

async function reloadIntoNewRelease(activate: () => Promise<void>): Promise<void> {
  const registration = await navigator.serviceWorker.getRegistration();
  // With storage full, the other tabs must do without.
  if (registration?.waiting) await keepAssets(registration.scope).catch(() => undefined);
  const waiting = registration?.waiting;
  // Another tab has activated it.
  if (!waiting) return location.reload();
  waiting.addEventListener('statechange', () => waiting.state !== 'activating' && location.reload());
  await activate();
}

/** Activating a release drops the files of this one, which other tabs may yet load. vite.config.ts serves the copies. */
async function keepAssets(scope: string): Promise<void> {
  const name = `mirscope-earlier-${scope}`;
  await caches.delete(name);
  const [precache, kept] = await Promise.all([caches.open(`workbox-precache-v2-${scope}`), caches.open(name)]);
  const assets = (await precache.keys()).filter(({ url }) => url.startsWith(`${scope}assets/`));
  await Promise.all(assets.map(async (request) => kept.put(request, (await precache.match(request))!)));
}
