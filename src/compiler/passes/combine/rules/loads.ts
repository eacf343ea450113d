// Loads that take over the extension, mask or extraction that follows them.
import { bitLength } from '../../../analysis/bit-facts.ts';
import type { Block } from '../../../mir/block.ts';
import { Instruction } from '../../../mir/instruction.ts';
import { directConstantOf, producer, producerThroughCopies } from '../../../mir/look.ts';
import { alignmentAt, alignmentOf, memoryOperand } from '../../../mir/memory.ts';
import type { MemoryOperand } from '../../../mir/memory.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { def, isRegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { ANY_SCALAR } from '../../../mir/type-tests.ts';
import { scalar } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { emittedInfo } from '../../../rewrite/builder.ts';
import { typed } from '../../../rewrite/guards.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { allOf, behindCopies, constant, immediateAs, named, once, rest, tree } from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import { infoOf } from '../../../target/opcodes.ts';
import type { CombineBuilder } from '../builder.ts';
import { patternRule, rule } from '../context.ts';
import type { CombineContext, Condition, CombineRule } from '../context.ts';
import { isLowMask, isPowerOfTwo, unsigned } from '../facts/constants.ts';
import { isFastAccess } from '../facts/costs.ts';
import { isReadOnce, READ_ONCE, readersOf } from '../facts/readers.ts';

const LOADS = ['G_LOAD', 'G_SEXTLOAD', 'G_ZEXTLOAD'] as const;
const LOAD_FOR: Partial<Record<OpcodeName, OpcodeName>> = {
  G_ANYEXT: 'G_LOAD',
  G_SEXT: 'G_SEXTLOAD',
  G_ZEXT: 'G_ZEXTLOAD',
};
const NOT_LEGAL = 'Such a load is not legal, and the legalizer has already run.';
/** How many instructions LLVM moves a load past. */
const LONGEST_MOVE = 20;

const isSimple = ({ memory: [{ isVolatile, ordering }] }: Instruction): boolean => !isVolatile && !ordering;
const withType = (load: Instruction, type: LowLevelType): MemoryOperand => ({ ...load.memory[0], type, metadata: {} });

/** Whether a load like this one may be made with another opcode, result and size. */
function mayLoad(
  context: CombineContext,
  load: Instruction,
  opcode: OpcodeName,
  result: Register,
  memory: MemoryOperand,
): boolean {
  const root = new Instruction(load.id, emittedInfo(opcode), [def(result), load.operands[1]], 0, [memory]);
  return (
    context.isBeforeLegalizer ||
    context.legality({ opcode, types: [result.type!, load.type(1)], target: context.target, root })
  );
}

/** Nothing from `first` up to `last` may change memory, and they are close enough for LLVM to look. */
function isClearBetween(first: Instruction, last: Instruction): boolean {
  let count = 0;
  for (let each: Instruction | undefined = first; each !== last; each = each.next) {
    if (
      !each ||
      infoOf(each).mayStore ||
      infoOf(each).isCall ||
      infoOf(each).hasSideEffects ||
      count++ === LONGEST_MOVE
    )
      return false;
  }
  return true;
}

/** A defined extension beats G_ANYEXT, then a signed one beats its unsigned twin, and then the wider wins. */
function isBetter(candidate: Instruction, best: Instruction, load: Instruction): boolean {
  if ((candidate.opcode === 'G_ANYEXT') !== (best.opcode === 'G_ANYEXT')) return best.opcode === 'G_ANYEXT';
  const areTwins = candidate.type(0) === best.type(0) && candidate.opcode !== best.opcode;
  return areTwins && load.opcode !== 'G_ZEXTLOAD'
    ? candidate.opcode === 'G_SEXT'
    : candidate.type(0).bits > best.type(0).bits;
}

function bestExtension(load: Instruction, context: CombineContext): Instruction | undefined {
  const { isScalar, bits } = load.type(0);
  if (!isScalar || bits < 8 || !isPowerOfTwo(BigInt(bits)) || load.memory[0].ordering) return undefined;
  let best: Instruction | undefined;
  for (const reader of readersOf(load.register(0))) {
    const opcode = LOAD_FOR[reader.opcode];
    if (!opcode || !mayLoad(context, load, opcode, reader.register(0), load.memory[0])) continue;
    if (best ? isBetter(reader, best, load) : load.opcode === 'G_LOAD' || load.opcode === opcode) best = reader;
  }
  return best;
}

