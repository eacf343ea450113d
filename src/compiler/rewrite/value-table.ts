import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { ChangeObserver } from './builder.ts';
import { ValueKey } from './value-key.ts';

const VALUE_OPCODES: ReadonlySet<string> = new Set(['G_CONSTANT', 'G_FCONSTANT', 'G_IMPLICIT_DEF']);

/** The opcodes of which LLVM reuses an equal instruction rather than making a second. */
const REUSABLE_OPCODES: ReadonlySet<string> = new Set(
  `CONSTANT FCONSTANT IMPLICIT_DEF ADD SUB MUL UDIV SDIV UREM SREM AND OR XOR SHL LSHR ASHR PTR_ADD SELECT
   ZEXT SEXT ANYEXT TRUNC SEXT_INREG UNMERGE_VALUES EXTRACT BUILD_VECTOR BUILD_VECTOR_TRUNC
   FADD FSUB FMUL FDIV FABS FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE`
    .split(/\s+/)
    .map((name) => `G_${name}`),
);

/**
 * Which instruction computes each value. The first one entered stands for its value until it is changed or erased.
 * New and edited instructions are entered at the next lookup, newest first, and that order picks among equals.
 */
export class ValueTable implements ChangeObserver {
  private readonly byHash = new Map<number, ValueKey>();
  /** By instruction id. */
  private readonly entries: (ValueKey | undefined)[];
  private readonly pending = new Set<Instruction>();

  /** Under `-O0`, only constants and undefined values are reused. */
  readonly opcodes: ReadonlySet<string>;

  constructor(fn: MachineFunction, optimizes: boolean) {
    this.opcodes = optimizes ? REUSABLE_OPCODES : VALUE_OPCODES;
    this.entries = new Array(fn.nextInstructionId);
    for (const block of fn.blocks) {
      for (let each = block.first; each; each = each.next) if (this.opcodes.has(each.opcode)) this.enter(each);
    }
  }

  find(key: ValueKey): Instruction | undefined {
    if (this.pending.size > 0) {
      for (const instruction of [...this.pending].reverse()) this.enter(instruction);
      this.pending.clear();
    }
    const found = lookUp(this.byHash.get(key.hash), key);
    // A register's type or bank, or the block, can change with no notice to observers.
    if (!found || ValueKey.of(found).equals(key)) return found;
    this.erasing(found);
    return undefined;
  }

  created(instruction: Instruction): void {
    if (this.opcodes.has(instruction.opcode)) this.pending.add(instruction);
  }

  changed(instruction: Instruction): void {
    this.erasing(instruction);
    this.created(instruction);
  }

  erasing(instruction: Instruction): void {
    if (this.pending.size > 0) this.pending.delete(instruction);
    const entry = instruction.id < this.entries.length ? this.entries[instruction.id] : undefined;
    if (!entry) return;
    this.entries[instruction.id] = undefined;
    const { hash } = entry;
    let previous = this.byHash.get(hash)!;
    if (previous !== entry) {
      while (previous.next !== entry) previous = previous.next!;
      previous.next = entry.next;
    } else if (entry.next) this.byHash.set(hash, entry.next);
    else this.byHash.delete(hash);
  }

  private enter(instruction: Instruction): void {
    const key = ValueKey.of(instruction);
    const next = this.byHash.get(key.hash);
    if (lookUp(next, key)) return;
    key.instruction = instruction;
    key.next = next;
    this.byHash.set(key.hash, key);
    while (this.entries.length <= instruction.id) this.entries.push(undefined);
    this.entries[instruction.id] = key;
  }
}

function lookUp(entry: ValueKey | undefined, key: ValueKey): Instruction | undefined {
  while (entry && !entry.equals(key)) entry = entry.next;
  return entry?.instruction;
}
