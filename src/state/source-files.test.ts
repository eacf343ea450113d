import { expect, test } from 'vitest';
import { formatSelection, parseSelection } from '../link/selection.ts';
import { fileFor, supplySources, useSourceFiles } from './source-files.ts';
import { openDocument } from './store.ts';

test('a recorded name finds the file whose path ends most like it', () => {
  const files = ['/home/a/util.h', '/home/b/util.h', 'k.hip'].map((path) => ({ path, text: '' }));
  const pathOf = (name) => fileFor(name, files)?.path;
  expect(['./b/util.h', 'C:\\work\\k.hip', '/home/a/util.h', '/home/a/k.cl'].map(pathOf)).toEqual([
    '/home/b/util.h',
    'k.hip',
    '/home/a/util.h',
    undefined,
  ]);
});

test('a file replaces its earlier self, and goes with its document', () => {
  supplySources([{ path: 'k.hip', text: 'old' }]);
  supplySources([{ path: 'k.hip', text: 'new' }]);
  expect(useSourceFiles.getState().files).toEqual([{ path: 'k.hip', text: 'new' }]);
  openDocument({ kind: 'link', id: '', title: '' }, '');
  expect(useSourceFiles.getState().files).toEqual([]);
});

test("a link keeps a source line's pick", () => {
  expect(parseSelection('source.12./a b/k.v2.hip')).toEqual({ kind: 'source', file: '/a b/k.v2.hip', line: 12 });
  expect(formatSelection({ kind: 'source', file: 'k.hip', line: 3 })).toBe('source.3.k.hip');
});