function loadExtended(build: CombineBuilder, extension: Instruction, load: Instruction): void {
  const [narrow, wide] = [load.virtual(0), extension.register(0)];
  const truncations = new Map<Block, Register>();
  const truncationIn = (block: Block): Register => {
    if (!truncations.has(block)) {
      build.at(block, block === load.block ? load.next : block.firstNonPhi);
      truncations.set(block, build.value('G_TRUNC', build.twinOf(narrow), wide));
    }
    return truncations.get(block)!;
  };
  build.observers.forEach((observer) => observer.changing?.(load));
  for (const reader of narrow.users) {
    const growth =
      reader.opcode === extension.opcode || reader.opcode === 'G_ANYEXT' ? reader.type(0).bits - wide.bits : -1;
    if (growth === 0) {
      if (reader !== extension) build.forward(reader.register(0), wide);
      build.erase(reader);
      continue;
    }
    reader.operands.forEach((operand, index) => {
      if (!isRegisterOperand(operand) || operand.register !== narrow) return;
      const block = reader.isPhi ? reader.operand(index + 1, 'block').block : reader.block!;
      build.setOperand(reader, index, growth > 0 ? wide : truncationIn(block));
    });
  }
  build.edit(load, { opcode: LOAD_FOR[extension.opcode], operands: load.operands.with(0, def(wide)) });
}

export const extending = rule<Instruction>({
  id: 'combine.load.extending',
  opcodes: LOADS,
  shape: 'a reader that extends the value in a way that a load can',
  match: bestExtension,
  emit: (build, extension, _context, root) => loadExtended(build, extension, root),
  why: (extension) => `The load can do the ${extension.opcode} to ${extension.type(0)} itself.`,
});

type Narrowing = Found<{ load: Instruction; address: Register; amount: bigint }>;

function narrowed(
  name: string,
  opcode: OpcodeName,
  pattern: Pattern<Omit<Narrowing, 'root' | 'result'>>,
  bitsOf: (found: Narrowing) => number,
  fits: Condition<Narrowing>[],
): CombineRule {
  const memoryOf = (found: Narrowing): MemoryOperand => withType(found.load, scalar(bitsOf(found)));
  return patternRule({
    id: `combine.load.${name}`,
    pattern,
    guards: [
      typed(0, ANY_SCALAR),
      ...fits,
      {
        needs: (found) => bitsOf(found) >= 8 && isPowerOfTwo(BigInt(bitsOf(found))),
        otherwise: 'No load has that width.',
      },
      {
        needs: (found) =>
          isSimple(found.load) ||
          (found.load.memory[0].type!.bits === bitsOf(found) && bitsOf(found) < found.result.bits),
        otherwise: 'A volatile or atomic load must keep its width.',
      },
      {
        needs: (found, context) => mayLoad(context, found.load, opcode, found.result, memoryOf(found)),
        otherwise: NOT_LEGAL,
      },
    ],
    emit(build, found) {
      build.inPlaceOf(found.load).emit(opcode, [found.result], [found.address], { memory: [memoryOf(found)] });
      for (const each of name === 'masked' ? [found.load] : [found.root, found.load]) build.erase(each);
    },
    why: (found) => `Only the low ${bitsOf(found)} bits are used, so a ${opcode} of that width does.`,
  });
}

const maskBits = ({ amount, result }: Narrowing): number => bitLength(unsigned(amount, result));

export const masked = narrowed(
  'masked',
  'G_ZEXTLOAD',
  tree(
    'G_AND',
    named('load', once(tree(LOADS, 'address'))),
    constant('amount', { noun: 'a mask of low bits', test: isLowMask }),
  ),
  maskBits,
  [
    {
      needs: (found) => maskBits(found) <= found.load.memory[0].type!.bits,
      otherwise: 'The mask keeps more bits than are loaded.',
    },
  ],
);

