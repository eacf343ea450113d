// Rewrites the intrinsics that no later stage takes.
import { intrinsicOf } from '../../analysis/ir-calls.ts';
import { FALSE, integerConstant, isZero, TRUE, unsignedValue, zeroOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { I16, I32, I8, memberCount, pointerType, VOID } from '../../ir/types.ts';
import type { IntegerType } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { AddressSpace } from '../../mir/types.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import type { Input } from '../../rewrite/ir-editor.ts';
import { branchOnMask, MASKED_ACCESS } from './masked-accesses.ts';
import type { Editor } from './rules.ts';

/** Up to this many bytes, later stages write out the loads and stores. */
const MOST_BYTES_UNROLLED = 1024n;
const WORK_GROUP_BARRIER = -1;
const REDUCTION = 'llvm.vector.reduce.';
const REDUCING_OPCODES = ['add', 'mul', 'and', 'or', 'xor', 'fadd', 'fmul'] as const;
const RENAMED: Readonly<Record<string, string>> = {
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
};

export function lowerIntrinsics(editor: Editor): void {
  for (const call of editor.definition.instructions) {
    const name = intrinsicOf(call)?.name as string | undefined;
    if (name === 'llvm.is.constant' || name === 'llvm.objectsize') answer(editor, call, name);
    else if (name === 'llvm.amdgcn.s.barrier' && editor.target.generation >= 12) splitBarrier(editor, call);
    else if (name?.startsWith(REDUCTION)) reduce(editor, call, name.slice(REDUCTION.length));
    else if (name && MASKED_ACCESS.test(name)) {
      const why = (): string =>
        'A GPU masks lanes, not the elements of a vector. So each element is accessed on its own, if its bit is set.';
      editor.step('prepare.masked-access', call, why, () => branchOnMask(editor, call));
    } else if (name && /^llvm\.mem(set|cpy|move)$/.test(name)) {
      const [, , size] = call.arguments;
      if (size.kind === 'integer' && unsignedValue(size) <= MOST_BYTES_UNROLLED) continue;
      const why = (): string =>
        'A GPU has no library to call, and the size is too large or not known. A loop does the job, a byte at a time.' +
        (name === 'llvm.memmove'
          ? ' It runs backwards where it would otherwise overwrite what it has yet to read.'
          : '');
      editor.step('prepare.memory-loop', call, why, () => makeByteLoop(editor, call, name === 'llvm.memmove'));
    }
  }
}

function answer(editor: Editor, call: IrInstruction, name: string): void {
  const [subject, wantsLeast] = call.arguments;
  const isNumber = subject.kind === 'integer' || subject.kind === 'float';
  const unknownSize = (): number => (isZero(wantsLeast) ? -1 : 0);
  const value =
    name === 'llvm.objectsize' ? integerConstant(call.type as IntegerType, unknownSize()) : isNumber ? TRUE : FALSE;
  const why = (): string =>
    `${name} asks what the optimizer knows. Nothing more will be learnt, so it is answered now.`;
  editor.step('prepare.compile-time-question', call, why, () => editor.replace(call, value));
}

function splitBarrier(editor: Editor, call: IrInstruction): void {
  const why = (): string =>
    `On ${editor.target.name} a barrier is two instructions: a wave signals that it has come, and waits for the others.`;
  editor.step('prepare.split-barrier', call, why, () => {
    const cursor = editor.before(call);
    cursor.intrinsic('llvm.amdgcn.s.barrier.signal', [], VOID, [integerConstant(I32, WORK_GROUP_BARRIER)]);
    cursor.intrinsic('llvm.amdgcn.s.barrier.wait', [], VOID, [integerConstant(I16, WORK_GROUP_BARRIER)]);
    editor.remove(call);
  });
}

/** From the first element on, which is the order that `fadd` and `fmul` must keep. */
function reduce(editor: Editor, call: IrInstruction, operation: string): void {
  const why = (): string =>
    `Each element of a vector has its own registers, so the reduction is a chain of ${operation} operations.`;
  editor.step('prepare.reduction', call, why, () => {
    const [cursor, { type, flags }] = [editor.before(call), call];
    const vector = call.arguments.at(-1)!;
    const elements = Array.from({ length: memberCount(vector.type) }, (_, index) =>
      cursor.add({ opcode: 'extractelement', type, operands: [vector, integerConstant(I32, index)] }, 'element'),
    );
    const opcode = REDUCING_OPCODES.find((each) => each === operation);
    const combine = (a: IrValue, b: IrValue): IrValue =>
      opcode
        ? cursor.add({ opcode, type, operands: [a, b], flags }, 'partial')
        : cursor.intrinsic(`llvm.${RENAMED[operation] ?? operation}`, [type], type, [a, b], 'partial');
    editor.replace(call, [...call.arguments.slice(0, -1), ...elements].reduce(combine));
  });
}

/** Pointers into two spaces can be compared only as flat ones. */
function liesAbove(cursor: Cursor, first: IrValue, second: IrValue): IrValue {
  const type = first.type === second.type ? first.type : pointerType(AddressSpace.flat);
  const [a, b] = [first, second].map((each) => cursor.cast('addrspacecast', each, type, 'flat'));
  return cursor.compare('ugt', a, b, 'is.backwards');
}

function makeByteLoop(editor: Editor, call: IrInstruction, mayOverlap: boolean): void {
  const [destination, source, size, volatility] = call.arguments;
  const [head, isVolatile] = [call.block!, !isZero(volatility)];
  const end = editor.splitBefore(call, 'bytes.end');
  const [before, loop] = [editor.atEnd(head), editor.atEnd(editor.addBlock('bytes', end))];
  const isBackwards = mayOverlap && liesAbove(before, destination, source);
  before.branch([loop.block, end], before.compare('ne', size, 0, 'has.bytes'));

  const start: Input = [zeroOf(size.type), head];
  const index = editor.phi(loop.block, [start], 'index');
  const next = loop.binary('add', index, 1, 'index.next');
  const place = isBackwards ? loop.select(isBackwards, loop.binary('sub', size, next), index, 'place') : index;
  const byte = source.type === I8 ? source : loop.load(I8, loop.offset(source, place, 'from'), 1, 'byte', isVolatile);
  loop.store(byte, loop.offset(destination, place, 'to'), 1, isVolatile);
  editor.setInputs(index, [start, [next, loop.block]]);
  loop.branch([loop.block, end], loop.compare('ult', next, size, 'has.more'));
  editor.remove(call);
}
