// Holds the liveness of llc's assembly against that of its final MIR, before each instruction, for SGPRs, VGPRs and AGPRs.
// Usage: npx tsx scripts/check-assembly.ts [--flags "-mcpu=gfx942 -global-isel"] [--bare] [--show N] FILE.ll...
// --bare takes llc's comments out of the assembly first, as a disassembly lacks them.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { Liveness } from '../src/compiler/analysis/liveness.ts';
import { fileOf } from '../src/compiler/analysis/pressure.ts';
import { mirOf } from '../src/compiler/driver/code.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import type { MachineFunction } from '../src/compiler/mir/function.ts';
import type { Instruction } from '../src/compiler/mir/instruction.ts';
import type { PhysicalRegister } from '../src/compiler/mir/registers.ts';
import type { Assembly } from '../src/compiler/syntax/assembly/build.ts';
import { readAssembly } from '../src/compiler/syntax/assembly/read.ts';
import { infoOf } from '../src/compiler/target/opcodes.ts';
import { shortName } from '../src/compiler/target/physical-registers.ts';
import type { Subtarget } from '../src/compiler/target/subtarget.ts';

const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    flags: { type: 'string', default: '' },
    bare: { type: 'boolean', default: false },
    show: { type: 'string', default: '0' },
  },
});

function llc(file: string, ...flags: string[]): string {
  const args = [...options.flags.split(' ').filter(Boolean), ...flags, file, '-o', '-'];
  const { stdout, status } = spawnSync('llc-22', args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  return status === 0 ? stdout : '';
}

/** MIR leaves it out of a return. */
const RETURN_ADDRESS = /^s3[01]$/;

function liveBefore(fn: MachineFunction, target: Subtarget): Map<Instruction, Set<string>> {
  const liveness = new Liveness(fn, target);
  const sets = new Map<Instruction, Set<string>>();
  for (const block of fn.blocks) {
    liveness.walkBack(block, (instruction, after) => {
      const live = new Map(after);
      liveness.stepBack(instruction, live);
      const counted = [...live.keys()].filter(fileOf) as PhysicalRegister[];
      sets.set(instruction, new Set(counted.map(shortName).filter((name) => !RETURN_ADDRESS.test(name))));
    });
  }
  return sets;
}

/** These become a comment, or nothing. */
function isPrinted(instruction: Instruction): boolean {
  const silent = /^(?:BUNDLE|SI_RETURN_TO_EPILOG|SI_MASKED_UNREACHABLE|WAVE_BARRIER|SCHED_\w+|IGLP_OPT)$/;
  return !infoOf(instruction).isMetaInstruction && !silent.test(instruction.opcode);
}

const totals = { functions: 0, skipped: 0, equal: 0, instructions: 0, missing: 0, extra: 0, peaks: 0 };
let shown = 0;

function compare(file: string, final: MachineFunction, { fn, texts }: Assembly, target: Subtarget): void {
  const [theirs, ours] = [final.instructions.filter(isPrinted), fn.instructions];
  if (theirs.length !== ours.length) return void totals.skipped++;
  const [expected, found] = [liveBefore(final, target), liveBefore(fn, target)];
  const peaks = [0, 0];
  let isEqual = true;
  ours.forEach((instruction, place) => {
    const sets = [expected.get(theirs[place])!, found.get(instruction)!];
    const [missing, extra] = sets.map((set, side) => [...set].filter((name) => !sets[1 - side].has(name)));
    sets.forEach(
      (set, side) => (peaks[side] = Math.max(peaks[side], [...set].filter((name) => name[0] === 'v').length)),
    );
    totals.instructions++;
    if (missing.length > 0) totals.missing++;
    else if (extra.length > 0) totals.extra++;
    if (missing.length + extra.length === 0 || !isEqual) return;
    isEqual = false;
    if (shown++ < Number(options.show))
      console.log(`${file} ${fn.name}:${instruction.span!.line} ${texts[instruction.id]}: -${missing} +${extra}`);
  });
  totals.functions++;
  totals.equal += Number(isEqual);
  totals.peaks += Number(peaks[0] === peaks[1]);
}

for (const file of files) {
  const text = llc(file);
  const { functions } = readAssembly(options.bare ? text.replace(/;.*/g, '') : text);
  const finals = readSource(llc(file, '-stop-after=stack-frame-layout'), {
    unknown: [],
    cpu: functions[0]?.target.name,
  });
  for (const { name, assembly, target } of functions) {
    const final = mirOf(finals.functions.find((each) => each.name === name)?.code);
    if (final && assembly) compare(file, final, assembly(), target);
    else totals.skipped++;
  }
}
const { functions, skipped, equal, peaks, instructions, missing, extra } = totals;
console.log(
  `${functions} functions (${skipped} skipped): ${equal} equal throughout, ${peaks} with the same peak of VGPRs`,
);
console.log(
  `${instructions} instructions: ${missing} lack a register that is live in MIR, and ${extra} others have one more`,
);
