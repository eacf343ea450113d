// Instructions that only arrange values in tuples become copies, most of which placement then makes needless.
import type { Instruction } from '../../../mir/instruction.ts';
import type { SubRegisterIndex, VirtualRegister } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import type { Rule } from '../../../rewrite/rule.ts';
import { subclassWithSubRegister } from '../../../target/register-classes.ts';
import { findSubRegisterSpan, subRegisterAt, subRegisterIndexByNumber } from '../../../target/sub-registers.ts';
import { assemble, copyInto, partOf, rule, sourceAt, widthOf } from '../pieces.ts';
import type { Piece } from '../pieces.ts';

function indexAt(root: Instruction, position: number): SubRegisterIndex {
  const operand = root.operands[position];
  return operand.kind === 'subRegisterIndex'
    ? operand.index
    : subRegisterIndexByNumber(Number(root.immediate(position)))!;
}

/** A part that is no register in itself, such as SGPRs 1 and 2 of a tuple, is written dword by dword. */
function nameable({ registerClass }: VirtualRegister, [source, index]: Piece): Piece[] {
  if (index.bits <= 32 || subclassWithSubRegister(registerClass!, index)) return [[source, index]];
  return Array.from({ length: index.bits / 32 }, (_, dword) => [
    partOf(source, subRegisterAt(dword)),
    subRegisterAt(index.offset / 32 + dword),
  ]);
}

function assembleResult(build: Builder, root: Instruction, pieces: readonly Piece[]): void {
  const tuple = root.virtual(0);
  assemble(
    build,
    tuple,
    pieces.flatMap((piece) => nameable(tuple, piece)),
  );
}

/** The parts of the old tuple that an insertion leaves as they were. */
function keptPieces(root: Instruction): Piece[] {
  const old = sourceAt(root, 1);
  const inserted = indexAt(root, 3);
  const unit = Math.min(inserted.bits, 32);
  return Array.from({ length: widthOf(old) / unit }, (_, step) => findSubRegisterSpan(step * unit, unit)!)
    .filter(({ offset }) => offset < inserted.offset || offset >= inserted.offset + inserted.bits)
    .map((index) => [partOf(old, index), index]);
}

export const tupleRules: readonly Rule[] = [
  rule({
    id: 'allocate.sequence',
    opcodes: ['REG_SEQUENCE'],
    emit: (build, root) => {
      const count =
        (root.operands.filter((operand) => operand.kind !== 'register' || !operand.isImplicit).length - 1) / 2;
      assembleResult(
        build,
        root,
        Array.from({ length: count }, (_, part) => [sourceAt(root, 2 * part + 1), indexAt(root, 2 * part + 2)]),
      );
    },
    why: (root) =>
      `${root.register(0)} needs its parts side by side, so each is copied into place; a part that can live there from the start needs no move.`,
  }),
  rule({
    id: 'allocate.insert',
    opcodes: ['INSERT_SUBREG', 'SUBREG_TO_REG'],
    emit: (build, root) =>
      assembleResult(build, root, [
        ...(root.opcode === 'INSERT_SUBREG' ? keptPieces(root) : []),
        [sourceAt(root, 2), indexAt(root, 3)],
      ]),
    why: (root) =>
      `${root.register(0)} is put together by copies, with ${root.register(2)} as its ${indexAt(root, 3).name}.`,
  }),
  rule({
    id: 'allocate.extract',
    opcodes: ['EXTRACT_SUBREG'],
    emit: (build, root) => copyInto(build, root.virtual(0), partOf(sourceAt(root, 1), indexAt(root, 2))),
    why: (root) => `Taking the ${indexAt(root, 2).name} of ${root.register(1)} is a copy of that part.`,
  }),
];
