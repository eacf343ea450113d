// Address arithmetic, arranged so that a constant comes last and can become an instruction's offset.
import { Flag } from '../../../mir/instruction.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { directConstantOf, producerThroughCopies } from '../../../mir/look.ts';
import { integer } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { AddressSpace } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { allOf, constant, named, once, tree } from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { need, patternRule } from '../context.ts';
import { direct, directOrSplatOf, exactly, unsigned } from '../facts/constants.ts';
import { isPlainAccess, takesOffset } from '../facts/costs.ts';
import { isReadOnce, readersOf } from '../facts/readers.ts';

function losesOffset(target: Subtarget, space: number, type: LowLevelType, offset: bigint, total: bigint): boolean {
  return takesOffset(target, space, type, offset) && !takesOffset(target, space, type, total);
}

function pastCasts(reader: Instruction): Instruction {
  while (/^G_(INTTOPTR|PTRTOINT)$/.test(reader.opcode) && isReadOnce(reader.register(0)))
    [reader] = readersOf(reader.register(0));
  return reader;
}

const OFFSET_LOST = 'The sum of the constants would not fit in the offset field of an access that this one fits in.';

const keepsOffsets = need<Found<unknown>>(({ root, result }, { target }) => {
  const [base, offset] = root.sources;
  const inner = producerThroughCopies(base, 'G_PTR_ADD');
  const [first, second] = [inner && directConstantOf(inner.register(2)), directConstantOf(offset)];
  if (isReadOnce(base) || first === undefined || second === undefined) return true;
  const total = BigInt.asIntN(offset.bits, first + second);
  return !readersOf(result)
    .map(pastCasts)
    .some(
      (access) =>
        isPlainAccess(access) &&
        losesOffset(target, access.type(1).addressSpace!, access.memory[0].type!, second, total),
    );
}, OFFSET_LOST);

/** What both steps promise holds of their sum. */
function flagsOfSum(root: Instruction, inner: Instruction): number {
  const shared = root.flags & inner.flags & (Flag.nuw | Flag.inbounds);
  return shared & Flag.inbounds ? shared | Flag.nusw : shared;
}

/** The steps can be taken in another order only with `nuw`, which rules out a negative one. */
function flagsOfReordered(promised: number): number {
  return promised & Flag.nuw ? promised & (Flag.nuw | Flag.nusw | Flag.inbounds) : 0;
}

export const constantsTogether = patternRule({
  id: 'combine.pointer.constants-together',
  pattern: tree(
    'G_PTR_ADD',
    named('inner', tree('G_PTR_ADD', 'base', direct('first'))),
    allOf('offset', direct('second')),
  ),
  guards: [keepsOffsets],
  emit: (build, { root, inner, base, offset, first, second }) =>
    build.reshape(root, [base, build.constant(offset.type!, first + second)], { flags: flagsOfSum(root, inner) }),
  why: ({ base, first, second }) => `The offsets ${first} and ${second} make one, from ${base}.`,
});

export const constantLast = patternRule({
  id: 'combine.pointer.constant-last',
  pattern: tree('G_PTR_ADD', named('inner', once(tree('G_PTR_ADD', 'base', constant('known')))), 'offset'),
  emit(build, { root, inner, base, known, offset }) {
    const flags = flagsOfReordered(root.flags & inner.flags);
    build.move(inner);
    build.reshape(root, [inner.register(0), build.constant(offset.type!, known)], { flags });
    build.reshape(inner, [base, offset], { flags });
  },
  why: ({ known }) => `The constant ${known} is added last, where a load or store can take it as its offset.`,
});

export const constantOutOfIndex = patternRule({
  id: 'combine.pointer.constant-out-of-index',
  pattern: tree('G_PTR_ADD', 'base', named('sum', tree('G_ADD', 'index', allOf('offset', direct('known'))))),
  emit(build, { root, result, base, sum, index, offset }) {
    const flags = sum.has('nuw') ? flagsOfReordered(root.flags) : 0;
    build.reshape(root, [build.flagged(flags, 'G_PTR_ADD', result.type!, base, index), offset], { flags });
  },
  why: ({ known }) =>
    `The constant ${known} leaves the index and is added last, where a load or store can take it as its offset.`,
});

const totalOf = ({ offset, first, second }: { offset: Register; first: bigint; second: bigint }): bigint =>
  BigInt.asIntN(offset.bits, first + second);

export const chain = patternRule({
  id: 'combine.pointer.chain',
  pattern: tree(
    'G_PTR_ADD',
    named('inner', tree('G_PTR_ADD', 'base', allOf('earlier', constant('first')))),
    allOf('offset', constant('second')),
  ),
  guards: [
    {
      needs: (found, { target }) => {
        const access = readersOf(found.result).find(isPlainAccess);
        return (
          !access || !losesOffset(target, found.base.type!.addressSpace!, access.type(0), found.second, totalOf(found))
        );
      },
      otherwise: OFFSET_LOST,
    },
  ],
  emit(build, found) {
    const { root, inner, base, earlier, offset } = found;
    const total = build.fresh(
      0,
      'G_CONSTANT',
      { type: offset.type, bank: earlier.bank },
      integer(offset.bits, totalOf(found)),
    );
    build.reshape(root, [base, total], { flags: flagsOfSum(root, inner) });
  },
  why: ({ base, first, second }) => `The offsets ${first} and ${second} make one, from ${base}.`,
});

export const constantAddress = patternRule({
  id: 'combine.pointer.constant',
  pattern: tree('G_PTR_ADD', tree('G_INTTOPTR', allOf('source', direct('address'))), direct('offset')),
  emit: (build, { result, source, address, offset }) => build.constant(result, unsigned(address, source) + offset),
  why: () => 'The address and the offset are both constants, so the result is one.',
});

export const fromNull = patternRule({
  id: 'combine.pointer.from-zero',
  pattern: tree('G_PTR_ADD', exactly(0, directOrSplatOf), 'offset'),
  guards: [
    {
      needs: ({ result }) =>
        result.type!.addressSpace! < AddressSpace.bufferFatPointer ||
        result.type!.addressSpace! > AddressSpace.bufferStridedPointer,
      otherwise: 'A buffer pointer is not an integer.',
    },
  ],
  emit: (build, { result, offset }) => build.value('G_INTTOPTR', result, offset),
  why: ({ offset }) => `The base is 0, so ${offset} is the address itself.`,
});
