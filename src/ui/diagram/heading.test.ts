import { expect, it } from 'vitest';
import { headingOf } from './heading.ts';

it.each([
  ['Before Select', 'After Select', 'Before', 'After'],
  ['Before Select', 'After 3 of 9 rewrites', 'Before', 'After 3 of 9 rewrites'],
  ['gfx900, after Select', 'gfx1100, after Select', 'gfx900', 'gfx1100'],
  ['After Register Coalescer', 'After Machine LICM', 'After Register Coalescer', 'After Machine LICM'],
])('heads %s beside %s', (before, after, ...headings) => {
  const panes = { before: { title: before }, after: { title: after } };
  expect([headingOf({ panes }, 'before'), headingOf({ panes }, 'after')]).toEqual(headings);
});
