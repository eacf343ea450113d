import type { MachineFunction } from '../mir/function.ts';
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Operand } from '../mir/operands.ts';
import type { ChangeObserver, RegisterTraits } from './builder.ts';

const VALUE_OPCODES: ReadonlySet<string> = new Set(['G_CONSTANT', 'G_FCONSTANT', 'G_IMPLICIT_DEF']);

/** The opcodes of which LLVM reuses an equal instruction rather than making a second. */
const REUSABLE_OPCODES: ReadonlySet<string> = new Set(
  `CONSTANT FCONSTANT IMPLICIT_DEF ADD SUB MUL UDIV SDIV UREM SREM AND OR XOR SHL LSHR ASHR PTR_ADD SELECT
   ZEXT SEXT ANYEXT TRUNC SEXT_INREG UNMERGE_VALUES EXTRACT BUILD_VECTOR BUILD_VECTOR_TRUNC
   FADD FSUB FMUL FDIV FABS FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE`
    .split(/\s+/)
    .map((name) => `G_${name}`),
);

/** Equal for instructions of one block that compute the same thing. */
export function valueKey(
  block: Block,
  opcode: string,
  results: readonly RegisterTraits[],
  sources: readonly Operand[],
  flags: number,
): string {
  let key = `${block.number} ${opcode} ${flags}`;
  for (const { type, bank, registerClass } of results) key += ` ${type?.text}${bank ?? registerClass?.name ?? ''}`;
  for (const source of sources) key += `,${operandKey(source)}`;
  return key;
}

function operandKey(operand: Operand): string {
  if (operand.kind === 'register') return operand.register.name;
  if (operand.kind === 'float') return `${operand.format}${operand.pattern}`;
  return 'value' in operand ? `${operand.value}` : operand.kind;
}

function keyOf({ block, opcode, results, operands, flags }: Instruction): string {
  return valueKey(block!, opcode, results, operands.slice(results.length), flags);
}

/**
 * Which instruction computes each value. The first one entered stands for its value until it is changed or erased.
 * New and edited instructions are entered at the next lookup, newest first, and that order picks among equals.
 */
export class ValueTable implements ChangeObserver {
  private readonly byKey = new Map<string, Instruction>();
  private readonly keys = new Map<Instruction, string>();
  private readonly pending = new Set<Instruction>();

  /** Under `-O0`, only constants and undefined values are reused. */
  readonly opcodes: ReadonlySet<string>;

  constructor(fn: MachineFunction, optimizes: boolean) {
    this.opcodes = optimizes ? REUSABLE_OPCODES : VALUE_OPCODES;
    for (const instruction of fn.instructions) if (this.opcodes.has(instruction.opcode)) this.enter(instruction);
  }

  find(key: string): Instruction | undefined {
    if (this.pending.size > 0) {
      for (const instruction of [...this.pending].reverse()) this.enter(instruction);
      this.pending.clear();
    }
    const found = this.byKey.get(key);
    // A register's type or bank, or the block, can change with no notice to observers.
    if (!found || keyOf(found) === key) return found;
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
    this.pending.delete(instruction);
    const key = this.keys.get(instruction);
    if (key === undefined) return;
    this.byKey.delete(key);
    this.keys.delete(instruction);
  }

  private enter(instruction: Instruction): void {
    const key = keyOf(instruction);
    if (this.byKey.has(key)) return;
    this.byKey.set(key, instruction);
    this.keys.set(instruction, key);
  }
}
