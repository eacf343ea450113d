import type { MachineFunction } from '../../../mir/function.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import type { ValueKey } from '../../../rewrite/value-key.ts';
import { ValueTable } from '../../../rewrite/value-table.ts';

const FIRST_CAPACITY = 128;

/**
 * In this pass LLVM edits instructions without telling its hash table, which leaves them filed under their old values.
 * They can be found again once the table has doubled, as everything is then filed anew. But the table keeps its size
 * from earlier functions and passes, so whether such an instruction is reused does not follow from the function.
 */
export class StaleValueTable extends ValueTable {
  private readonly misfiled = new Set<Instruction>();
  private readonly refiled = new Set<Instruction>();
  private capacity = FIRST_CAPACITY;

  constructor(fn: MachineFunction, optimizes: boolean) {
    super(fn, optimizes);
    while (this.size > this.capacity) this.capacity *= 2;
  }

  override find(key: ValueKey): Instruction | undefined {
    const found = super.find(key);
    if (!found || !this.refiled.has(found)) return found;
    throw new NotModelled(`whether llc reuses an edited ${found.opcode}, which depends on what it compiled before`);
  }

  override created(instruction: Instruction): void {
    if (!this.opcodes.has(instruction.opcode) || instruction.defCount > 1) return;
    this.enter(instruction);
    if (this.size + this.misfiled.size <= this.capacity) return;
    this.capacity *= 2;
    for (const each of this.misfiled) {
      this.enter(each);
      this.refiled.add(each);
      if (this.has(each)) this.misfiled.delete(each);
    }
  }

  override changed(instruction: Instruction): void {
    if (!this.has(instruction)) return;
    this.erasing(instruction);
    this.misfiled.add(instruction);
  }

  override erasing(instruction: Instruction): void {
    super.erasing(instruction);
    this.misfiled.delete(instruction);
  }
}
