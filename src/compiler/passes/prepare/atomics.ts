// Rewrites the atomics that the GPU has no instruction for.
import { integerConstant, poisonOf, zeroOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { bitsOf, indexBits } from '../../ir/layout.ts';
import { MetadataNode, withAttached } from '../../ir/metadata.ts';
import { addressSpaceOf, I1, I32, integerType, pointerType, structType } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import type { AtomicOrdering } from '../../mir/memory.ts';
import { AddressSpace } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import type { Editor } from './rules.ts';
import { obstacleTo } from './native-atomics.ts';

const KEEPS_OLD_IF: Readonly<Record<string, string>> = { max: 'sgt', min: 'sle', umax: 'ugt', umin: 'ule' };
const INTRINSICS: Readonly<Record<string, string>> = {
  fmax: 'llvm.maxnum',
  fmin: 'llvm.minnum',
  fmaximum: 'llvm.maximum',
  fminimum: 'llvm.minimum',
  usub_sat: 'llvm.usub.sat',
};
/** An exchange that fails writes nothing, so it has nothing to release. */
const ON_FAILURE: Partial<Record<AtomicOrdering, AtomicOrdering>> = { release: 'monotonic', acq_rel: 'acquire' };

export function expandAtomics(editor: Editor): void {
  const pending = editor.definition.instructions.filter(({ address, details }) => address && details.ordering);
  for (const atomic of pending) {
    const space = addressSpaceOf(atomic.address!.type);
    const bits = bitsOf(atomic.accessType);
    if (space === AddressSpace.private) {
      const why = (): string => 'No other lane can see private memory, so plain loads and stores are atomic enough.';
      editor.step('prepare.private-atomic', atomic, why, () => makePlain(editor, atomic));
    } else if (bits > 64 || atomic.details.alignment! * 8 < bits) {
      throw new NotModelled('an atomic that is wider than 64 bits, or than its alignment');
    } else if (atomic.opcode === 'load' || atomic.opcode === 'store') continue;
    else if (atomic.accessType.kind === 'pointer') {
      const why = (): string => 'Atomic instructions work on integers, so the pointers are converted.';
      pending.push(editor.step('prepare.pointer-atomic', atomic, why, () => onIntegers(editor, atomic)));
    } else if (space === AddressSpace.flat && bits === 64 && !isKnownShared(atomic)) {
      const why = (): string =>
        'A flat atomic of 64 bits does nothing to private memory, so lanes with such an address load and store instead.';
      pending.push(editor.step('prepare.maybe-private-atomic', atomic, why, () => testForPrivate(editor, atomic)));
    } else if (atomic.opcode === 'cmpxchg') {
      const why = (): string =>
        `No instruction exchanges ${bits} bits, so the whole dword is exchanged, and again if only its other bytes differed.`;
      if (bits < 32) editor.step('prepare.narrow-exchange', atomic, why, () => widenExchange(editor, atomic));
    } else {
      const obstacle = obstacleTo(atomic, editor.target);
      const why = (): string =>
        `${obstacle} Each lane works out the new value, swaps it in if the memory is still as it was, and else tries again.`;
      if (obstacle) editor.step('prepare.atomic-loop', atomic, why, () => makeLoop(editor, atomic));
    }
  }
}

/** What an `atomicrmw` leaves in memory. */
function updated(cursor: Cursor, update: string, old: IrValue, value: IrValue): IrValue {
  const { type } = old;
  if (update in KEEPS_OLD_IF) return cursor.select(cursor.compare(KEEPS_OLD_IF[update], old, value), old, value, 'new');
  if (update in INTRINSICS) return cursor.intrinsic(INTRINSICS[update], [type], type, [old, value], 'new');
  switch (update) {
    case 'add':
    case 'sub':
    case 'and':
    case 'or':
    case 'xor':
    case 'fadd':
    case 'fsub':
      return cursor.binary(update, old, value, 'new');
    case 'xchg':
      return value;
    case 'nand':
      return cursor.binary('xor', cursor.binary('and', old, value), -1, 'new');
    case 'uinc_wrap':
      return cursor.select(cursor.compare('uge', old, value), zeroOf(type), cursor.binary('add', old, 1), 'new');
    case 'udec_wrap': {
      const wraps = cursor.binary('or', cursor.compare('eq', old, 0), cursor.compare('ugt', old, value), 'wraps');
      return cursor.select(wraps, value, cursor.binary('sub', old, 1), 'new');
    }
    case 'usub_cond':
      return cursor.select(cursor.compare('uge', old, value), cursor.binary('sub', old, value), old, 'new');
    default:
      throw new NotModelled(`atomicrmw ${update}`);
  }
}

/** Does what an `atomicrmw` or a `cmpxchg` does, with no care for other lanes. */
function unguarded(cursor: Cursor, atomic: IrInstruction, address: IrValue): IrValue {
  const { alignment, update } = atomic.details;
  const [, value, replacement] = atomic.operands;
  const old = cursor.load(value.type, address, alignment!, 'old', atomic.has('volatile'));
  const matches = update ? undefined : cursor.compare('eq', old, value, 'matches');
  const stored = matches ? cursor.select(matches, replacement, old, 'new') : updated(cursor, update!, old, value);
  cursor.store(stored, address, alignment!, atomic.has('volatile'));
  return matches ? cursor.withField(cursor.withField(poisonOf(atomic.type), 0, old), 1, matches) : old;
}

function makePlain(editor: Editor, atomic: IrInstruction): void {
  if (atomic.opcode !== 'load' && atomic.opcode !== 'store')
    return editor.replace(atomic, unguarded(editor.before(atomic), atomic, atomic.address!));
  atomic.details = { alignment: atomic.details.alignment };
  editor.touch(atomic);
}

function onIntegers(editor: Editor, atomic: IrInstruction): IrInstruction {
  const { opcode, flags, details, metadata, accessType } = atomic;
  const [cursor, integer] = [editor.before(atomic), integerType(bitsOf(accessType))];
  const operands = atomic.operands.map((operand, index) => (index ? cursor.reinterpret(operand, integer) : operand));
  const type = opcode === 'cmpxchg' ? structType([integer, I1]) : integer;
  const made = cursor.add({ opcode, type, operands, flags, details, metadata }, 'atomic');
  const old = cursor.reinterpret(opcode === 'cmpxchg' ? cursor.field(made, 0, 'old') : made, accessType);
  const pair = (): IrValue =>
    cursor.withField(cursor.withField(poisonOf(atomic.type), 0, old), 1, cursor.field(made, 1, 'swapped'));
  editor.replace(atomic, opcode === 'cmpxchg' ? pair() : old);
  return made;
}

/** Its metadata lists ranges of address spaces that it does not touch. */
function isKnownShared(atomic: IrInstruction): boolean {
  const ranges = atomic.attached('noalias.addrspace');
  const { private: scratch } = AddressSpace;
  return !!ranges?.items.some(
    (_, index) => index % 2 === 0 && ranges.integer(index)! <= scratch && scratch < ranges.integer(index + 1)!,
  );
}

function testForPrivate(editor: Editor, atomic: IrInstruction): IrInstruction {
  const { opcode, type, operands, flags, details } = atomic;
  const [head, address] = [atomic.block!, operands[0]];
  const end = editor.splitBefore(atomic, 'atomic.end');
  const [own, shared] = ['atomic.private', 'atomic.shared'].map((name) => editor.atEnd(editor.addBlock(name, end)));
  const test = editor.atEnd(head);
  test.branch([own.block, shared.block], test.intrinsic('llvm.amdgcn.is.private', [], I1, [address], 'is.private'));
  const plain = unguarded(own, atomic, own.cast('addrspacecast', address, pointerType(AddressSpace.private)));
  const bounds = [AddressSpace.private, AddressSpace.private + 1].map((space) => integerConstant(I32, space));
  const notPrivate = new MetadataNode(bounds.map((value) => ({ kind: 'constant', value })));
  const metadata = withAttached(atomic.metadata, 'noalias.addrspace', notPrivate);
  const made = shared.add({ opcode, type, operands, flags, details, metadata }, 'atomic');
  own.branch([end]);
  shared.branch([end]);
  const inputs: Input[] = [
    [plain, own.block],
    [made, shared.block],
  ];
  editor.replace(atomic, atomic.useCount > 0 ? editor.phi(end, inputs, 'old') : poisonOf(type));
  return made;
}

/** The word that an exchange works on, and how a value of fewer than 32 bits sits in it. */
interface Word {
  readonly address: IrValue;
  take(cursor: Cursor, word: IrValue): IrValue;
  put(cursor: Cursor, word: IrValue, value: IrValue): IrValue;
}

function wordOf(before: Cursor, { accessType: type, operands: [pointer], details }: IrInstruction): Word {
  const own = integerType(bitsOf(type));
  if (own.bits >= 32) {
    return {
      address: pointer,
      take: (cursor, word) => cursor.reinterpret(word, type, 'old'),
      put: (cursor, _, value) => cursor.reinterpret(value, own, 'new.bits'),
    };
  }
  const index = integerType(indexBits(addressSpaceOf(pointer.type)!));
  const [overloads, values] = [
    [pointer.type, index],
    [pointer, integerConstant(index, -4)],
  ] as const;
  const isAligned = details.alignment! >= 4;
  const byte = isAligned ? zeroOf(I32) : before.binary('and', before.reinterpret(pointer, I32, 'low'), 3, 'byte');
  const shift = before.binary('shl', byte, 3, 'shift');
  const others = before.binary(
    'xor',
    before.binary('shl', integerConstant(I32, 2 ** own.bits - 1), shift),
    -1,
    'others',
  );
  return {
    address: isAligned ? pointer : before.intrinsic('llvm.ptrmask', overloads, pointer.type, values, 'dword'),
    take: (cursor, word) =>
      cursor.reinterpret(cursor.cast('trunc', cursor.binary('lshr', word, shift), own), type, 'old'),
    put(cursor, word, value) {
      const placed = cursor.binary('shl', cursor.cast('zext', cursor.reinterpret(value, own), I32), shift);
      return cursor.binary('or', cursor.binary('and', word, others), placed, 'new.bits');
    },
  };
}

function makeLoop(editor: Editor, atomic: IrInstruction): void {
  const { ordering, syncScope, update } = atomic.details;
  const head = atomic.block!;
  const end = editor.splitBefore(atomic, 'atomic.end');
  const [before, loop] = [editor.atEnd(head), editor.atEnd(editor.addBlock('atomic.try', end))];
  const word = wordOf(before, atomic);
  const [type, alignment] = [integerType(Math.max(32, bitsOf(atomic.type))), Math.max(4, atomic.details.alignment!)];
  const guess: Input = [before.load(type, word.address, alignment, 'guess'), head];
  before.branch([loop.block]);

  const expected = editor.phi(loop.block, [guess], 'expected');
  const wanted = word.put(loop, expected, updated(loop, update!, word.take(loop, expected), atomic.operands[1]));
  const exchange = loop.add(
    {
      opcode: 'cmpxchg',
      type: structType([type, I1]),
      operands: [word.address, expected, wanted],
      flags: atomic.flags,
      details: { alignment, ordering, failureOrdering: ON_FAILURE[ordering!] ?? ordering, syncScope },
      metadata: atomic.metadata.filter(([kind]) => kind !== 'amdgpu.ignore.denormal.mode'),
    },
    'exchange',
  );
  const found = loop.field(exchange, 0, 'found');
  editor.setInputs(expected, [guess, [found, loop.block]]);
  loop.branch([end, loop.block], loop.field(exchange, 1, 'swapped'));
  editor.replace(atomic, atomic.useCount > 0 ? word.take(editor.before(atomic), found) : poisonOf(atomic.type));
}

function widenExchange(editor: Editor, atomic: IrInstruction): void {
  const { opcode, flags, details, metadata, operands } = atomic;
  const head = atomic.block!;
  const end = editor.splitBefore(atomic, 'atomic.end');
  const [before, loop] = [editor.atEnd(head), editor.atEnd(editor.addBlock('atomic.try', end))];
  const word = wordOf(before, atomic);
  const alignment = Math.max(4, details.alignment!);
  const guess: Input = [before.load(I32, word.address, alignment, 'guess'), head];
  before.branch([loop.block]);

  const seen = editor.phi(loop.block, [guess], 'seen');
  const words = [word.address, ...operands.slice(1).map((value) => word.put(loop, seen, value))];
  const exchange = loop.add(
    { opcode, type: structType([I32, I1]), operands: words, flags, details: { ...details, alignment }, metadata },
    'exchange',
  );
  const [found, isSwapped] = [loop.field(exchange, 0, 'found'), loop.field(exchange, 1, 'swapped')];
  const old = word.take(loop, found);
  editor.setInputs(seen, [guess, [found, loop.block]]);
  loop.branch(
    [end, loop.block],
    loop.binary('or', isSwapped, loop.compare('ne', old, operands[1], 'differs'), 'is.settled'),
  );
  const after = editor.before(atomic);
  editor.replace(atomic, after.withField(after.withField(poisonOf(atomic.type), 0, old), 1, isSwapped));
}
