import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openTab, stubStorage } from './fake-browser.ts';

let tab;
const topics = () => tab.useNotices.getState().notices.map(({ topic }) => topic);
const open = (kind, source, id = '') => tab.openDocument({ kind, id, title: '' }, source);

beforeEach(async () => {
  stubStorage();
  openTab();
  tab = {
    ...(await import('./notices.ts')),
    ...(await import('./store.ts')),
    ...(await import('./draft-shelf.ts')),
    ...(await import('./opened-file.ts')),
  };
});
afterEach(() => vi.unstubAllGlobals());

test('a failure outlasts what opens in its place and a change of settings, but not an edit', async () => {
  tab.notifyFailure('open', 'The link is damaged.');
  open('example', 'in its place');
  await Promise.resolve();
  tab.configure({ cpu: 'gfx1100' });
  expect(topics()).toEqual(['open']);
  tab.editSource('edited');
  expect(topics()).toEqual([]);
});

test('the end of a replaced notice leaves the later one', async () => {
  tab.notifyFailure('open', 'first');
  await Promise.resolve();
  tab.notify({ topic: 'open', tone: 'info', message: 'second' });
  tab.editSource('edited');
  expect(topics()).toEqual(['open']);
});

test('word of a rescued draft goes once that draft is opened', async () => {
  tab.rescue('theirs', 'My version');
  await Promise.resolve();
  open('example', 'other');
  expect(topics()).toEqual(['tabs']);
  open('draft', 'theirs', tab.useShelf.getState().drafts[0].id);
  expect(topics()).toEqual([]);
});

test('notices about the opened file go with it, and a stop is told once', async () => {
  const editions = {};
  vi.stubGlobal('EventSource', function () {
    return editions;
  });
  open('file', 'code');
  tab.startOpenedFile();
  editions.onerror();
  expect(topics()).toEqual(['opened-file']);
  tab.dismiss('opened-file');
  editions.onerror();
  expect(topics()).toEqual([]);

  editions.onmessage({ data: JSON.stringify({ number: 0, title: 'a.cl', error: 'a.cl:1: error' }) });
  await Promise.resolve();
  expect(topics()).toEqual(['opened-file']);
  open('example', 'other');
  expect(topics()).toEqual([]);
});
