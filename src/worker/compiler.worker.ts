import { expose } from 'comlink';
import { api } from './api.ts';
import { withCodeLoaded } from './on-demand.ts';

const patiently =
  (call: (...args: never[]) => unknown) =>
  (...args: never[]): Promise<unknown> =>
    withCodeLoaded(() => call(...args));

expose(Object.fromEntries(Object.entries(api).map(([name, call]) => [name, patiently(call)])));