export const signExtended = narrowed(
  'sign-extended',
  'G_SEXTLOAD',
  tree('G_SEXT_INREG', allOf(READ_ONCE, behindCopies(named('load', tree('G_LOAD', 'address')))), immediateAs('amount')),
  ({ amount, load }) => Math.min(Number(amount), load.memory[0].type!.bits),
  [],
);

type Extraction = Found<{ load: Instruction; address: Register; index: Register }>;

/** It keeps only the address space, and the alignment that every element has. */
function elementMemory({
  load: {
    memory: [whole],
  },
  result,
}: Extraction): MemoryOperand {
  const baseAlignment = alignmentAt(alignmentOf(whole), result.bits / 8);
  return memoryOperand({ isLoad: true, type: result.type, addressSpace: whole.addressSpace, baseAlignment });
}

function clampedIndex(build: CombineBuilder, index: Register, length: number): Register {
  if (directConstantOf(index) !== undefined) return index;
  return build.value(
    isPowerOfTwo(BigInt(length)) ? 'G_AND' : 'G_UMIN',
    index.type!,
    index,
    build.constant(index.type!, length - 1),
  );
}

const elementAsJudged = (found: Extraction): MemoryOperand => ({
  ...elementMemory(found),
  baseAlignment: found.load.memory[0].baseAlignment,
});

export const oneElement = patternRule({
  id: 'combine.load.one-element',
  pattern: tree(
    'G_EXTRACT_VECTOR_ELT',
    allOf(READ_ONCE, behindCopies(named('load', tree('G_LOAD', 'address')))),
    'index',
  ),
  guards: [
    {
      needs: ({ load, result }) => isSimple(load) && result.bits % 8 === 0,
      otherwise: 'The load is volatile or atomic, or its elements are not whole bytes.',
    },
    {
      needs: ({ load, root }) => isClearBetween(load, root),
      otherwise: 'The load is too far away, or memory may change in between.',
    },
    {
      needs: (found, context) => mayLoad(context, found.load, 'G_LOAD', found.result, elementAsJudged(found)),
      otherwise: NOT_LEGAL,
    },
    {
      needs: (found, { target }) => isFastAccess(target, elementAsJudged(found)),
      otherwise: 'The element is not aligned well enough.',
    },
  ],
  emit(build, found) {
    const { result, load, address, index } = found;
    const offsetType = scalar(address.bits);
    const clamped = clampedIndex(build, index, load.type(0).length);
    const count = clamped.type === offsetType ? clamped : build.resize('G_SEXT', offsetType, clamped);
    const offset = build.value('G_MUL', offsetType, count, build.constant(offsetType, result.bits / 8));
    build.emit('G_LOAD', [result], [build.value('G_PTR_ADD', address.type!, address, offset)], {
      memory: [elementMemory(found)],
    });
    build.erase(load);
  },
  why: ({ load }) => `Only one element of ${load.register(0)} is used, so only that is loaded.`,
});

interface Piece {
  readonly load: Instruction;
  readonly base: Register;
  readonly offset: number;
  /** Where it goes in the result, in bits. */
  readonly shift: number;
}

/** The operands of a tree of G_ORs that nothing else reads. */
function leavesOf(root: Instruction): Register[] | undefined {
  const leaves: Register[] = [];
  const open = [root];
  for (let count = root.type(0).bits / 8 - 1; count > 0 && open.length > 0; count--) {
    for (const source of open.pop()!.sources) {
      if (!isReadOnce(source)) return undefined;
      const inner = producerThroughCopies(source, 'G_OR');
      if (inner) open.push(inner);
      else leaves.push(source);
    }
  }
  return open.length === 0 ? leaves : undefined;
}

function lessConstant(register: Register, opcode: OpcodeName): [Register, number] {
  const instruction = producer(register, opcode);
  const amount = instruction && directConstantOf(instruction.register(2));
  return amount === undefined ? [register, 0] : [instruction!.register(1), Number(amount)];
}

function pieceIn(leaf: Register, bits: number): Piece | undefined {
  const [value, shift] = lessConstant(leaf, 'G_SHL');
  const load = producerThroughCopies(value, 'G_ZEXTLOAD');
  if (
    load?.memory[0].type?.bits !== bits ||
    load.memory[0].isVolatile ||
    (load.memory[0].ordering ?? 'unordered') !== 'unordered'
  )
    return undefined;
  const [base, offset] = lessConstant(load.register(1), 'G_PTR_ADD');
  return { load, base, offset, shift };
}

