// Pointer arithmetic and conversion. The integer beside a pointer must be as wide as the pointer.
import { S32, S64, scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { convertResult, convertSource } from '../../actions/operands.ts';
import { condition, isPointer, typeInContext, typeIs, widerThan } from '../../conditions.ts';
import type { Condition, Query } from '../../conditions.ts';
import { BUFFER_POINTERS } from '../../register-types.ts';
import { legal, narrow, scalarize, unsupported, when, widen } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Rows, Table } from '../../table.ts';

const sameSize = condition(
  ({ types }) => types[0].bits === types[1].bits,
  'the two types are the same size',
  'the two types differ in size',
);

/** Brings the integer, which is type `index`, to the size of the pointer. */
function toPointerSize(index: number): Rows {
  const sizeOfPointer = (_type: LowLevelType, { types }: Query): LowLevelType => scalar(types[1 - index].bits);
  const differs = (word: string, sign: number): Condition =>
    typeInContext(
      index,
      `${word} than the pointer`,
      (type, { types }) => Math.sign(type.bits - types[1 - index].bits) === sign,
    );
  return [widen(index, sizeOfPointer, differs('narrower', -1)), narrow(index, sizeOfPointer, differs('wider', 1))];
}

const resizingLastSource: Pick<Table, 'widen' | 'narrow'> = {
  widen: (build, root, type) => convertSource(build, root, root.operands.length - 1, type, 'G_ZEXT'),
  narrow: (build, root, type) => convertSource(build, root, root.operands.length - 1, type, 'G_TRUNC'),
};

export const pointerRules = [
  ...table({
    family: 'pointer-add',
    opcodes: ['G_PTR_ADD'],
    ...resizingLastSource,
    widen: (build, root, type) => convertSource(build, root, 2, type, 'G_SEXT'),
    rows: [unsupported(typeIs(0, ...BUFFER_POINTERS)), scalarize(0), legal(sameSize), toPointerSize(1)],
  }),
  ...table({
    family: 'pointer-mask',
    opcodes: ['G_PTRMASK'],
    ...resizingLastSource,
    // llc never ends on a vector of pointers.
    rows: when(isPointer(0), legal(sameSize, typeIs(1, S32, S64)), toPointerSize(1), unsupported(widerThan(1, 64))),
  }),
  ...table({
    family: 'to-pointer',
    opcodes: ['G_INTTOPTR'],
    ...resizingLastSource,
    rows: [scalarize(0), legal(sameSize), toPointerSize(1)],
  }),
  ...table({
    family: 'from-pointer',
    opcodes: ['G_PTRTOINT'],
    widen: (build, root, type) => convertResult(build, root, 0, type),
    narrow: (build, root, type) => convertResult(build, root, 0, type, 'G_ZEXT'),
    rows: [scalarize(0), legal(sameSize), toPointerSize(0)],
  }),
];
