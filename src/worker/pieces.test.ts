import { expect, it } from 'vitest';
import { buildScene } from './build-scene.ts';
import { assemble, outlineOf, pieceOf } from './pieces.ts';

const moves = Array.from({ length: 2100 }, (_, index) => `    $vgpr${index % 7} = COPY $sgpr0\n`).join('');
const source = `---\nname: long\nbody: |\n  bb.0:\n${moves}...\n`;

it.each(['input', 'expand'])('a long scene of the %s stage arrives whole', async (stage) => {
  const scene = buildScene({ source, stage });
  const outline = structuredClone(outlineOf(scene));
  expect(outline.scene.picture.panes.after.listing.rows).toHaveLength(1000);
  const arrived = await assemble(outline, async (list, start) => structuredClone(pieceOf(scene, list, start)));
  expect(JSON.stringify(arrived)).toBe(JSON.stringify(scene));
});
