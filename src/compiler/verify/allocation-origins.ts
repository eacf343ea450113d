// For the allocation checker: where each half-dword that a function in SSA form reads was first made.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister, Register, SubRegisterIndex } from '../mir/registers.ts';
import { bankOf } from '../target/register-classes.ts';
import { subRegisterIndexByNumber } from '../target/sub-registers.ts';

/** Names one half-dword of one result, phi or incoming register. Undefined stands for a value that may be anything. */
export type Origin = string | undefined;

/** The half-dwords of a physical register in the three big files. Allocation has no say over special registers. */
export function cellsOf({ file, first, count, half }: PhysicalRegister): string[] {
  if (!/^[sva]gpr$/.test(file)) return [];
  const start = 2 * first + (half === 'hi16' ? 1 : 0);
  return Array.from({ length: half ? 1 : 2 * count }, (_, step) => `${file} ${start + step}`);
}

const halvesIn = ({ register, subRegister }: RegisterOperand): number =>
  (subRegister?.bits ?? register.registerClass?.bits ?? register.bits) / 16;

const isFollowed = (register: Register): boolean => register.isVirtual || cellsOf(register).length > 0;

/** For a move of a constant: the origin of a half-dword of its result, which every move like it shares. */
export function constantIn({ opcode, operands }: Instruction): ((half: number) => string) | undefined {
  const [to, from] = operands;
  if (from?.kind !== 'immediate' || to.kind !== 'register' || !isFollowed(to.register)) return undefined;
  if (!/^(?:[SV]|AV)_MOV_B(?:32|64)(?:_e\d+|(?:_IMM)?_PSEUDO)?$|^V_ACCVGPR_WRITE_B32/.test(opcode)) return undefined;
  return (half) => `${opcode} ${from.value} ${half}`;
}

/** Whether it only hands on values or constants. A copy to another file does more: it fills the active lanes. */
export function onlyRearranges(instruction: Instruction): boolean {
  if (constantIn(instruction)) return true;
  if (instruction.opcode !== 'COPY')
    return /^(PHI|REG_SEQUENCE|(INSERT|EXTRACT)_SUBREG|SUBREG_TO_REG|IMPLICIT_DEF)$/.test(instruction.opcode);
  const [to, from] = [instruction.register(0), instruction.register(1)];
  return (
    isFollowed(to) && isFollowed(from) && bankOf(to)?.replace('vcc', 'sgpr') === bankOf(from)?.replace('vcc', 'sgpr')
  );
}

export function madeBy({ id }: Instruction, index: number, half: number): string {
  return `${id}.${index}.${half}`;
}

export function arrivingAt({ number }: Block, cell: string): string {
  return `bb.${number} ${cell}`;
}

export class Origins {
  private readonly virtuals = new Map<Register, Origin[]>();
  /** By instruction id and operand index. */
  private readonly reads = new Map<string, Origin[]>();
  /** The physical cells that some later block reads before it writes them. Reserved registers are no live-ins. */
  private readonly carried = new Set<string>();
  private readonly physicalsAtEnd = new Map<Block, Map<string, Origin>>();

  /** `blocks` must have each block after those that dominate it. */
  constructor(blocks: MachineFunction['blocks']) {
    for (const block of blocks) {
      const physicals = new Map<string, Origin>();
      this.physicalsAtEnd.set(block, physicals);
      for (const instruction of block.instructions) this.follow(instruction, block, physicals);
    }
  }

  readBy({ id }: Instruction, index: number): readonly Origin[] {
    return this.reads.get(`${id}.${index}`) ?? [];
  }

  /** The origins that begin at `block`, each with the origin that it has when control comes from `predecessor`. */
  renamings(predecessor: Block, block: Block): [fresh: string, old: Origin][] {
    const atEnd = this.physicalsAtEnd.get(predecessor)!;
    const renamings = [
      ...new Set([...this.carried, ...block.liveIns.flatMap(({ register }) => cellsOf(register))]),
    ].map((cell): [string, Origin] => [
      arrivingAt(block, cell),
      atEnd.has(cell) ? atEnd.get(cell) : arrivingAt(predecessor, cell),
    ]);
    for (let phi = block.first; phi?.isPhi; phi = phi.next) {
      const blockAt = phi.operands.findIndex((operand) => operand.kind === 'block' && operand.block === predecessor);
      const incoming = this.read(phi.operand(blockAt - 1, 'register'), predecessor, atEnd);
      for (let half = 0; half < halvesIn(phi.operand(0, 'register')); half++)
        renamings.push([madeBy(phi, 0, half), incoming[half]]);
    }
    return renamings;
  }

  private read(
    { register, subRegister, isUndef }: RegisterOperand,
    block: Block,
    physicals: Map<string, Origin>,
  ): Origin[] {
    if (isUndef) return [];
    if (register.isVirtual) return slice(this.virtuals.get(register) ?? [], subRegister);
    return cellsOf(register).map((cell) => {
      if (physicals.has(cell)) return physicals.get(cell);
      if (block.predecessors.length > 0) this.carried.add(cell);
      return arrivingAt(block, cell);
    });
  }

  private follow(instruction: Instruction, block: Block, physicals: Map<string, Origin>): void {
    const registers = [...instruction.operands.entries()].filter(
      (entry): entry is [number, RegisterOperand] => entry[1].kind === 'register',
    );
    for (const [index, operand] of registers) {
      if (!operand.isDef) this.reads.set(`${instruction.id}.${index}`, this.read(operand, block, physicals));
    }
    for (const [index, operand] of registers.filter(([, { isDef }]) => isDef)) {
      const isFresh = instruction.isPhi || !onlyRearranges(instruction);
      const handedOn = isFresh ? undefined : this.rearranged(instruction);
      const origins = Array.from({ length: halvesIn(operand) }, (_, half) =>
        handedOn ? handedOn[half] : madeBy(instruction, index, half),
      );
      if (operand.register.isVirtual) this.virtuals.set(operand.register, origins);
      else cellsOf(operand.register).forEach((cell, half) => physicals.set(cell, origins[half]));
    }
  }

  private rearranged(instruction: Instruction): readonly Origin[] {
    const { opcode, operands } = instruction;
    const constant = constantIn(instruction);
    if (constant)
      return Array.from({ length: halvesIn(instruction.operand(0, 'register')) }, (_, half) => constant(half));
    if (opcode === 'IMPLICIT_DEF') return [];
    if (opcode === 'COPY') return this.readBy(instruction, 1);
    if (opcode === 'EXTRACT_SUBREG') return slice(this.readBy(instruction, 1), indexAt(instruction, 2));
    const origins = opcode === 'INSERT_SUBREG' ? [...this.readBy(instruction, 1)] : [];
    for (let position = opcode === 'REG_SEQUENCE' ? 1 : 2; position + 1 < operands.length; position += 2) {
      const { offset, bits } = indexAt(instruction, position + 1);
      for (let half = 0; half < bits / 16; half++)
        origins[offset / 16 + half] = this.readBy(instruction, position)[half];
    }
    return origins;
  }
}

function slice(origins: readonly Origin[], index: SubRegisterIndex | undefined): Origin[] {
  return index ? origins.slice(index.offset / 16, (index.offset + index.bits) / 16) : [...origins];
}

function indexAt(instruction: Instruction, position: number): SubRegisterIndex {
  const operand = instruction.operands[position];
  return operand.kind === 'subRegisterIndex'
    ? operand.index
    : subRegisterIndexByNumber(Number(instruction.immediate(position)))!;
}
