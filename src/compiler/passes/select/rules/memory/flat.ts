// Addresses of 64 bits for the GLOBAL and FLAT instructions.
import { producer, throughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import { targetHas } from '../../../../rewrite/guards.ts';
import { isInlineConstant } from '../../../../target/inline-constants.ts';
import { flatOffsetField, holdsFlatOffset, holdsOffset, REGISTER_OFFSET } from '../../../../target/memory-offsets.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectRule } from '../../context.ts';
import { describeField, displaced, isScalar, narrowOffset, offsetClause } from './addresses.ts';
import { addressingMode, GLOBAL_SPACES } from './vector-access.ts';

interface ScalarBased {
  readonly saddr: Register;
  /** A constant here is first moved into a VGPR. */
  readonly vaddr: Register | bigint;
  readonly offset: bigint;
}

/** Whether adding a constant on the vector unit is cheaper than a scalar add and a zeroed VGPR. */
function suitsVectorAdd(offset: bigint, target: Subtarget): boolean {
  const literals = [offset, offset >> 32n].filter((half) => !isInlineConstant(BigInt.asIntN(32, half), 32, target));
  return target.constantBusLimit('V_ADD_U32_e64') > literals.length;
}

function scalarBased(pointer: Register, target: Subtarget): ScalarBased | undefined {
  const { base, offset: wanted } = displaced(pointer);
  const isFolded = wanted !== 0n && holdsFlatOffset(target, 'global', wanted);
  if (wanted && !isFolded && isScalar(throughCopies(base))) {
    const offset = wanted & flatOffsetField(target, 'global').max;
    if (holdsOffset(REGISTER_OFFSET, wanted - offset)) return { saddr: base, vaddr: wanted - offset, offset };
    if (suitsVectorAdd(wanted, target)) return undefined;
  }
  const [address, offset] = isFolded ? [throughCopies(base), wanted] : [throughCopies(pointer), 0n];
  const sum = producer(address, 'G_PTR_ADD');
  const saddr = sum && throughCopies(sum.register(1));
  const vaddr = saddr && isScalar(saddr) ? narrowOffset(sum.register(2)) : undefined;
  if (vaddr) return { saddr: saddr!, vaddr, offset };
  const isPlaceholder = ['G_IMPLICIT_DEF', 'G_CONSTANT'].includes(address.definition?.opcode ?? '');
  return isScalar(address) && !isPlaceholder ? { saddr: address, vaddr: 0n, offset } : undefined;
}

const hasGlobalInstructions = targetHas('global memory instructions', (target) => target.has('flat-global-insts'));

const globalWithScalarBase = addressingMode({
  id: 'global.scalar-base',
  killed: 'stays on data',
  family: 'GLOBAL',
  suffix: '_SADDR',
  spaces: GLOBAL_SPACES,
  shape: 'a vector access to global memory at a uniform base, plus at most a 32-bit offset for each lane',
  guards: [hasGlobalInstructions],
  match: scalarBased,
  operands: ({ saddr, vaddr, offset }, build) => ({
    saddr,
    vaddr: typeof vaddr === 'bigint' ? build.temporary('V_MOV_B32_e32', [vaddr], { flags: 0 }) : vaddr,
    offset,
  }),
  why({ saddr, vaddr, offset }, target) {
    const field = flatOffsetField(target, 'global');
    const start = `The base ${saddr} is uniform, so it stays in SGPRs`;
    if (typeof vaddr !== 'bigint')
      return `${start}, with ${vaddr} as each lane's 32-bit offset${offsetClause(offset, offset, field, target)}.`;
    if (!vaddr)
      return `${start}, with a zeroed VGPR as the lanes' offset${offsetClause(offset, offset, field, target)}.`;
    return `${start}; ${describeField(field, target)}, so offset ${vaddr + offset} is split into ${vaddr} in a VGPR and ${offset} in the instruction.`;
  },
});

/** Each lane has its whole address in a pair of VGPRs. */
function perLane(segment: 'flat' | 'global', pointer: Register, target: Subtarget) {
  const { base, offset, sum } = displaced(pointer);
  // The hardware tells the kind of a flat address from the base alone, so the sum must stay in the same object.
  const isFolded =
    offset !== 0n && holdsFlatOffset(target, segment, offset) && (segment === 'global' || sum!.has('inbounds'));
  return isFolded ? { vaddr: base, offset, wanted: offset } : { vaddr: pointer, offset: 0n, wanted: offset };
}

const globalPerLane = addressingMode({
  id: 'global.vector-address',
  killed: 'stays on data',
  family: 'GLOBAL',
  suffix: '',
  spaces: GLOBAL_SPACES,
  shape: 'a vector access to global memory',
  guards: [hasGlobalInstructions],
  match: (pointer, target) => perLane('global', pointer, target),
  operands: ({ vaddr, offset }) => ({ vaddr, offset }),
  why: ({ vaddr, offset, wanted }, target) =>
    `Each lane has its own 64-bit address in ${vaddr}${offsetClause(wanted, offset, flatOffsetField(target, 'global'), target)}.`,
});

export const globalRules: readonly SelectRule[] = [globalWithScalarBase, globalPerLane];

export const flatRule = addressingMode({
  id: 'flat',
  killed: 'stays on data',
  family: 'FLAT',
  suffix: '',
  spaces: [AddressSpace.flat, ...GLOBAL_SPACES],
  shape: 'a vector access to flat or global memory',
  guards: [targetHas('flat addressing', (target) => target.has('flat-address-space'))],
  match: (pointer, target) => perLane('flat', pointer, target),
  operands: ({ vaddr, offset }) => ({ vaddr, offset }),
  why: ({ vaddr, offset, wanted }, target) =>
    `A flat instruction finds out at run time which memory ${vaddr} points into${offsetClause(wanted, offset, flatOffsetField(target, 'flat'), target)}.`,
});
