// Proves that an allocated function reads, at every operand and on every path, the value that it read before.
// It tracks what each register is sure to hold, and knows nothing of liveness or of how registers were chosen.
import { leavesToCaller } from '../analysis/calls.ts';
import { reversePostOrder } from '../analysis/control-flow.ts';
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Operand } from '../mir/operands.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { opcodeInfo } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { cellsDestroyedBy, owedBy } from './allocation-calls.ts';
import { arrivingAt, cellsOf, constantIn, madeBy, onlyRearranges, Origins } from './allocation-origins.ts';
import { laneFaults, slotFaults, transferOf } from './allocation-spills.ts';
import type { Transfer } from './allocation-spills.ts';

/** For each half-dword of a physical register, a spill slot or a lane, the origins of the values that it is sure to equal. */
type Contents = Map<string, ReadonlySet<string>>;

const cellsAt = (operand: Operand | undefined): string[] =>
  operand?.kind === 'register' && !operand.register.isVirtual ? cellsOf(operand.register) : [];

function forget(contents: Contents, stale: ReadonlySet<string>): void {
  for (const [cell, held] of contents) {
    const kept = [...held].filter((origin) => !stale.has(origin));
    if (kept.length < held.size) contents.set(cell, new Set(kept));
  }
}

/** Keeps in `contents` only what `other` holds too. Returns whether anything went. */
function narrow(contents: Contents, other: Contents): boolean {
  let isChanged = false;
  for (const [cell, held] of contents) {
    const kept = [...held].filter((origin) => other.get(cell)?.has(origin));
    isChanged ||= kept.length < held.size;
    contents.set(cell, new Set(kept));
  }
  return isChanged;
}

class AllocationCheck {
  private readonly origins: Origins;
  /** The instructions that do real work, by id. The allocated function has them under the same ids. */
  private readonly originals: Map<number, Instruction>;
  private readonly twins: Map<Block, Block>;
  private readonly allCells: Set<string>;
  private readonly transfers: readonly Transfer[];
  private readonly owed: readonly PhysicalRegister[];

  constructor(
    private readonly before: MachineFunction,
    private readonly after: MachineFunction,
    target: Subtarget,
  ) {
    this.transfers = after.instructions.flatMap((each) => transferOf(each) ?? []);
    this.owed = owedBy(after, target);
    this.origins = new Origins(reversePostOrder(before));
    this.originals = new Map(
      before.instructions.filter((each) => !onlyRearranges(each)).map((each) => [each.id, each]),
    );
    this.twins = new Map(before.blocks.map((block, index) => [block, after.blocks[index]]));
    this.allCells = new Set(
      after.instructions.flatMap((each) => [...each.operands.flatMap(cellsAt), ...(transferOf(each)?.shelter ?? [])]),
    );
    for (const cell of this.owed.flatMap(cellsOf)) this.allCells.add(cell);
  }

  faults(): string[] {
    const faults = this.before.blocks.flatMap((block) => this.faultsOfForm(block));
    const added = this.after.instructions.filter(({ id }) => !this.originals.has(id));
    faults.push(...slotFaults(this.after, added), ...laneFaults(this.after, added));
    if (faults.length > 0) return faults;
    for (const [block, contents] of this.contentsOnEntry()) this.run(block, contents, faults);
    return faults;
  }

  private faultsOfForm(block: Block): string[] {
    const { instructions } = this.twins.get(block)!;
    const workIn = (list: Instruction[]): string =>
      list.flatMap(({ id, opcode }) => (this.originals.has(id) ? `${id} ${opcode}` : [])).join();
    const faults =
      workIn(instructions) === workIn(block.instructions) ? [] : [`${block} has lost or reordered instructions.`];
    for (const instruction of instructions) {
      const { id, opcode, operands } = instruction;
      const onlyMoves = /^(COPY|KILL|IMPLICIT_DEF)$/.test(opcode) || transferOf(instruction) || constantIn(instruction);
      if (!this.originals.has(id) && !onlyMoves) faults.push(`${block} has a stray ${opcode}.`);
      if (operands.some((operand) => operand.kind === 'register' && operand.register.isVirtual)) {
        faults.push(`${opcode} in ${block} still has a virtual register.`);
      }
      faults.push(...constraintFaults(instruction).map((fault) => `${opcode} in ${block} ${fault}.`));
    }
    return faults;
  }

  private contentsOnEntry(): Map<Block, Contents> {
    const [entry] = this.before.blocks;
    const states = new Map<Block, Contents>([
      [entry, new Map([...this.allCells].map((cell) => [cell, new Set([arrivingAt(entry, cell)])]))],
    ]);
    const pending = new Set([entry]);
    for (const block of pending) {
      pending.delete(block);
      const atEnd = this.run(block, states.get(block)!);
      for (const successor of block.successors) {
        const arriving = this.alongEdge(block, successor, atEnd);
        const known = states.get(successor);
        if (!known) states.set(successor, arriving);
        if (!known || narrow(known, arriving)) pending.add(successor);
      }
    }
    return states;
  }

