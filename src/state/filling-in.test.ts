// The picture comes first, and the later stages after it.
import { expect, it, vi } from 'vitest';
import { api } from '../worker/api.ts';
import { buildScene } from '../worker/build-scene.ts';

const textOf = (opcode) => `name: f
body: |
  bb.0:
    %0:_(s64) = COPY $vgpr0_vgpr1
    %1:_(s64) = ${opcode} %0, %0
    S_ENDPGM 0, implicit %1
`;
/** llc has no way to select this on gfx900. */
const STOPPER =
  '    %2:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.sudot4), 0, %3, 0, %3, %3, 0\n    S_ENDPGM 0, implicit %2';

it('an edit shows its picture first, keeps the list of stages still, and ends as a whole compilation does', async () => {
  vi.resetModules();
  const engine = { ask: async (question) => question(api), abandon: () => undefined };
  vi.doMock('../worker/engine.ts', () => ({ engine, Superseded: class {}, Crashed: class {} }));
  const { startCompiling } = await import('./compiling.ts');
  const { editSource, listedStages, openDocument, useStore } = await import('./store.ts');
  vi.doUnmock('../worker/engine.ts');
  vi.resetModules();

  const seen = [];
  useStore.subscribe(({ shown, formerStages }, previous) => {
    if (shown && shown !== previous.shown)
      seen.push({ ...shown, listed: listedStages(shown, formerStages).map(({ id }) => id) });
  });
  const settle = async (change) => {
    seen.length = 0;
    change();
    await vi.waitUntil(() => !useStore.getState().isCompiling, { timeout: 20_000 });
    const whole = buildScene({ source: useStore.getState().source });
    expect([seen.at(-1).result, seen.at(-1).picture.stage, seen.at(-1).pending]).toEqual([
      whole.result,
      whole.picture.stage,
      [],
    ]);
    return seen.map(({ picture }) => picture.stage.id);
  };
  openDocument({ kind: 'link', id: '', title: '' }, textOf('G_ADD'));
  expect(await settle(() => startCompiling(undefined))).toEqual(['legalize']);

  await settle(() => editSource(textOf('G_SUB')));
  expect(seen[0].result.stages.map(({ id }) => id)).toEqual(['input', 'legalize']);
  for (const { listed, picture } of seen) expect([listed, picture]).toEqual([seen.at(-1).listed, seen[0].picture]);

  // A later stage stops, so the page moves to it, and stays there during the next edit.
  const stopping = (opcode) => textOf(opcode).replace('    S_ENDPGM 0', `    %3:_(s32) = COPY $vgpr2\n${STOPPER}`);
  const visited = await settle(() => editSource(stopping('G_ADD')));
  expect([visited[0], visited.at(-1)]).toEqual(['legalize', 'select']);
  expect(new Set(await settle(() => editSource(stopping('G_SUB'))))).toEqual(new Set(['select']));
});
