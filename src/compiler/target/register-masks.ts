// Which registers a call leaves as they were.
import type { Instruction } from '../mir/instruction.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { memoized } from './decode.ts';
import { M0, SCC, tuple } from './physical-registers.ts';
import type { Subtarget } from './subtarget.ts';

/** Single registers. */
export type RegisterSet = ReadonlySet<PhysicalRegister>;

const FILE_SIZES = { sgpr: 106, vgpr: 256, agpr: 256, vcc: 2 } as const;
const CUSTOM = 'CustomRegMask';

/** All that a callee could change. */
export const changeableRegisters = (): PhysicalRegister[] => [
  ...Object.entries(FILE_SIZES).flatMap(([file, length]) =>
    Array.from({ length }, (_, number) => tuple(file as keyof typeof FILE_SIZES, number)),
  ),
  M0,
  SCC,
];

/** From a certain register on, every other run of eight is saved by the callee. */
const isInStripe = (number: number, first: number): boolean => number >= first && (number - first) % 16 < 8;

function testOf(mask: string): ((register: PhysicalRegister) => boolean) | undefined {
  if (mask.startsWith(CUSTOM)) {
    const names = new Set(mask.match(/\$\w+/g));
    return ({ name }) => names.has(name);
  }
  if (mask === 'csr_amdgpu_noregs') return () => false;
  const [matches, isGraphics, savesAgprs] = /^csr_amdgpu(_si_gfx)?(_gfx90ainsts)?$/.exec(mask) ?? [];
  if (!matches) return undefined;
  return ({ file, first }) => {
    if (file === 'vgpr') return isInStripe(first, 40);
    if (file === 'agpr') return Boolean(savesAgprs) && first >= 32;
    if (file !== 'sgpr') return false;
    if (isGraphics) return (first >= 4 && first <= 33) || first >= 64;
    return first >= 30 && (first < 40 || first >= 96 || isInStripe(first, 48));
  };
}

/** Undefined for a mask that is not modelled. */
export const preservedUnder = memoized((mask: string): RegisterSet | undefined => {
  const isPreserved = testOf(mask);
  return isPreserved && new Set(changeableRegisters().filter(isPreserved));
});

const clobberedUnder = memoized((mask: string): readonly PhysicalRegister[] =>
  changeableRegisters().filter((register) => !preservedUnder(mask)?.has(register)),
);

export function conventionalMask(isGraphics: boolean, target: Subtarget): string {
  return `csr_amdgpu${isGraphics ? '_si_gfx' : ''}${target.has('gfx90a-insts') ? '_gfx90ainsts' : ''}`;
}

export const customMask = (preserved: readonly PhysicalRegister[]): string =>
  preserved.length > 0 ? `${CUSTOM}(${preserved.map(({ name }) => name).join()})` : 'csr_amdgpu_noregs';

/** Where an instruction has its register mask, or -1. */
export function maskIndexOf({ operands }: Instruction): number {
  return operands.findIndex((each) => each.kind === 'opaque' && /^(csr_|amdgpu_all|CustomRegMask)/.test(each.text));
}

export function maskOf(instruction: Instruction): string | undefined {
  const index = maskIndexOf(instruction);
  return index < 0 ? undefined : instruction.operand(index, 'opaque').text;
}

/** Undefined if it has no mask, or one that is not modelled. */
export function preservedBy(call: Instruction): RegisterSet | undefined {
  return preservedUnder(maskOf(call) ?? '');
}

const NONE: readonly never[] = [];

/** The single registers that an instruction may destroy without naming them. */
export function clobberedBy(instruction: Instruction): readonly PhysicalRegister[] {
  const mask = maskOf(instruction);
  return mask === undefined ? NONE : clobberedUnder(mask);
}
