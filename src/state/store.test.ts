import { expect, it } from 'vitest';
import { editSource, openDocument, useStore } from './store.ts';

const SOURCE = '# RUN: llc -mcpu=gfx900 -run-pass=legalizer %s\n';
const SETTINGS = { cpu: 'gfx1030', features: '+wavefrontsize64', banks: 'uniformity' };

it.each([
  ['%s', '%s -o -', {}],
  ['gfx900', 'tahiti', { cpu: undefined }],
  ['%s', '-mattr=-xnack %s', { features: undefined }],
  ['legalizer', 'regbankselect', { banks: undefined }],
])('drops only the setting that a RUN line overrules when %s becomes %s', (from, to, dropped) => {
  openDocument({ kind: 'link', id: '', title: '' }, SOURCE, SETTINGS);
  editSource(SOURCE.replace(from, to));
  expect(useStore.getState().options).toEqual({ ...SETTINGS, ...dropped });
});
