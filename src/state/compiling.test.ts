// The page's state beside a worker that answers only when the test lets it.
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { api } from '../worker/api.ts';
import { engine } from '../worker/engine.ts';
import { recompile, startCompiling } from './compiling.ts';
import { editSource, openDocument, select, useStore } from './store.ts';
import { startChecking, useVerdicts } from './verdicts.ts';

const waiting = vi.hoisted(() => []);

vi.mock('../worker/engine.ts', () => {
  const ask = (question) =>
    new Promise((resolve, reject) => waiting.push((fails) => (fails ? reject(new Error()) : resolve(question(api)))));
  const engine = { ask, abandon: vi.fn() };
  return { engine, runner: engine, Superseded: class extends Error {}, Crashed: class extends Error {} };
});

const textOf = (name) =>
  `---\nname: ${name}\nbody: |\n  bb.0:\n    %${name}:_(s32) = COPY $vgpr0\n    S_ENDPGM 0\n...\n`;

it('nothing that was said of one document is kept for another, however slow the worker', async () => {
  vi.useFakeTimers();
  let [opened, answers] = [0, 0];
  const name = () => `document${opened}_`;
  const open = (kind, isReadable = true) => {
    opened++;
    openDocument({ kind, id: name(), title: '' }, isReadable ? textOf(name()) : `${textOf(name())}?`);
  };
  const events = [
    ...['example', 'lesson', 'draft', 'link'].map((kind) => () => open(kind)),
    () => open('link', false),
    () => editSource(`${useStore.getState().source}\n`),
    () => select({ kind: 'line', line: 5 }),
    () => waiting.shift()?.(true),
    ...Array(6).fill(() => waiting.shift()?.(false)),
    () => vi.advanceTimersByTime(500),
  ];
  open('example');
  startCompiling(undefined);
  startChecking();

  for (const event of fc.sample(fc.constantFrom(...events), { seed: 1, numRuns: 400 })) {
    const earlier = opened;
    event();
    if (opened > earlier) expect(useStore.getState().failure).toBeUndefined();
    await vi.advanceTimersByTimeAsync(0);
    const { latest, shown, details } = useStore.getState();
    const named = JSON.stringify([latest, shown, details, useVerdicts.getState()]).match(/document\d+_/g) ?? [];
    expect(named.filter((each) => each !== name())).toEqual([]);
    if (shown) answers++;
  }
  expect(answers).toBeGreaterThan(50);
  vi.useRealTimers();
});

it('a slow worker is replaced only for the sake of newer input', async () => {
  vi.useFakeTimers();
  const answerAll = async () => {
    do await vi.advanceTimersByTimeAsync(500);
    while (waiting.splice(0).map((answer) => answer(false)).length > 0);
  };
  startCompiling(undefined);
  await answerAll();
  openDocument({ kind: 'example', id: 'slow', title: '' }, textOf('slow'));
  engine.abandon.mockClear();
  recompile();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(engine.abandon).not.toHaveBeenCalled();

  editSource(textOf('newer'));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(engine.abandon).toHaveBeenCalled();
  vi.useRealTimers();
});
