// What a kernel comes to, with our passes and with llc.
import { mirOf } from '../../src/compiler/driver/code.ts';
import { report } from '../../src/compiler/index.ts';
import type { Instruction } from '../../src/compiler/mir/instruction.ts';
import { infoOf } from '../../src/compiler/target/opcodes.ts';
import { lastReached } from '../../src/compiler/timeline/timeline.ts';
import type { Timeline } from '../../src/compiler/timeline/timeline.ts';
import { runInstalledLlc } from '../fixtures/installed-llc.ts';

export interface Outcome {
  readonly vgprs: number;
  readonly waves: number;
  readonly scratchBytes: number;
  /** In the kernel and in what it calls, without waits and no-ops. */
  readonly instructions: number;
}

/** A fence becomes waits. */
const WAIT_OR_NO_OP = /^(s_wait|s_nop|v_nop|s_delay_alu|s_code_end|atomic_fence)/i;

/** Undefined where llc's own GlobalISel fails. */
export function outcomeOfLlc(ir: string): Outcome | undefined {
  const { status, stdout } = runInstalledLlc(['-O2', '-global-isel'], ir, 'ir');
  if (status !== 0) return undefined;
  const summary = stdout.slice(stdout.indexOf('; Kernel info:'));
  const stated = (key: string): number => Number(new RegExp(`^; ${key}: (.*)`, 'm').exec(summary)![1]);
  const mnemonics = stdout.match(/(?<=^\t)[a-z]\w+/gm) ?? [];
  return {
    vgprs: stated('NumVgprs'),
    waves: stated('Occupancy'),
    scratchBytes: stated('ScratchSize'),
    instructions: mnemonics.filter((mnemonic) => !WAIT_OR_NO_OP.test(mnemonic)).length,
  };
}

const isCounted = (instruction: Instruction): boolean =>
  !infoOf(instruction).isMetaInstruction && instruction.opcode !== 'BUNDLE' && !WAIT_OR_NO_OP.test(instruction.opcode);

/** A string says why the kernel has none. */
export function outcomeOfOurs(ir: string, timelines: readonly Timeline[]): Outcome | string {
  const { functions } = report({ source: ir });
  const problem = functions.find((each) => each.problem)?.problem;
  if (problem) return problem;
  const { vgprs, waves, scratchBytes } = functions.find(({ isKernel }) => isKernel)!;
  const instructions = timelines.flatMap((each) => mirOf(lastReached(each).code())!.instructions.filter(isCounted));
  return { vgprs: vgprs!, waves: waves!, scratchBytes: scratchBytes ?? 0, instructions: instructions.length };
}
