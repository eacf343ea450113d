// Scalar loads: one load for the whole wave, into SGPRs.
import { knownBits } from '../../../../analysis/known-bits.ts';
import type { MachineFunction } from '../../../../mir/function.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import { alignmentOf } from '../../../../mir/memory.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import { onBank, since, sized, withFeature } from '../../../../rewrite/guards.ts';
import { Matcher } from '../../../../rewrite/matcher.ts';
import { constant, registerLeaf, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import { spelt } from '../../../../target/decode.ts';
import {
  holdsOffset,
  REGISTER_OFFSET,
  SCALAR_LITERAL_OFFSET,
  scalarOffsetField,
} from '../../../../target/memory-offsets.ts';
import type { OffsetField } from '../../../../target/memory-offsets.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { accessOf, assembledOpcode, hasKnownShape, LOAD_OPCODES, whyNoAccess } from './access.ts';
import type { Access } from './access.ts';
import { isScalar, narrowOffset } from './addresses.ts';
import { dwordsName } from './vector-access.ts';

// A walking pointer is a chain of sums as long as the program.
const MAX_SUMS = 16;

interface ScalarLoad {
  readonly access: Access;
  readonly base: Register;
  readonly index?: Register;
  readonly offset: bigint;
}

type AddressParts = { base: Register; index?: Register; offset?: bigint };

const PLUS_CONSTANT = tree('G_PTR_ADD', 'base', constant('offset', { find: directConstantOf }));
const PLUS_INDEX = tree('G_PTR_ADD', 'base', registerLeaf('index', 'zero-extended from 32 bits', narrowOffset));
const PLUS_BOTH = tree(
  'G_PTR_ADD',
  PLUS_INDEX,
  constant('offset', { noun: 'a constant other than 0', find: directConstantOf, test: (offset) => offset !== 0n }),
);
const constantSum = new Matcher(PLUS_CONSTANT);

/** Laxer than bank selection, which has already judged the load: only a divergent IR instruction rules it out. */
function mayBeUniform({ base, addressSpace }: MemoryOperand, fn: MachineFunction): boolean {
  const value = base?.kind === 'value' ? fn.ir.values.get(base.text) : undefined;
  return value?.kind !== 'instruction' || value.isMarkedUniform || addressSpace === AddressSpace.constant32Bit;
}

function vectorPartOf(pointer: Register): Register | undefined {
  let sum = pointer.definition;
  for (let depth = 0; depth < MAX_SUMS && sum?.opcode === 'G_PTR_ADD'; depth++, sum = sum.register(1).definition) {
    const part = sum.sources.find((source) => !isScalar(source));
    if (part) return part;
  }
  return undefined;
}

function widthName({ bits, isSigned, type }: Access, target: Subtarget): string | undefined {
  if (bits < 32) return target.generation >= 12 && type.bits === 32 ? `${isSigned ? 'I' : 'U'}${bits}` : undefined;
  return dwordsName(bits);
}

const COMMON_GUARDS: readonly SelectGuard<ScalarLoad>[] = [
  sized(1, 64),
  { holds: (_root, _context, { access }) => !access.memory.ordering, whyNot: () => 'A scalar load cannot be atomic.' },
  {
    holds: (_root, { target }, { access }) => hasKnownShape(access) && widthName(access, target) !== undefined,
    whyNot: (_root, { target }, { access }) =>
      `${target.name} has no scalar load of ${access.bits} bits into a ${access.type}.`,
  },
  {
    holds: (_root, { fn }, { access }) => mayBeUniform(access.memory, fn) && !vectorPartOf(access.pointer),
    whyNot: (_root, _context, { access }) => `${access.pointer} is not known to be the same in every lane.`,
  },
];

function fits(fieldOf: (target: Subtarget) => OffsetField): SelectGuard<ScalarLoad> {
  return {
    holds: (_root, { target }, { offset }) => holdsOffset(fieldOf(target), offset),
    whyNot: (_root, { target }, { offset }) => `${capitalized(describeFit(offset, fieldOf(target), target))}.`,
  };
}

const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);
const plainField = (target: Subtarget): OffsetField => scalarOffsetField(target, 'pointer');
const indexedField = (target: Subtarget): OffsetField => scalarOffsetField(target, 'pointer and SGPR');

function describeFit(offset: bigint, { min, max, unit }: OffsetField, { name }: Subtarget): string {
  if (offset < min) return `offset ${offset} is below ${min}, the least that ${name} allows here`;
  if (offset % unit) return `offset ${offset} is not a whole number of dwords, which ${name}'s field counts`;
  if (unit > 1n) return `offset ${offset} is ${offset / unit} dwords, and ${name}'s field holds ${max / unit}`;
  return `the offset is ${offset} bytes, and ${name}'s field holds ${max}`;
}

/** A load that may be replayed after a page fault must not overwrite its own address half way. */
function mayClobberAddress(memory: MemoryOperand, bits: number, target: Subtarget): boolean {
  const mayReplay = target.allowsForXnack;
  return mayReplay && bits > 32 && alignmentOf(memory) * 8 < bits;
}

function emitLoad(
  build: SelectBuilder,
  { access, base }: ScalarLoad,
  form: 'IMM' | 'IMM_ci' | 'SGPR' | 'SGPR_IMM',
  offset = 0n,
  soffset?: Register,
): void {
  const { target } = build;
  const ending = mayClobberAddress(access.memory, access.bits, target) && form !== 'IMM_ci' ? '_ec' : '';
  build.machine(assembledOpcode(spelt`S_LOAD_${widthName(access, target)!}_${form}${ending}`), [access.result!], {
    sbase: base,
    soffset,
    offset,
  });
}

