import { expose } from 'comlink';
import { type Api, api } from './api.ts';
import { type Parcel, receiver } from './long-texts.ts';
import { withCodeLoaded } from './on-demand.ts';

const receive = receiver();

/** `onProgress` comes apart from the other arguments, since only a whole argument can be a proxy. */
function call(name: keyof Api, parcel: Parcel, onProgress?: (share: number) => void): Promise<unknown> {
  const run = api[name] as (...args: unknown[]) => unknown;
  return receive(parcel, (args) => withCodeLoaded(() => run(...args, ...(onProgress ? [onProgress] : []))));
}

export type Call = typeof call;

expose(call);
