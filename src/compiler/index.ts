// The public API. It uses neither the DOM nor Node.
export { llc } from './command/llc.ts';
export type { LlcHooks, LlcResult } from './command/llc.ts';
export type * from './views/types.ts';