/** By address. As in LLVM, pieces count as neighbours if their addresses are one byte apart, whatever their size. */
function adjacentPieces(root: Instruction, isReversed: boolean): Piece[] | undefined {
  const leaves = root.type(0).isScalar ? leavesOf(root) : undefined;
  if (!leaves?.length || leaves.length % 2 !== 0) return undefined;
  const bits = root.type(0).bits / leaves.length;
  const pieces = leaves.map((leaf) => pieceIn(leaf, bits));
  if (!pieces.every((piece) => piece !== undefined)) return undefined;
  const [lowest] = pieces.sort((a, b) => a.offset - b.offset);
  const fits = ({ load, base, offset, shift }: Piece, at: number): boolean =>
    load.block === lowest.load.block &&
    base === lowest.base &&
    offset === lowest.offset + at &&
    shift === bits * (isReversed ? pieces.length - 1 - at : at);
  return pieces.every(fits) ? pieces : undefined;
}

const inBlockOrder = (pieces: Piece[]): Instruction[] =>
  pieces.map(({ load }) => load).sort((a, b) => (a.block!.precedes(a, b) ? -1 : 1));

export const joined = [false, true].map((isReversed) =>
  rule<Piece[]>({
    id: `combine.load.joined${isReversed ? '-reversed' : ''}`,
    opcodes: ['G_OR'],
    shape: `neighbouring bytes that are loaded one by one and joined ${isReversed ? 'in reverse' : 'in order'}`,
    match: (root) => adjacentPieces(root, isReversed),
    guards: [
      {
        needs: (pieces) => isClearBetween(inBlockOrder(pieces)[0], inBlockOrder(pieces).at(-1)!),
        otherwise: 'The loads are too far apart, or memory may change in between.',
      },
      {
        needs: ([{ load }], context, root) =>
          mayLoad(context, load, 'G_LOAD', root.register(0), withType(load, root.type(0))),
        otherwise: NOT_LEGAL,
      },
      {
        needs: ([{ load }], { target }, root) => isFastAccess(target, withType(load, root.type(0))),
        otherwise: 'One wide load would not be aligned well enough.',
      },
    ],
    emit(build, pieces, _context, root) {
      const [[{ load }], result] = [pieces, root.register(0)];
      const loaded = isReversed ? build.twinOf(result) : result;
      build
        .inPlaceOf(inBlockOrder(pieces).at(-1)!)
        .emit('G_LOAD', [loaded], load.sources, { memory: [withType(load, root.type(0))] });
      if (isReversed) build.value('G_BSWAP', result, loaded);
    },
    why: (pieces) =>
      `The ${pieces.length} loads read neighbouring bytes, so one load${isReversed ? ' and a byte swap do' : ' does'}.`,
  }),
);

const SIGNED_BUFFER_LOADS = [
  ['buffer-byte', 'G_AMDGPU_BUFFER_LOAD_UBYTE', 'G_AMDGPU_BUFFER_LOAD_SBYTE', 8],
  ['buffer-short', 'G_AMDGPU_BUFFER_LOAD_USHORT', 'G_AMDGPU_BUFFER_LOAD_SSHORT', 16],
  ['scalar-byte', 'G_AMDGPU_S_BUFFER_LOAD_UBYTE', 'G_AMDGPU_S_BUFFER_LOAD_SBYTE', 8],
  ['scalar-short', 'G_AMDGPU_S_BUFFER_LOAD_USHORT', 'G_AMDGPU_S_BUFFER_LOAD_SSHORT', 16],
] as const;

export const signedBufferLoads = SIGNED_BUFFER_LOADS.map(([name, plain, signed, bits]) =>
  patternRule({
    id: `combine.load.signed-${name}`,
    pattern: tree('G_SEXT_INREG', named('load', once(tree(plain, rest()))), bits),
    emit: (build, { load, result }) =>
      build.edit(load, { opcode: signed, operands: load.operands.with(0, def(result)) }),
    why: () => `The buffer load can sign-extend its ${bits} bits itself.`,
  }),
);
