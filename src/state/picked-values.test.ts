import { expect, it } from 'vitest';
import { EXAMPLES } from '../examples/index.ts';
import { formatSelection, parseSelection } from '../link/selection.ts';
import { buildScene } from '../worker/build-scene.ts';
import { focusOf } from './focus.ts';
import { selectInSource, selectName, selectValue } from './picked-values.ts';
import { isWrittenAt } from './register-names.ts';

const source = `name: f
tracksRegLiveness: true
body: |
  bb.0:
    $vgpr0 = V_MOV_B32_e32 1, implicit $exec
    $vgpr0 = V_NOT_B32_e32 $vgpr0, implicit $exec
  bb.1:
    liveins: $vgpr0
    $vgpr0 = V_BFREV_B32_e32 $vgpr0, implicit $exec
    S_ENDPGM 0, implicit $vgpr0
`;
const { picture } = buildScene({ source, stage: 'input' });
const { listing } = picture.panes.after;
const explained = (selection) => {
  const { primary, rows } = focusOf(picture, parseSelection(formatSelection(selection)));
  return [primary.row, [...rows.after].sort()];
};

it.each([
  ['read', 2, false, [1, [1, 2]]],
  ['written', 2, true, [2, [2, 4]]],
  ['live in', 3, false, [2, [2, 4]]],
  ['read', 4, false, [2, [2, 4]]],
  ['written', 4, true, [4, [4, 5]]],
])('a name that is %s at row %i explains the value held there', (_, row, isWritten, expected) => {
  expect(explained(selectName(listing, 'after', row, '$vgpr0', isWritten))).toEqual(expected);
});

it('a name in the source explains the value held at its line', () => {
  const text = source.split('\n')[8];
  expect(explained(selectInSource(text, 9, '$vgpr0', text.indexOf('$vgpr0')))).toEqual([4, [4, 5]]);
  expect(explained(selectInSource(text, 9, '$vgpr0', text.lastIndexOf('$vgpr0')))).toEqual([2, [2, 4]]);
});

it('tells a result from a source', () => {
  const text = 'early-clobber $a, dead $b = nofpexcept V_OP $c, implicit-def dead $d, implicit killed $e ; x = 1';
  expect([...'abcde'].filter((name) => isWrittenAt(text, text.indexOf(`$${name}`)))).toEqual([...'abd']);
});

it.each(EXAMPLES)('every physical bar of $id explains its own definition', (example) => {
  const { picture: shown } = buildScene({ source: example.source, stage: 'expand' });
  for (const side of ['before', 'after'] as const) {
    const pane = shown.panes[side].listing;
    for (const value of pane.values.filter(({ first }) => first !== undefined)) {
      const { primary, values } = focusOf(shown, selectValue(pane, side, value));
      expect(values[side].has(value)).toBe(true);
      if (value.definitionRows.length > 0) expect(primary).toEqual({ side, row: value.definitionRows[0] });
    }
  }
});
