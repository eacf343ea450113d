// The runner: the one place where passes are called.
import { MachineFunction } from '../mir/function.ts';
import { MalformedOperand } from '../mir/instruction.ts';
import { NotModelled, PassFailure, Rejection } from '../rewrite/failures.ts';
import type { IrPass, PassInput } from '../rewrite/pass.ts';
import { ReplayStop, Tracer } from '../rewrite/trace.ts';
import type { Rewrite, TracedFunction, TraceOptions } from '../rewrite/trace.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { mirOf } from './code.ts';
import type { Code, IrCode } from './code.ts';
import irCode from './ir.on-demand.ts';
import type { StagePass } from './stages.ts';

export interface Run {
  readonly output: Code;
  /** Empty unless the options ask for records. */
  readonly rewrites: readonly Rewrite[];
  /** What stopped the passes, if anything did. */
  readonly failure?: PassFailure;
}

export type RunOptions = TraceOptions & Pick<PassInput, 'calleeVectors'>;

/** Runs passes of one stage under one trace, up to the first that fails. MIR is changed in place. */
export function runPasses(code: Code, passes: readonly StagePass[], target: Subtarget, options?: RunOptions): Run {
  const output = outputFor(code, passes);
  const fn: TracedFunction = output.language === 'ir' ? output.definition! : output.fn;
  const tracer = new Tracer(fn, options);
  const run: Run = { output, rewrites: tracer.rewrites };
  try {
    let failure: PassFailure | undefined;
    for (const pass of passes)
      failure ??= runPass(pass, code, output, { target, tracer, calleeVectors: options?.calleeVectors });
    return { ...run, failure };
  } catch (error) {
    if (error instanceof ReplayStop) return run;
    throw error;
  } finally {
    fn.readLog = undefined;
  }
}

/** What the passes are to change or to fill. */
function outputFor(code: Code, passes: readonly StagePass[]): Code {
  if (code.language !== 'ir') return code;
  if (passes.every(({ stage }) => stage.language === 'ir')) return irCode().copyOfIr(code.definition!);
  return { language: 'mir', fn: new MachineFunction(code.definition!.name), review: code.review };
}

function runPass(entry: StagePass, code: Code, output: Code, setting: Omit<PassInput, 'fn'>): PassFailure | undefined {
  const pass = entry.code();
  const fn = mirOf(output);
  let failure: PassFailure | undefined;
  try {
    if (!fn) output.review = (pass as IrPass).transform({ ...setting, definition: (output as IrCode).definition! });
    else if ('run' in pass) {
      if (fn.blocks.length > 0 && (entry.takesRejected || !fn.properties.failedISel)) pass.run({ ...setting, fn });
    } else if (code.language === 'ir' && 'translate' in pass) pass.translate(code.definition!, { ...setting, fn });
    else throw new NotModelled('a pass for LLVM IR on code that is MIR already');
  } catch (error) {
    if (error instanceof ReplayStop) throw error;
    failure = asFailure(error, entry.name);
  }
  if (!fn) return failure;
  if (entry.sets) fn.properties[entry.sets] = true;
  if (output.review) failure = output.review(fn, { failure, sets: entry.sets });
  if (failure instanceof Rejection) fn.properties.failedISel = true;
  return failure;
}

/** A pass that trips over its input has no answer for it, and must not take the other functions down too. */
function asFailure(error: unknown, passName: string): PassFailure {
  if (error instanceof PassFailure) return error;
  if (error instanceof MalformedOperand) return new NotModelled(error.message, error.instruction);
  return Object.assign(new NotModelled(`this form of input to ${passName}`), { cause: error });
}
