import { expect, it } from 'vitest';
import { onDemand, withCodeLoaded } from './on-demand.ts';

it('makes a call again once its code has loaded, and loads that code once', async () => {
  let loads = 0;
  const code = onDemand(async () => (loads++, { default: () => 21 }));
  expect(loads).toBe(0);
  expect(await withCodeLoaded(() => 2 * code())).toBe(42);
  expect([code(), loads]).toEqual([21, 1]);
});

it('reports a failed download, and tries afresh at the next call', async () => {
  const outcomes = [() => Promise.reject(new Error('offline')), async () => ({ default: () => 1 })];
  const code = onDemand(() => outcomes.shift()());
  await expect(withCodeLoaded(code)).rejects.toThrow('offline');
  expect(await withCodeLoaded(code)).toBe(1);
});
