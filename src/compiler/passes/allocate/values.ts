import type { Liveness } from '../../analysis/liveness.ts';
import { reversePostOrder } from '../../analysis/control-flow.ts';
import { fileOf } from '../../analysis/pressure.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { perOpcode } from '../../target/opcodes.ts';
import { widthOf } from './pieces.ts';

const MAX_DWORDS = 32;

export function firstDwordOf({ subRegister }: RegisterOperand): number {
  return Math.floor((subRegister?.offset ?? 0) / 32);
}

/** The two sides of a copy within one register file. Between files, a copy always takes a move. */
export function sidesOfCopy(instruction: Instruction): [to: RegisterOperand, from: RegisterOperand] | undefined {
  if (instruction.opcode !== 'COPY') return undefined;
  const [to, from] = [instruction.operand(0, 'register'), instruction.operand(1, 'register')];
  const file = fileOf(to.register);
  return file && file === fileOf(from.register) && !from.isUndef ? [to, from] : undefined;
}

const isMove = perOpcode((opcode) =>
  /^(?:[SV]|AV)_MOV_B(?:32|64)(?:_e32|_e64|(?:_IMM)?_PSEUDO)?$|^V_ACCVGPR_WRITE_B32_e64$/.test(opcode),
);

export function movesConstant(instruction: Instruction): boolean {
  if (!isMove(instruction)) return false;
  const [, source, ...implicit] = instruction.operands;
  const isExec = (register: Register): boolean => !register.isVirtual && register.file === 'exec';
  return (
    source.kind === 'immediate' &&
    implicit.every((each) => each.kind === 'register' && !each.isDef && isExec(each.register))
  );
}

/**
 * Numbers the value in each dword of each register. A dword written once, by a copy of another such, has its number.
 * So have equal constants that are only copied, as the first values of phis are.
 */
export class Values {
  private readonly copied = new Map<number, number>();
  private readonly constants = new Map<string, VirtualRegister>();
  /** By register id, the dwords that are written more than once. */
  private readonly rewritten: Int32Array;

  constructor(fn: MachineFunction, liveness: Liveness) {
    this.rewritten = new Int32Array(fn.registers.length);
    const written = new Int32Array(fn.registers.length);
    const { accesses } = liveness;
    for (const instruction of fn.instructions) {
      for (let at = accesses.firstWrite(instruction); at < accesses.firstSource(instruction); at++) {
        const id = accesses.slots[at];
        if (id >= fn.registers.length) continue;
        this.rewritten[id] |= written[id] & accesses.lanes[at];
        written[id] |= accesses.lanes[at];
      }
    }
    // Outside SSA form a definition need not come before every use, so a copy may outlive the value that it copied.
    if (!fn.properties.isSSA) return;
    for (const block of reversePostOrder(fn)) {
      for (const instruction of block.instructions) {
        if (movesConstant(instruction)) this.noteConstant(instruction);
        else this.noteCopy(instruction);
      }
    }
  }

  of(register: Register, dword: number): number {
    if (!register.isVirtual) return -1;
    const own = register.id * MAX_DWORDS + dword;
    return this.copied.get(own) ?? own;
  }

  private noteConstant(move: Instruction): void {
    const result = move.operand(0, 'register');
    const { register } = result;
    if (!register.isVirtual || result.subRegister || result.isDead || register.definitions.length > 1) return;
    if (!register.users.every(({ opcode, isDebug }) => isDebug || opcode === 'COPY')) return;
    const key = `${move.opcode} ${move.immediate(1)} ${fileOf(register)}`;
    const first = this.constants.get(key) ?? register;
    this.constants.set(key, first);
    for (let dword = 0; dword < register.bits / 32; dword++)
      this.copied.set(register.id * MAX_DWORDS + dword, this.of(first, dword));
  }

  private noteCopy(instruction: Instruction): void {
    const [to, from] = sidesOfCopy(instruction) ?? [];
    if (!to?.register.isVirtual || !from?.register.isVirtual || widthOf(to) !== widthOf(from) || widthOf(to) < 32)
      return;
    for (let step = 0; step < widthOf(to) / 32; step++) {
      const [toDword, fromDword] = [firstDwordOf(to) + step, firstDwordOf(from) + step];
      if (this.isRewritten(to.register, toDword) || this.isRewritten(from.register, fromDword)) continue;
      this.copied.set(to.register.id * MAX_DWORDS + toDword, this.of(from.register, fromDword));
    }
  }

  private isRewritten({ id }: VirtualRegister, dword: number): boolean {
    return ((this.rewritten[id] >> dword) & 1) === 1;
  }
}