  private alongEdge(from: Block, to: Block, atEnd: Contents): Contents {
    const renamings = this.origins.renamings(from, to);
    const contents = new Map(atEnd);
    forget(contents, new Set(renamings.map(([fresh]) => fresh)));
    for (const [cell, held] of atEnd) {
      const gained = renamings.filter(([, old]) => old === undefined || held.has(old)).map(([fresh]) => fresh);
      contents.set(cell, new Set([...contents.get(cell)!, ...gained]));
    }
    return contents;
  }

  private run(block: Block, onEntry: Contents, faults?: string[]): Contents {
    const contents = new Map(onEntry);
    for (const instruction of this.twins.get(block)!.instructions) {
      const original = this.originals.get(instruction.id);
      if (original && !original.isDebug) faults?.push(...this.wrongReads(instruction, original, contents));
      if (leavesToCaller(instruction)) faults?.push(...this.unrestored(instruction, contents));
      this.destroy(cellsDestroyedBy(instruction, this.after), contents);
      if (instruction.opcode === 'KILL' && !original) continue;
      const transfer = original ? undefined : transferOf(instruction);
      if (transfer) {
        const { isSave, register, shelter, holder } = transfer;
        for (const cell of isSave ? holder : []) contents.set(cell, new Set());
        const [from, to] = isSave ? [register, shelter] : [shelter, register];
        to.forEach((cell, half) => contents.set(cell, contents.get(from[half]) ?? new Set()));
        continue;
      }
      const copied = handedOnBy(instruction, contents);
      instruction.operands.forEach((operand, index) => {
        if (operand.kind !== 'register' || !operand.isDef) return;
        const cells = cellsAt(operand);
        const made = original ? cells.map((_, half) => madeBy(original, index, half)) : [];
        forget(contents, new Set(made));
        cells.forEach((cell, half) =>
          contents.set(cell, original ? new Set([made[half]]) : (copied[half] ?? new Set())),
        );
      });
    }
    return contents;
  }

  /** With a VGPR go the SGPRs that wait in its lanes. */
  private destroy(cells: readonly string[], contents: Contents): void {
    if (cells.length === 0) return;
    const gone = new Set(cells);
    const lanes = this.transfers.flatMap(({ holder, shelter }) => (gone.has(holder[0]) ? shelter : []));
    for (const cell of [...cells, ...lanes]) if (contents.has(cell)) contents.set(cell, new Set());
  }

  private unrestored(exit: Instruction, contents: Contents): string[] {
    const isKept = (cell: string): boolean => contents.get(cell)!.has(arrivingAt(this.before.blocks[0], cell));
    return this.owed
      .filter((register) => !cellsOf(register).every(isKept))
      .map((register) => `${exit.opcode} in ${exit.block} leaves ${register} changed, which the caller counts on.`);
  }

  private wrongReads(instruction: Instruction, original: Instruction, contents: Contents): string[] {
    return instruction.operands.flatMap((operand, index) => {
      const cells = cellsAt(operand);
      const isRight = this.origins
        .readBy(original, index)
        .every((origin, half) => !origin || contents.get(cells[half])?.has(origin));
      if (isRight) return [];
      return `${instruction.opcode} in ${instruction.block} reads ${instruction.register(index)}, which may not hold ${original.register(index)}.`;
    });
  }
}

function handedOnBy(instruction: Instruction, contents: Contents): ReadonlySet<string>[] {
  const constant = constantIn(instruction);
  if (constant) return cellsAt(instruction.operands[0]).map((_, half) => new Set([constant(half)]));
  return instruction.opcode === 'COPY' ? cellsAt(instruction.operands[1]).map((cell) => contents.get(cell)!) : [];
}

function constraintFaults({ opcode, operands }: Instruction): string[] {
  const described = opcodeInfo(opcode)?.operands ?? [];
  return operands.flatMap((operand, index) => {
    if (operand.kind !== 'register' || operand.isDef) return [];
    const cells = cellsAt(operand);
    const tiedTo = operand.tiedTo ?? described[index]?.tiedTo;
    if (tiedTo !== undefined)
      return cellsAt(operands[tiedTo]).join() === cells.join()
        ? []
        : `has ${operand.register} apart from the result it is tied to`;
    const clobbers = operands.some(
      (other) =>
        other.kind === 'register' && other.isEarlyClobber && cellsAt(other).some((cell) => cells.includes(cell)),
    );
    return clobbers && !operand.isUndef ? `writes over ${operand.register} before reading it` : [];
  });
}

/**
 * The faults of `after`, as sentences. `before` is the same function in SSA form, with the same blocks and
 * instruction ids; only phis, copies, constants, spills and instructions that arrange tuples may have come or gone.
 */
export function checkAllocation(before: MachineFunction, after: MachineFunction, target: Subtarget): string[] {
  return new AllocationCheck(before, after, target).faults();
}
