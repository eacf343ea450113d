// Gives a function what the text says of its LDS, scratch memory, work-group and registers.
import { DEFAULT_IR_FUNCTION, DEFAULT_MACHINE_INFO } from '../../mir/function-info.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Declarations } from './declarations.ts';
import { EVERY_REGISTER, run } from './register-sets.ts';
import type { RegisterSet } from './register-sets.ts';

const LDS_KEYS = [
  '.amdhsa_group_segment_fixed_size',
  '.group_segment_fixed_size',
  'workgroup_group_segment_byte_size',
  'LDSByteSize',
];
const SCRATCH_KEYS = [
  '.amdhsa_private_segment_fixed_size',
  '.private_segment_fixed_size',
  'workitem_private_segment_byte_size',
  'ScratchSize',
];

const MOST_USER_SGPRS = 32;
/** The hardware adds the work-group's three numbers, its size, and an offset in scratch memory. */
const MOST_SYSTEM_SGPRS = 5;

const isKernel = (name: string, declarations: Declarations): boolean => declarations.text(name, 'kernel') !== undefined;

export function arrivingIn(name: string, declarations: Declarations): RegisterSet {
  if (!isKernel(name, declarations)) return EVERY_REGISTER;
  const sgprs = Math.min(declarations.number(name, '.amdhsa_user_sgpr_count') ?? Infinity, MOST_USER_SGPRS);
  const lastDimension = Math.min(declarations.number(name, '.amdhsa_system_vgpr_workitem_id') ?? 2, 2);
  return run('sgpr', 0, sgprs + MOST_SYSTEM_SGPRS) | run('vgpr', 0, lastDimension + 1);
}

export function statesLds(name: string, declarations: Declarations): boolean {
  return declarations.number(name, ...LDS_KEYS) !== undefined;
}

export function mayHaveSpills(name: string, declarations: Declarations): boolean {
  return scratchBytesOf(name, declarations) !== 0 && declarations.number(name, '.vgpr_spill_count') !== 0;
}

function scratchBytesOf(name: string, declarations: Declarations): number | undefined {
  return declarations.resource(name, 'private_seg_size') ?? declarations.number(name, ...SCRATCH_KEYS);
}

export function applyResources(fn: MachineFunction, declarations: Declarations): void {
  const { name } = fn;
  const number = (...keys: string[]): number | undefined => declarations.number(name, ...keys);
  const resource = (key: string, ...keys: string[]): number | undefined =>
    declarations.resource(name, key) ?? number(...keys);
  const required = declarations.text(name, '.reqd_workgroup_size')?.match(/\d+/g);
  const [fixedSize, largest] = [
    required?.reduce((size, side) => size * Number(side), 1),
    number('.max_flat_workgroup_size'),
  ];
  const sizes = fixedSize ? `${fixedSize},${fixedSize}` : largest && `1,${largest}`;
  // Only the comment counts the registers of a shader's unused arguments.
  const counted = [resource('num_vgpr'), number('NumVgprs')].filter((count) => count !== undefined);
  const vgpr = counted.length > 0 ? Math.max(...counted) : undefined;
  fn.ir = {
    ...DEFAULT_IR_FUNCTION,
    callingConvention: isKernel(name, declarations) ? 'amdgpu_kernel' : 'ccc',
    attributes: new Map(sizes ? [['amdgpu-flat-work-group-size', sizes]] : []),
  };
  fn.info = {
    ...DEFAULT_MACHINE_INFO,
    isEntryFunction: isKernel(name, declarations),
    ldsSize: number(...LDS_KEYS) ?? 0,
  };
  fn.frame = { ...fn.frame, stackSize: scratchBytesOf(name, declarations) ?? 0 };
  fn.stated = {
    used:
      vgpr === undefined
        ? undefined
        : { sgpr: resource('numbered_sgpr') ?? 0, vgpr, agpr: resource('num_agpr', 'NumAgprs') ?? 0 },
    usesVcc: Boolean(resource('uses_vcc', '.amdhsa_reserve_vcc')),
    usesFlatScratch: Boolean(resource('uses_flat_scratch')),
    claimed: {
      sgpr: number('.amdhsa_next_free_sgpr') ?? 0,
      vgpr: number('.amdhsa_next_free_vgpr', 'NumVGPRsForWavesPerEU', 'workitem_vgpr_count') ?? 0,
    },
  };
}
