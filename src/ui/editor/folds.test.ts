import { expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { foldsIn } from './folds.ts';

function inView(source) {
  const lines = source.split('\n');
  const folds = foldsIn(lines);
  return lines.filter((_, index) => !folds.some(({ start, end }) => start <= index && index < end));
}

it.each(EXAMPLES)('$id has its header folded only if llc wrote it', ({ id, source }) => {
  if (!id.startsWith('kernel-')) return expect(inView(source).join('\n')).toBe(source);
  const code = inView(source).filter((line) => !line.startsWith('#'));
  expect(code.slice(0, 5).map((line) => line.split(' ')[0])).toEqual(['---', '...', '---', 'name:', 'body:']);
  expect(code.slice(4).join('\n')).toBe(source.slice(source.indexOf('\nbody:') + 1));
});
