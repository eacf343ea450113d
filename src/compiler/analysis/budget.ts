// How many registers llc lets a function use, and why no more.
import type { IrFunction } from '../mir/function-info.ts';
import type { MachineFunction } from '../mir/function.ts';
import { roundUp } from '../mir/rounding.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { launchOf, numbersIn } from './launch.ts';
import type { Launch } from './launch.ts';
import type { RegisterFile } from './pressure.ts';
import { addressableSgprs, FIXED_SGPRS, reservedSgprs } from './wave-capacity.ts';

export interface Allowance {
  readonly registers: number;
  /** What sets it, as the subject of a sentence. */
  readonly cause: string;
}

export type Budget = Readonly<Record<RegisterFile, Allowance>>;

const VECTOR_FILE_SIZE = 256;

export function budgetOf(ir: IrFunction, target: Subtarget, usesFlatScratch = false): Budget {
  const launch = launchOf(ir, target);
  const reserved = reservedSgprs(target, true, usesFlatScratch);
  return {
    sgpr: scalarAllowance(ir, launch, reserved, target),
    ...splitVectors(ir, vectorAllowance(ir, launch, target), target),
  };
}

/** What our allocator keeps to: llc's budget, or a lower one that the user has chosen. */
export function allocationBudgetOf({ ir, info }: MachineFunction, target: Subtarget): Budget {
  const budget = budgetOf(ir, target, 'flatScratchInit' in info.arguments);
  const { vgprBudget = 0 } = target.switches;
  const chosen = { registers: vgprBudget >= 1 ? Math.floor(vgprBudget) : Infinity, cause: 'the chosen budget' };
  return { ...budget, vgpr: tightest(budget.vgpr, chosen) };
}

const quoted = ({ attributes }: IrFunction, name: string): string => `"${name}"="${attributes.get(name)}"`;

/** The earlier of two equal allowances is the one to name. */
const tightest = (...allowances: Allowance[]): Allowance =>
  allowances.reduce((a, b) => (b.registers < a.registers ? b : a));

/** What is left for each wave when as many run as must. */
function shareOf(ir: IrFunction, launch: Launch, file: 'sgpr' | 'vgpr', target: Subtarget): Allowance {
  const { files, groupSizes, statesGroupSizes, wavesInGroup, requestedWaves } = launch;
  const group = `${statesGroupSizes ? 'a' : 'the default'} work-group size of up to ${groupSizes[1]}`;
  return tightest(
    { registers: files[file].mostFor(1), cause: target.name },
    { registers: files[file].mostFor(wavesInGroup), cause: group },
    { registers: files[file].mostFor(requestedWaves?.[0] ?? 1), cause: quoted(ir, 'amdgpu-waves-per-eu') },
  );
}

function scalarAllowance(ir: IrFunction, launch: Launch, reserved: number, target: Subtarget): Allowance {
  const share = shareOf(ir, launch, 'sgpr', target);
  if (target.has('sgpr-init-bug')) return tightest({ registers: FIXED_SGPRS - reserved, cause: target.name }, share);
  const [requested = 0] = numbersIn(ir, 'amdgpu-num-sgpr');
  const isObeyed = requested > reserved && requested >= launch.files.sgpr.leastFor(launch.mostWaves);
  const { registers, cause } = tightest(share, {
    registers: isObeyed ? requested : Infinity,
    cause: quoted(ir, 'amdgpu-num-sgpr'),
  });
  return tightest(
    { registers: addressableSgprs(target), cause: target.name },
    { registers: registers - reserved, cause },
  );
}

/** For VGPRs and AGPRs together, where they share a file. */
function vectorAllowance(ir: IrFunction, launch: Launch, target: Subtarget): Allowance {
  const share = shareOf(ir, launch, 'vgpr', target);
  const [requested = share.registers] = numbersIn(ir, 'amdgpu-num-vgpr');
  const registers = Math.max(
    target.has('gfx90a-insts') && requested !== share.registers ? 2 * requested : requested,
    launch.files.vgpr.leastFor(launch.mostWaves),
  );
  return tightest(share, { registers, cause: quoted(ir, 'amdgpu-num-vgpr') });
}

function splitVectors(ir: IrFunction, both: Allowance, target: Subtarget): Pick<Budget, 'vgpr' | 'agpr'> {
  if (!target.has('mai-insts')) return { vgpr: both, agpr: { registers: 0, cause: target.name } };
  if (!target.has('gfx90a-insts')) return { vgpr: both, agpr: both };
  const [least, most = Infinity] = numbersIn(ir, 'amdgpu-agpr-alloc');
  const whole = { registers: VECTOR_FILE_SIZE, cause: target.name };
  if (least === undefined) {
    const half = tightest(whole, {
      registers: Math.floor(both.registers / 2),
      cause: `${both.cause}, split evenly between VGPRs and AGPRs,`,
    });
    return { vgpr: { ...half, registers: both.registers - half.registers }, agpr: half };
  }
  const setAside = Math.min(roundUp(least, 4), VECTOR_FILE_SIZE, both.registers);
  const cause = `${both.cause}, with ${quoted(ir, 'amdgpu-agpr-alloc')},`;
  const vgpr = tightest(whole, { registers: both.registers - setAside, cause: setAside > 0 ? cause : both.cause });
  const agprs = Math.min(both.registers - vgpr.registers, Math.max(setAside, most));
  return { vgpr, agpr: tightest(whole, { registers: agprs, cause }) };
}
