// Links that a build of the first release made, each with what that build showed for it.
import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../examples/index.ts';
import { decodeExampleOptions, decodePermalink, decodeStoredOptions, encodePermalink } from '../link/permalink.ts';
import { buildScene } from './build-scene.ts';
import { compilationOf } from './compilations.ts';
import { migrateView } from './first-release.ts';
import FROZEN from './fixtures/first-release-links.json';

const masked = (text) => text.replace(/%(bb\.)?\d+/g, '%').replace(/ :: .*/, '');
const migrated = ({ hasFirstNumbers, ...view }) => (hasFirstNumbers ? { ...view, ...migrateView(view) } : view);

function opened(link, options) {
  const example = EXAMPLES.find(({ id }) => link === `example=${id}`);
  if (!example) return migrated(decodePermalink(`${link}&${options}`));
  return migrated({ source: example.source, ...decodeExampleOptions(options, example.source) });
}

function rewriteOf({ stage, step, ...request }) {
  const { steps, after } = compilationOf(request).view(stage, step - 1);
  const { root, created } = steps[step - 1];
  const row = root === undefined ? undefined : after.rows.find(({ id }) => id === root);
  const shown = row && { root: masked(row.text).replace(/ *=.* (G_\w+).*/, ' = $1'), lines: row.lines.slice(0, 1) };
  return { made: created.length, ...shown };
}

function pickOf(view) {
  const { selection } = view;
  const { rows, values } = buildScene(view).picture.panes.after.listing;
  const row =
    selection.kind === 'register'
      ? values.find(({ name }) => name === selection.name).definitionRows[0]
      : rows.findIndex(({ id }) => id === selection.id);
  return { row, text: masked(rows[row].text) };
}

describe.each(FROZEN)('document %#', ({ link, views }) => {
  it.each(views)('opens $options on what it showed', ({ options, ...shown }) => {
    const view = opened(link, options);
    const stage = new URLSearchParams(options).get('stage');
    // What ended Translate is now the stage after it.
    expect(stage === 'translate' ? [stage, 'combine'] : [stage]).toContain(view.stage);
    if (!view.selection) expect(rewriteOf(view)).toMatchObject(shown);
    else {
      expect(pickOf(view).text).toBe(shown.text);
      const isSplit = view.stage === 'translate' && view.optimizes;
      expect(pickOf(isSplit ? { ...view, stage: 'combine' } : view)).toEqual(shown);
    }
    expect(decodePermalink(encodePermalink(view))).toEqual(JSON.parse(JSON.stringify(view)));
  });
});

const { source } = decodePermalink(FROZEN[0].link);

it('migrates the step of a draft, which stays in the old form until then', () => {
  const view = { source, ...decodeStoredOptions('cpu=gfx900&stage=translate&step=20', source) };
  expect(decodePermalink(encodePermalink(view))).toEqual(view);
  expect(migrated(view)).toMatchObject({ stage: 'combine', optimizes: 'early' });
});

it('gives llc’s flags only as far as llc runs the same passes', () => {
  const compilation = compilationOf({ source, optimizes: 'early' });
  const flags = ['legalize', 'select'].map((to) => {
    const [prepared, last] = ['prepare', to].map((key) =>
      compilation.timeline.snapshots.find((each) => each.key === key),
    );
    return compilation.timeline.passFlags(prepared, last)?.at(-1);
  });
  expect(flags).toEqual(['-stop-after=legalizer', undefined]);
});
