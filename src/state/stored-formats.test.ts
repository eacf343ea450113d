import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { decodeStoredOptions } from '../link/permalink.ts';
import { refreshShelf, shelve, useShelf } from './draft-shelf.ts';
import { readDrafts } from './drafts.ts';
import { stubStorage } from './fake-browser.ts';
import { readOwnVersion } from './own-version.ts';
import { prefer, readPreferences } from './preferences.ts';

const FROZEN_DRAFT_V1 =
  '{"version":1,"title":"fma.mir","source":"S_ENDPGM 0\\n","options":"cpu=tahiti&stage=select","savedAt":1790000000000}';
const FROZEN_PREFERENCES_V1 =
  '{"version":1,"theme":"dark","textScale":1.5,"showsExactText":true,"marksDivergence":false}';

let storage;
let stored;

beforeEach(() => {
  storage = stubStorage();
  stored = storage.items;
  stored.set('mirscope.draft.a', FROZEN_DRAFT_V1);
  useShelf.setState({ drafts: readDrafts(), unsaved: [] });
});
afterEach(() => vi.unstubAllGlobals());

const edited = (source) => ({ ...useShelf.getState().drafts[0], source, savedAt: 1790000009000 });
const sources = (drafts) => drafts.map(({ source }) => source).sort();

describe('drafts', () => {
  it('reads version 1', () => {
    expect(readDrafts()).toEqual([
      { id: 'a', title: 'fma.mir', source: 'S_ENDPGM 0\n', options: 'cpu=tahiti&stage=select', savedAt: 1790000000000 },
    ]);
  });

  it('reads one that has a budget of VGPRs', () => {
    stored.set(
      'mirscope.draft.a',
      '{"version":1,"title":"k.ll","source":"","options":"vgprs=24&opt=auto","savedAt":1790000000000}',
    );
    expect(decodeStoredOptions(readDrafts()[0].options, '')).toEqual({ vgprBudget: 24 });
  });

  it('leaves damaged and newer drafts alone', () => {
    stored.set('mirscope.draft.b', '{"vers').set('mirscope.draft.c', '{"version":2}');
    expect(shelve(edited('mine'))).toBe('a');
    expect(sources(readDrafts())).toEqual(['mine']);
    expect(stored.size).toBe(3);
  });

  it('saves beside a draft that another tab has changed', () => {
    stored.set('mirscope.draft.a', FROZEN_DRAFT_V1.replace('S_ENDPGM 0\\n', 'theirs'));
    expect(shelve(edited('mine'))).not.toBe('a');
    expect(sources(readDrafts())).toEqual(['mine', 'theirs']);
  });

  it('holds a draft in memory while storage is full, and saves it once there is room', () => {
    storage.isFull = true;
    shelve(edited('mine'));
    refreshShelf();
    expect(useShelf.getState()).toMatchObject({ drafts: [{ source: 'mine' }], unsaved: ['a'] });
    storage.isFull = false;
    expect(shelve(edited('mine again'))).toBe('a');
    expect(useShelf.getState().unsaved).toEqual([]);
  });
});

describe('preferences', () => {
  it('reads version 1', () => {
    stored.set('mirscope.preferences', FROZEN_PREFERENCES_V1);
    expect(readPreferences()).toEqual({
      version: 1,
      theme: 'dark',
      textScale: 1.5,
      showsExactText: true,
      marksDivergence: false,
    });
  });

  it('keeps what another tab has chosen', () => {
    stored.set('mirscope.preferences', FROZEN_PREFERENCES_V1);
    prefer({ marksDivergence: true });
    expect(stored.get('mirscope.preferences')).toBe(FROZEN_PREFERENCES_V1.replace('false', 'true'));
  });

  it('falls back one value at a time', () => {
    stored.set('mirscope.preferences', '{"version":1,"theme":"mauve","textScale":1.3}');
    expect(readPreferences()).toMatchObject({ theme: 'system', textScale: 1.3 });
  });
});

describe('my version', () => {
  it('reads version 1', () => {
    stored.set('mirscope.version', '{"version":1,"source":"S_ENDPGM 0\\n"}');
    expect(readOwnVersion()).toBe('S_ENDPGM 0\n');
  });
});