const registerForm = ({ generation }: Subtarget): 'SGPR' | 'SGPR_IMM' => (generation >= 9 ? 'SGPR_IMM' : 'SGPR');

function scalarLoad(address: Pattern<AddressParts>, shape: string) {
  const matcher = new Matcher<AddressParts>(tree(LOAD_OPCODES, address));
  return {
    opcodes: LOAD_OPCODES,
    on: ['sgpr'] as const,
    shape,
    match(root: Instruction, { target }: SelectContext): ScalarLoad | undefined {
      const found = matcher.mayFit(root) ? matcher.find(root, target) : undefined;
      const access = found && accessOf(root, target);
      return access && { access, base: found.base, index: found.index, offset: found.offset ?? 0n };
    },
    mismatch: (root: Instruction, { target }: SelectContext): string =>
      accessOf(root, target) ? matcher.mismatch(root, target) : whyNoAccess(root),
  };
}

const atConstantOffset = scalarLoad(PLUS_CONSTANT, 'a pointer plus a constant');

const staysAboveBase: SelectGuard<ScalarLoad> = {
  holds: (_root, { target }, { index, offset }) =>
    offset >= 0n || offset + BigInt.asIntN(32, knownBits(index!, target).ones) >= 0n,
  whyNot: (_root, _context, { index, offset }) =>
    `${index} plus ${offset} may be negative, which the hardware forbids.`,
};

export const scalarLoadRules: readonly SelectRule[] = [
  rule({
    id: 'select.memory.scalar.index-and-offset',
    ...scalarLoad(PLUS_BOTH, 'a pointer plus a zero-extended index plus a constant'),
    guards: [
      ...COMMON_GUARDS,
      since(9, 'scalar loads with both an SGPR and a constant offset'),
      fits(indexedField),
      staysAboveBase,
    ],
    emit: (build, load) => emitLoad(build, load, 'SGPR_IMM', load.offset, load.index),
    why: ({ base, index, offset }) => `The load itself adds both ${index} and offset ${offset} to ${base}.`,
  }),
  rule({
    id: 'select.memory.scalar.immediate-offset',
    killed: 'left alone',
    ...atConstantOffset,
    guards: [...COMMON_GUARDS, fits(plainField)],
    emit: (build, load, { target }) => emitLoad(build, load, 'IMM', load.offset / plainField(target).unit),
    why: ({ offset }, { target }) =>
      `${capitalized(describeFit(offset, plainField(target), target))}, so it goes in the instruction.`,
  }),
  rule({
    id: 'select.memory.scalar.literal-offset',
    ...atConstantOffset,
    guards: [
      ...COMMON_GUARDS,
      withFeature('sea-islands', 'the literal offset of generation 7'),
      fits(() => SCALAR_LITERAL_OFFSET),
    ],
    emit: (build, load) => emitLoad(build, load, 'IMM_ci', load.offset / SCALAR_LITERAL_OFFSET.unit),
    why: ({ offset }, { target }) =>
      `${capitalized(describeFit(offset, plainField(target), target))}, so it follows as a 32-bit literal.`,
  }),
  rule({
    id: 'select.memory.scalar.register-offset',
    killed: 'left alone',
    ...atConstantOffset,
    guards: [
      ...COMMON_GUARDS,
      {
        holds: (_root, _context, { offset }) => holdsOffset(REGISTER_OFFSET, offset),
        whyNot: (_root, _context, { offset }) => `An SGPR offset is an unsigned 32-bit number, and ${offset} is not.`,
      },
    ],
    emit: (build, load, { target }) =>
      emitLoad(build, load, registerForm(target), 0n, build.value('S_MOV_B32', registerClass('sreg_32'), load.offset)),
    why: ({ offset }, { target }) =>
      `${capitalized(describeFit(offset, plainField(target), target))}, so it goes in an SGPR.`,
  }),
  rule({
    id: 'select.memory.scalar.index',
    ...scalarLoad(PLUS_INDEX, 'a pointer plus a zero-extended index'),
    guards: COMMON_GUARDS,
    emit: (build, load, { target }) => emitLoad(build, load, registerForm(target), 0n, load.index),
    why: ({ base, index }) => `${index} is an unsigned 32-bit offset, so the load itself adds it to ${base}.`,
  }),
  rule({
    id: 'select.memory.scalar',
    killed: 'handed on',
    opcodes: LOAD_OPCODES,
    on: ['sgpr'],
    shape: 'one memory operand of a size that is modelled',
    match(root, { target }): ScalarLoad | undefined {
      const access = accessOf(root, target);
      return access && { access, base: access.pointer, index: undefined, offset: 0n };
    },
    mismatch: whyNoAccess,
    guards: [...COMMON_GUARDS, onBank(1, 'sgpr')],
    emit: (build, load) => emitLoad(build, load, 'IMM'),
    why({ base }, { target }) {
      const offset = constantSum.findAt(base, target)?.offset;
      if (offset === undefined) return `${base} is uniform, so one scalar load serves the whole wave.`;
      return `No form of scalar load holds offset ${offset}, so a 64-bit add computes ${base} first.`;
    },
  }),
];
