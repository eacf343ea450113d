// gfx950 computes any function of three values' bits in one instruction, from a table of its eight answers.
import type { Instruction } from '../../../../mir/instruction.ts';
import { definitionOf, directConstantOf, producer, throughCopies } from '../../../../mir/look.ts';
import type { MachineOpcode, OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32 } from '../../../../mir/types.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { compute } from '../../sequences.ts';

const COMBINERS = new Map<OpcodeName, (left: number, right: number) => number>([
  ['G_AND', (left, right) => left & right],
  ['G_OR', (left, right) => left | right],
  ['G_XOR', (left, right) => left ^ right],
]);

/** The table of each input taken alone. */
const COLUMNS = [0xf0, 0xcc, 0xaa];
const ALWAYS = 0xff;
const MAX_OPERATIONS = 2000;

/** Grows a tree of logic downwards for as long as it has no more than three inputs. */
class LogicTree {
  inputs: Register[] = [];
  operations = 0;
  readonly table: number;

  constructor(root: Register) {
    this.table = this.absorb(root) ?? 0;
  }

  private absorb(result: Register): number | undefined {
    const combine = result.definition && COMBINERS.get(result.definition.opcode);
    if (!combine) return undefined;
    const operands = result.definition!.sources.map(throughCopies);
    const before = [...this.inputs];
    const left = this.admit(operands[0], result);
    const right = left === undefined ? undefined : this.admit(operands[1], result);
    if (left === undefined || right === undefined) {
      this.inputs = before;
      return undefined;
    }
    definitionOf(result);
    if (++this.operations > MAX_OPERATIONS) throw new NotModelled(`a tree of over ${MAX_OPERATIONS} logic operations`);
    return combine(this.absorb(operands[0]) ?? left, this.absorb(operands[1]) ?? right);
  }

  /** The table of one operand of `reader`, which gives up its own place among the inputs to it. */
  private admit(operand: Register, reader: Register): number | undefined {
    const value = directConstantOf(operand);
    if (value === 0n || value === -1n) return value ? ALWAYS : 0;
    const found = this.inputs.findIndex((input) => input === operand || input === reader);
    const place = found < 0 ? this.inputs.length : found;
    if (place < COLUMNS.length) {
      this.inputs[place] = operand;
      return COLUMNS[place];
    }
    const inverted = invertedBy(operand);
    const column = inverted && COLUMNS[this.inputs.indexOf(inverted)];
    return column && ALWAYS ^ column;
  }
}

function invertedBy(register: Register): Register | undefined {
  const sources = producer(register, 'G_XOR')?.sources ?? [];
  const ones = sources.findLastIndex((source) => directConstantOf(source) === -1n);
  return ones < 0 ? undefined : throughCopies(sources[1 - ones]);
}

function hasOwnInstruction(root: Instruction): boolean {
  const inner = root.sources.map(({ definition }) => definition?.opcode);
  if (root.opcode === 'G_XOR') return inner.includes('G_XOR');
  return root.opcode === 'G_OR' && (inner.includes('G_OR') || inner.includes('G_AND'));
}

const PAYS: SelectGuard<LogicTree> = {
  holds: (root, _context, { operations, inputs }) =>
    inputs.length > 0 && (operations >= 4 || (operations === 2 && root.type(0) === S32 && !hasOwnInstruction(root))),
  whyNot: (_root, _context, { operations }) =>
    `It would replace ${operations} of them. LLVM wants four or more, or two that have no instruction of their own.`,
};

function growTree(root: Instruction, { target }: SelectContext): LogicTree | undefined {
  return target.has('bitop3-insts') ? new LogicTree(root.register(0)) : undefined;
}

function truthTable(name: string, opcode: MachineOpcode, ...guards: SelectGuard[]): SelectRule {
  return rule({
    id: `select.logic.${name}`,
    inheritsNothing: true,
    opcodes: [...COMBINERS.keys()],
    shape: 'a GPU with V_BITOP3',
    match: growTree,
    mismatch: (_root, { target }) => `this is ${target.name}`,
    guards: [onBank(0, 'vgpr'), ...guards, PAYS],
    emit(build, { inputs, table }, { target }, root) {
      if (root.type(0).bits > 32) throw new NotModelled(`a tree of logic on ${root.type(0)} in VGPRs`);
      let room = target.constantBusLimit(opcode);
      const sources = inputs.map((input) =>
        bankOf(input) === 'sgpr' && room-- <= 0 ? build.copy(VGPR_32, input) : input,
      );
      const padded = COLUMNS.map((_, place) => sources[place] ?? sources[0]);
      compute(build, opcode, root.register(0), padded, { bitop3: table });
    },
    why: ({ operations, inputs, table }) =>
      `These ${operations} logic operations read only ${inputs.join(', ')}, so one instruction with the truth table 0x${table.toString(16)} does them all.`,
  });
}

export const truthTableRules: readonly SelectRule[] = [
  truthTable('truth-table', 'V_BITOP3_B32_e64', typed(0, S32)),
  // LLVM takes any type but s32 for one of 16 bits.
  truthTable('truth-table-half', 'V_BITOP3_B16_e64'),
];
