// gfx908 can write an AGPR only from a VGPR or a constant. These are the ways round that, within one block.
import { agprCopyVgpr } from '../../analysis/agpr-copy-vgpr.ts';
import { budgetOf } from '../../analysis/budget.ts';
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { tuple } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

/** Consecutive AGPRs take turns with this many VGPRs, which hides the wait between a VGPR's write and its read. */
const TURNS = 3;
const FILE_SIZE = 256;
const BUDGET_ATTRIBUTES = ['amdgpu-num-vgpr', 'amdgpu-agpr-alloc'];

function* registerOperands(
  instruction: Instruction,
): Generator<{ register: PhysicalRegister; isDef: boolean; isUndef: boolean }> {
  for (const operand of instruction.operands) {
    if (operand.kind !== 'register' || operand.register.isVirtual) continue;
    yield { register: operand.register, isDef: operand.isDef, isUndef: operand.isUndef };
  }
}

const dwordsOf = ({ file, first, count }: PhysicalRegister): string[] =>
  Array.from({ length: count }, (_, dword) => `${file}${first + dword}`);

export class AgprRoutes {
  private spares: Map<Instruction, PhysicalRegister[]> | undefined;
  private readonly lastWriters = new Map<string, Instruction>();
  private lastSeen: Instruction | undefined;
  private lastCall: Instruction | undefined;

  constructor(
    private readonly block: Block,
    private readonly target: Subtarget,
  ) {}

  /** The V_ACCVGPR_WRITE that last set `agpr` before `copy`, if its source still holds the same value. */
  reusableWrite(agpr: PhysicalRegister, copy: Instruction): Instruction | undefined {
    this.catchUp(copy);
    const write = this.lastWriters.get(dwordsOf(agpr)[0]);
    if (write?.opcode !== 'V_ACCVGPR_WRITE_B32_e64' || write.register(0) !== agpr) return undefined;
    const source = write.operands[1];
    const isRegister = source.kind === 'register' && !source.register.isVirtual;
    const spoilers = [this.lastCall, isRegister ? this.lastWriters.get(dwordsOf(source.register)[0]) : undefined];
    return spoilers.some((spoiler) => spoiler && !this.block.precedes(spoiler, write)) ? undefined : write;
  }

  /** The VGPR through which `copy` passes the value for `agpr`. */
  spareFor(agpr: PhysicalRegister, copy: Instruction): PhysicalRegister {
    const fn = this.block.parent;
    const limit = BUDGET_ATTRIBUTES.find((name) => fn.ir.attributes.has(name));
    if (limit) throw new NotModelled(`a copy through a spare VGPR under the attribute "${limit}"`);
    const reserved = agprCopyVgpr(fn, this.target);
    this.spares ??= this.findSpares(budgetOf(fn.ir, this.target).vgpr.registers, reserved);
    return (
      this.spares
        .get(copy)!
        .slice(0, agpr.first % TURNS)
        .at(-1) ?? reserved
    );
  }

  private catchUp(end: Instruction): void {
    for (let next = this.lastSeen ? this.lastSeen.next : this.block.first; next && next !== end; next = next.next) {
      this.lastSeen = next;
      if (next.opcode.startsWith('SI_CALL')) this.lastCall = next;
      for (const { register, isDef } of registerOperands(next)) {
        if (isDef) for (const dword of dwordsOf(register)) this.lastWriters.set(dword, next);
      }
    }
  }

  /** For each copy, the lowest VGPRs that it does not touch and that are dead after it. */
  private findSpares(budget: number, reserved: PhysicalRegister): Map<Instruction, PhysicalRegister[]> {
    const spares = new Map<Instruction, PhysicalRegister[]>();
    const isLive = new Array<boolean>(FILE_SIZE).fill(false);
    const mark = ({ file, first, count }: PhysicalRegister, value: boolean): void => {
      if (file === 'vgpr') isLive.fill(value, first, first + count);
    };
    for (const { liveIns } of this.block.successors) for (const { register } of liveIns) mark(register, true);
    for (let instruction = this.block.last; instruction; instruction = instruction.previous) {
      const operands = [...registerOperands(instruction)];
      if (instruction.opcode === 'COPY' || instruction.opcode === 'SUBREG_TO_REG') {
        const free: PhysicalRegister[] = [];
        for (let number = 0; number < budget && free.length < TURNS - 1; number++) {
          const vgpr = tuple('vgpr', number);
          if (!isLive[number] && vgpr !== reserved && !operands.some(({ register }) => register.overlaps(vgpr)))
            free.push(vgpr);
        }
        spares.set(instruction, free);
      }
      for (const { register, isDef } of operands) if (isDef) mark(register, false);
      for (const { register, isDef, isUndef } of operands) if (!isDef && !isUndef) mark(register, true);
    }
    return spares;
  }
}
