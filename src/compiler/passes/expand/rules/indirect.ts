// Reading and writing the element of a tuple that a register picks.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName, Stem } from '../../../mir/names.ts';
import { use, withFlags } from '../../../mir/operands.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import type { Builder, Source } from '../../../rewrite/builder.ts';
import { opcodeInfo } from '../../../target/opcodes.ts';
import { MODE, shortName, subRegisterOf, TUPLE_WIDTHS } from '../../../target/physical-registers.ts';
import { subRegisterIndexByNumber } from '../../../target/sub-registers.ts';
import { bundle } from '../bundle.ts';
import { implicitDef, implicitUse, physical, rule } from '../context.ts';
import type { ExpandRule } from '../context.ts';

/** Which operand of the instructions that follow S_SET_GPR_IDX_ON gets the index added. */
const INDEXED = { source: 1, destination: 8 };

const RELATIVE_WRITES = [
  ['vgpr', 'V_INDIRECT_REG_WRITE_MOVREL_B32', 'V_MOVRELD_B32_e32'],
  ['sgpr', 'S_INDIRECT_REG_WRITE_MOVREL_B32', 'S_MOVRELD_B32'],
  ['sgpr-pair', 'S_INDIRECT_REG_WRITE_MOVREL_B64', 'S_MOVRELD_B64'],
] as const;

const everyWidth = (stem: Stem<'', '_V2'>): OpcodeName[] =>
  TUPLE_WIDTHS.flatMap((width) => opcodeInfo(`${stem}_V${width}`)?.name ?? []);

/** The register that an index of 0 picks. The pseudo gives it as a sub-register's number. */
function baseOf(root: Instruction, numberAt: number): PhysicalRegister {
  const vector = physical(root, 1);
  return subRegisterOf(vector, subRegisterIndexByNumber(Number(root.immediate(numberAt)))!) ?? vector;
}

/** Any register of the tuple may change and the rest are kept, so the whole is both written and read. */
function emitWrite(build: Builder, root: Instruction, opcode: OpcodeName, base: PhysicalRegister): Instruction {
  const vector = physical(root, 0);
  const write = build.emit(opcode, [], [use(base, { isUndef: true }), root.operands[2]]);
  const { isUndef } = root.operand(1, 'register');
  const whole = [implicitDef(vector), implicitUse(vector, { isUndef, tiedTo: write.operands.length })];
  build.edit(write, { operands: [...write.operands, ...whole] });
  return write;
}

function inIndexMode(build: Builder, index: Source, indexed: number, emitMove: () => Instruction): void {
  const start = build.emit('S_SET_GPR_IDX_ON', [], [index, indexed]);
  const modeAt = start.operands.findIndex((operand) => operand.kind === 'register' && operand.register === MODE);
  build.setOperand(start, modeAt, withFlags(start.operand(modeAt, 'register'), { isUndef: true }));
  bundle(build, [start, emitMove(), build.emit('S_SET_GPR_IDX_OFF', [], [])]);
}

export const indirectRules: readonly ExpandRule[] = [
  ...RELATIVE_WRITES.map(([element, stem, opcode]) =>
    rule({
      id: `expand.indirect.write-relative.${element}`,
      opcodes: everyWidth(stem),
      emit: (build, root) => void emitWrite(build, root, opcode, baseOf(root, 3)),
      why: (root) =>
        `${opcode} writes the register that lies M0 places after ${shortName(baseOf(root, 3))}, which may be any of ${shortName(physical(root, 0))}.`,
    }),
  ),
  rule({
    id: 'expand.indirect.write-indexed',
    opcodes: everyWidth('V_INDIRECT_REG_WRITE_GPR_IDX_B32'),
    emit: (build, root) =>
      inIndexMode(build, root.operands[3], INDEXED.destination, () =>
        emitWrite(build, root, 'V_MOV_B32_indirect_write', baseOf(root, 4)),
      ),
    why: (root) =>
      `While index mode is on, a move to ${shortName(baseOf(root, 4))} lands ${shortName(physical(root, 3))} places further on; the bundle keeps other instructions out of that mode.`,
  }),
  rule({
    id: 'expand.indirect.read-indexed',
    opcodes: everyWidth('V_INDIRECT_REG_READ_GPR_IDX_B32'),
    emit: (build, root) => {
      const implicit = [implicitUse(physical(root, 1), { isUndef: root.operand(1, 'register').isUndef })];
      const base = use(baseOf(root, 3), { isUndef: true });
      inIndexMode(build, physical(root, 2), INDEXED.source, () =>
        build.emit('V_MOV_B32_indirect_read', [physical(root, 0)], [base], { implicit }),
      );
    },
    why: (root) =>
      `While index mode is on, a move from ${shortName(baseOf(root, 3))} reads ${shortName(physical(root, 2))} places further on; the bundle keeps other instructions out of that mode.`,
  }),
];
