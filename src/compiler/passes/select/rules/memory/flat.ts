// Addresses of 64 bits for the GLOBAL and FLAT instructions.
import { producer, throughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import { guard, withFeature } from '../../../../rewrite/guards.ts';
import { isInlineConstant } from '../../../../target/inline-constants.ts';
import { flatOffsetField, holdsFlatOffset, holdsOffset, REGISTER_OFFSET } from '../../../../target/memory-offsets.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import type { SelectRule } from '../../context.ts';
import { vectorAccessTo } from './access.ts';
import type { Access } from './access.ts';
import { describeField, displaced, isScalar, narrowOffset, offsetClause } from './addresses.ts';
import { addressingMode, GLOBAL_MEMORY, GLOBAL_SPACES } from './vector-access.ts';

/** Whether adding a constant on the vector unit is cheaper than a scalar add and a zeroed VGPR. */
function suitsVectorAdd(offset: bigint, target: Subtarget): boolean {
  const literals = [offset, offset >> 32n].filter((half) => !isInlineConstant(BigInt.asIntN(32, half), 32, target));
  return target.constantBusLimit('V_ADD_U32_e64') > literals.length;
}

/** A uniform base with a constant that is too large for the field, which takes what it can. */
function farFromScalarBase(pointer: Register, target: Subtarget) {
  const { base, offset: wanted } = displaced(pointer);
  if (!wanted || holdsFlatOffset(target, 'global', wanted) || !isScalar(throughCopies(base))) return undefined;
  const offset = wanted & flatOffsetField(target, 'global').max;
  return { base, wanted, offset, remainder: wanted - offset };
}

/** What is left of the address once a constant has gone into the field. */
function lessOffset(pointer: Register, target: Subtarget) {
  const { vaddr, offset } = perLane('global', pointer, target);
  return { address: throughCopies(vaddr), offset };
}

function laneIndexed(pointer: Register, target: Subtarget) {
  const { address, offset } = lessOffset(pointer, target);
  const sum = producer(address, 'G_PTR_ADD');
  const saddr = sum && throughCopies(sum.register(1));
  const vaddr = saddr && isScalar(saddr) ? narrowOffset(sum.register(2)) : undefined;
  return vaddr && { saddr, vaddr, offset };
}

/** Each lane has its whole address in a pair of VGPRs. */
function perLane(segment: 'flat' | 'global', pointer: Register, target: Subtarget) {
  const { base, offset, sum } = displaced(pointer);
  // The hardware tells the kind of a flat address from the base alone, so the sum must stay in the same object.
  const isFolded =
    offset !== 0n && holdsFlatOffset(target, segment, offset) && (segment === 'global' || sum!.has('inbounds'));
  return isFolded ? { vaddr: base, offset, wanted: offset } : { vaddr: pointer, offset: 0n, wanted: offset };
}

const HAS_GLOBAL = withFeature('flat-global-insts', 'global memory instructions');

const global = { killed: 'stays on data', family: 'GLOBAL', place: GLOBAL_MEMORY } as const;

const inVgpr = (build: SelectBuilder, value: bigint): Register =>
  build.temporary('V_MOV_B32_e32', [value], { flags: 0 });
const staysScalar = (base: Register | undefined): string => `The base ${base} is uniform, so it stays in SGPRs`;
const globalClause = (wanted: bigint, offset: bigint, target: Subtarget): string =>
  offsetClause(wanted, offset, flatOffsetField(target, 'global'), target);

export const globalRules: readonly SelectRule[] = [
  addressingMode({
    ...global,
    id: 'select.memory.global.scalar-base.split-offset',
    suffix: '_SADDR',
    guards: [
      HAS_GLOBAL,
      guard<Access>(
        ({ pointer }, { target }) => {
          const far = farFromScalarBase(pointer, target);
          return far !== undefined && holdsOffset(REGISTER_OFFSET, far.remainder);
        },
        ({ pointer }, { target }) =>
          farFromScalarBase(pointer, target)
            ? `A VGPR offset is an unsigned 32-bit number, and ${displaced(pointer).offset} is not.`
            : `${pointer} is not a uniform base plus a constant that is too large for the instruction.`,
      ),
    ],
    operands(build, { pointer }) {
      const { base, remainder, offset } = farFromScalarBase(pointer, build.target)!;
      return { saddr: base, vaddr: inVgpr(build, remainder), offset };
    },
    why({ pointer }, target) {
      const { base, wanted, remainder, offset } = farFromScalarBase(pointer, target)!;
      return `${staysScalar(base)}; ${describeField(flatOffsetField(target, 'global'), target)}, so offset ${wanted} is split into ${remainder} in a VGPR and ${offset} in the instruction.`;
    },
  }),
  addressingMode({
    ...global,
    id: 'select.memory.global.scalar-base.lane-offset',
    suffix: '_SADDR',
    guards: [
      HAS_GLOBAL,
      guard<Access>(
        ({ pointer }, { target }) => laneIndexed(pointer, target) !== undefined,
        ({ pointer }, { target }) =>
          `${lessOffset(pointer, target).address} is not a uniform base plus a zero-extended 32-bit offset.`,
      ),
    ],
    operands: ({ target }, { pointer }) => laneIndexed(pointer, target)!,
    why({ pointer }, target) {
      const { saddr, vaddr, offset } = laneIndexed(pointer, target)!;
      return `${staysScalar(saddr)}, with ${vaddr} as each lane's 32-bit offset${globalClause(offset, offset, target)}.`;
    },
  }),
  addressingMode({
    ...global,
    id: 'select.memory.global.scalar-base',
    suffix: '_SADDR',
    guards: [
      HAS_GLOBAL,
      guard<Access>(
        ({ pointer }, { target }) => {
          const { address } = lessOffset(pointer, target);
          const opcode = address.definition?.opcode;
          return isScalar(address) && opcode !== 'G_IMPLICIT_DEF' && opcode !== 'G_CONSTANT';
        },
        ({ pointer }, { target }) => {
          const { address } = lessOffset(pointer, target);
          return `${address} is ${isScalar(address) ? 'a constant or undefined' : 'not in SGPRs'}, so it makes no scalar base.`;
        },
      ),
      guard<Access>(
        ({ pointer }, { target }) => {
          const far = farFromScalarBase(pointer, target);
          return !far || !suitsVectorAdd(far.wanted, target);
        },
        ({ pointer }) =>
          `Adding ${displaced(pointer).offset} on the vector unit is cheaper than a scalar add and a zeroed VGPR.`,
      ),
    ],
    operands(build, { pointer }) {
      const { address, offset } = lessOffset(pointer, build.target);
      return { saddr: address, vaddr: inVgpr(build, 0n), offset };
    },
    why({ pointer }, target) {
      const { address, offset } = lessOffset(pointer, target);
      return `${staysScalar(address)}, with a zeroed VGPR as the lanes' offset${globalClause(offset, offset, target)}.`;
    },
  }),
  addressingMode({
    ...global,
    id: 'select.memory.global.vector-address',
    suffix: '',
    guards: [HAS_GLOBAL],
    operands({ target }, { pointer }) {
      const { vaddr, offset } = perLane('global', pointer, target);
      return { vaddr, offset };
    },
    why({ pointer }, target) {
      const { vaddr, offset, wanted } = perLane('global', pointer, target);
      return `Each lane has its own 64-bit address in ${vaddr}${globalClause(wanted, offset, target)}.`;
    },
  }),
];

export const flatRule = addressingMode({
  id: 'select.memory.flat',
  killed: 'stays on data',
  family: 'FLAT',
  suffix: '',
  place: vectorAccessTo('flat or global memory', AddressSpace.flat, ...GLOBAL_SPACES),
  guards: [
    withFeature('flat-address-space', 'flat addressing'),
    guard<Access>(
      ({ kind, memory: { addressSpace } }) =>
        kind === 'load' || addressSpace === AddressSpace.flat || addressSpace === AddressSpace.global,
      () => 'A flat instruction does not write constant memory.',
    ),
  ],
  operands({ target }, { pointer }) {
    const { vaddr, offset } = perLane('flat', pointer, target);
    return { vaddr, offset };
  },
  why({ pointer }, target) {
    const { vaddr, offset, wanted } = perLane('flat', pointer, target);
    return `A flat instruction finds out at run time which memory ${vaddr} points into${offsetClause(wanted, offset, flatOffsetField(target, 'flat'), target)}.`;
  },
});
