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

const ABSENT = -1;

/**
 * Which instruction computes each value. The first one entered stands for its value until it is changed or erased.
 * New and edited instructions are entered at the next lookup, newest first, and that order picks among equals.
 */
export class ValueTable implements ChangeObserver {
  private readonly byHash = new Map<number, Instruction>();
  // The entries, by instruction id. An object for each would give the collector one more thing to copy per instruction.
  private readonly hashes: number[];
  private readonly nextWithHash: (Instruction | undefined)[];
  /** An instruction's block, and its results' types and banks, can change with no notice to observers. */
  private readonly blockNumbers: number[];
  private readonly results: string[];
  private readonly pending = new Set<Instruction>();
  /** How many instructions are entered. */
  protected size = 0;

  /** Under `-O0`, only constants and undefined values are reused. */
  readonly opcodes: ReadonlySet<string>;

  constructor(fn: MachineFunction, optimizes: boolean) {
    this.opcodes = optimizes ? REUSABLE_OPCODES : VALUE_OPCODES;
    this.hashes = Array(fn.nextInstructionId).fill(ABSENT);
    this.nextWithHash = Array(fn.nextInstructionId).fill(undefined);
    this.blockNumbers = this.hashes.slice();
    this.results = Array(fn.nextInstructionId).fill('');
    for (const block of fn.blocks) {
      for (let each = block.first; each; each = each.next) if (this.opcodes.has(each.opcode)) this.enter(each);
    }
  }

  find(key: ValueKey): Instruction | undefined {
    if (this.pending.size > 0) {
      for (const instruction of [...this.pending].reverse()) this.enter(instruction);
      this.pending.clear();
    }
    const found = this.lookUp(this.byHash.get(key.hash), key);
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
    if (!this.has(instruction)) return;
    const { id } = instruction;
    const hash = this.hashes[id];
    this.hashes[id] = ABSENT;
    this.size--;
    const next = this.nextWithHash[id];
    let previous = this.byHash.get(hash)!;
    if (previous !== instruction) {
      while (this.nextWithHash[previous.id] !== instruction) previous = this.nextWithHash[previous.id]!;
      this.nextWithHash[previous.id] = next;
    } else if (next) this.byHash.set(hash, next);
    else this.byHash.delete(hash);
  }

  protected has({ id }: Instruction): boolean {
    return id < this.hashes.length && this.hashes[id] !== ABSENT;
  }

  protected enter(instruction: Instruction): void {
    const key = ValueKey.of(instruction);
    const first = this.byHash.get(key.hash);
    if (this.lookUp(first, key)) return;
    this.byHash.set(key.hash, instruction);
    this.size++;
    const { id } = instruction;
    while (this.hashes.length <= id) {
      this.hashes.push(ABSENT);
      this.nextWithHash.push(undefined);
      this.blockNumbers.push(ABSENT);
      this.results.push('');
    }
    this.hashes[id] = key.hash;
    this.nextWithHash[id] = first;
    this.blockNumbers[id] = key.blockNumber;
    this.results[id] = key.results;
  }

  /** Goes by what each instruction was when it was entered. */
  private lookUp(first: Instruction | undefined, key: ValueKey): Instruction | undefined {
    for (let each = first; each; each = this.nextWithHash[each.id]) {
      const isAlike = this.blockNumbers[each.id] === key.blockNumber && this.results[each.id] === key.results;
      if (isAlike && ValueKey.of(each).hasOperationOf(key)) return each;
    }
    return undefined;
  }
}
