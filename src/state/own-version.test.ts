import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openTab, stubStorage } from './fake-browser.ts';

let storage;

beforeEach(() => (storage = stubStorage()));
afterEach(() => vi.unstubAllGlobals());

async function loadTab() {
  openTab();
  const [version, { useShelf }, { useNotices }] = [
    await import('./own-version.ts'),
    await import('./draft-shelf.ts'),
    await import('./notices.ts'),
  ];
  return {
    ...version,
    text: () => version.useOwnVersion.getState().text,
    drafts: () => useShelf.getState().drafts.map(({ source }) => source),
    undo: () => useNotices.getState().notices[0].action.run(),
  };
}

test('the panel opens on what another tab has written since Run read the text', async () => {
  const [tab, other] = [await loadTab(), await loadTab()];
  other.editOwnVersion('theirs');
  tab.guardOwnVersion();
  expect(tab.text()).toBe('theirs');
});

test('text that a sleeping tab never saw becomes a draft', async () => {
  const [tab, other] = [await loadTab(), await loadTab()];
  other.editOwnVersion('theirs');
  tab.editOwnVersion('mine');
  tab.editOwnVersion('mine again');
  expect([tab.readOwnVersion(), tab.drafts()]).toEqual(['mine again', ['theirs']]);
});

test('a record of a later version is never overwritten', async () => {
  storage.setItem('mirscope.version', '{"version":2}');
  const tab = await loadTab();
  tab.editOwnVersion('mine');
  expect([storage.getItem('mirscope.version'), tab.useOwnVersion.getState().isSaved]).toEqual(['{"version":2}', false]);
});

test('Undo brings back the user’s text after two starting points, and can itself be undone', async () => {
  const tab = await loadTab();
  tab.editOwnVersion('mine');
  tab.startOwnVersionFrom('banks');
  tab.startOwnVersionFrom('select');
  tab.editOwnVersion('select, improved');
  tab.undo();
  expect(tab.text()).toBe('mine');
  tab.undo();
  expect(tab.text()).toBe('select, improved');
});
