import { expect, it } from 'vitest';
import { buildScene } from './build-scene.ts';
import { packScene, unpackScene } from './packed-scene.ts';

const mir = (lines) => `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
const source = mir([
  '%wide:_(<32 x s32>) = G_IMPLICIT_DEF',
  '%0:_(s64) = COPY $sgpr0_sgpr1',
  '$vgpr0_vgpr1 = COPY %0',
  'S_ENDPGM 0, implicit $vgpr0_vgpr1, implicit %wide',
]);

/** Reads every field that `model` has, be it a getter. */
function readLike(model, value) {
  if (typeof model !== 'object' || model === null || model instanceof Map) return value;
  if (Array.isArray(model)) return value.map((item, index) => readLike(model[index], item));
  return Object.fromEntries(Object.keys(model).map((key) => [key, readLike(model[key], value[key])]));
}

it.each([{ stage: 'input' }, { stage: 'select' }, { stage: 'expand' }, { stage: 'select', compare: 'tahiti' }])(
  'the scene of %o arrives whole',
  (options) => {
    const scene = buildScene({ source, ...options });
    expect(scene.picture.stage.id).toBe(options.stage);
    expect(scene.picture.copies.length > 0).toBe(options.stage === 'expand');
    expect(readLike(scene, unpackScene(structuredClone(packScene(scene))))).toEqual(scene);
  },
);

it('a function too long to run comes with its verdicts', () => {
  const long = mir(Array(5001).fill('$vgpr0 = COPY $sgpr0'));
  expect(buildScene({ source: long }).verdicts.expand).toMatchObject({ kind: 'not modelled' });
  expect(buildScene({ source }).verdicts).toBeUndefined();
});
