// Generic opcodes that several passes treat alike.
import type { GenericOpcode } from '../mir/names.ts';

export const LOGIC: readonly GenericOpcode[] = ['G_AND', 'G_OR', 'G_XOR'];
export const SHIFTS: readonly GenericOpcode[] = ['G_SHL', 'G_LSHR', 'G_ASHR'];
export const LOADS: readonly GenericOpcode[] = ['G_LOAD', 'G_ZEXTLOAD', 'G_SEXTLOAD'];
export const MERGES: readonly GenericOpcode[] = ['G_MERGE_VALUES', 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'];

/** Those that every GPU has. */
export const INTEGER_ATOMICS: readonly GenericOpcode[] = [
  'G_ATOMICRMW_XCHG',
  'G_ATOMICRMW_ADD',
  'G_ATOMICRMW_SUB',
  'G_ATOMICRMW_AND',
  'G_ATOMICRMW_OR',
  'G_ATOMICRMW_XOR',
  'G_ATOMICRMW_MAX',
  'G_ATOMICRMW_MIN',
  'G_ATOMICRMW_UMAX',
  'G_ATOMICRMW_UMIN',
  'G_ATOMICRMW_UINC_WRAP',
  'G_ATOMICRMW_UDEC_WRAP',
];
