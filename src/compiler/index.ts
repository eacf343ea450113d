// The public API. It uses neither the DOM nor Node.
export { check } from './command/check.ts';
export type { CheckedFile } from './command/check.ts';
export { llc } from './command/llc.ts';
export type { LlcHooks, LlcResult } from './command/llc.ts';
export { compile } from './views/compile.ts';
export { report } from './views/report.ts';
export type { FunctionReport, PeakShare, Report, ReportRequest, ReportStep } from './views/report.ts';
export { GPUS } from './target/gpus.ts';
export type { Gpu } from './target/gpus.ts';
export type * from './views/pass-figures.ts';
export type * from './views/run-types.ts';
export type * from './views/types.ts';
