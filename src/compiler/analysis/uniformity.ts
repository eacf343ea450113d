// Which values are the same in every active lane of a wave (uniform), and which may differ (divergent).
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { Register, VirtualRegister } from '../mir/registers.ts';
import { isTerminator } from '../target/instruction-traits.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { Dominators } from './control-flow.ts';
import { tendencyOf } from './divergence-sources.ts';
import type { Reason } from './divergence-sources.ts';
import { JoinFinder } from './joins.ts';
import { findLoops } from './loops.ts';
import type { Loop } from './loops.ts';

/** One link of the chain from a divergent value back to where the divergence began. */
export interface DivergenceCause {
  readonly instruction: Instruction;
  readonly reason: string;
  /** The next value to ask about. */
  readonly from?: VirtualRegister;
}

/** A value that is read after a loop which lanes leave in different iterations. */
export interface LateUse {
  readonly register: VirtualRegister;
  readonly user: Instruction;
  readonly loop: Loop;
}

export interface Uniformity {
  isDivergent(register: Register): boolean;
  hasDivergentBranch(block: Block): boolean;
  causeOf(register: Register): DivergenceCause | undefined;
  readonly lateUses: readonly LateUse[];
  /** Lanes part in a function that has a loop with several entries. All of that loop then counts as divergent. */
  readonly isApproximate: boolean;
}

interface Mark {
  readonly instruction: Instruction;
  /** Without one, it is computed from `from`. */
  readonly reason: Reason | undefined;
  readonly from?: VirtualRegister;
}

interface ControlFlow {
  readonly loops: ReadonlyMap<Block, Loop>;
  readonly joins: JoinFinder;
  readonly dominators: Dominators;
}

export function analyzeUniformity(fn: MachineFunction, _target: Subtarget): Uniformity {
  return new Propagation(fn);
}

function virtualResult(operand: Operand): VirtualRegister | undefined {
  return isRegisterOperand(operand) && operand.isDef && operand.register.isVirtual ? operand.register : undefined;
}

function phisOf(block: Block): Instruction[] {
  const phis: Instruction[] = [];
  for (let phi = block.first; phi?.isPhi; phi = phi.next) phis.push(phi);
  return phis;
}

/** It does not matter by which path a lane reaches such a phi. */
function hasOneInput(phi: Instruction): boolean {
  const matters = (input: Register): boolean =>
    phi.opcode === 'PHI' || (input !== phi.register(0) && !input.definition?.opcode.endsWith('IMPLICIT_DEF'));
  return new Set(phi.sources.filter(matters)).size <= 1;
}

/** Everything starts uniform, and divergence spreads from its sources along data and control flow. */
class Propagation implements Uniformity {
  readonly lateUses: LateUse[] = [];
  isApproximate = false;
  /** By register id. */
  private readonly values: (Mark | undefined)[];
  private readonly branches = new Map<Block, Mark>();
  private readonly alwaysUniform = new Set<Instruction>();
  private readonly unevenLoops = new Set<Loop>();
  private readonly pending: Mark[] = [];
  private controlFlow: ControlFlow | undefined = undefined;

  constructor(private readonly fn: MachineFunction) {
    this.values = new Array<Mark | undefined>(fn.registers.length);
    for (const block of fn.blocks) {
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        const tendency = tendencyOf(instruction);
        if (tendency === 'uniform') this.alwaysUniform.add(instruction);
        else if (tendency !== 'inherits') this.mark({ instruction, reason: tendency, from: undefined });
      }
    }
    for (let mark = this.pending.pop(); mark; mark = this.pending.pop()) {
      if (isTerminator(mark.instruction)) this.spreadFromBranch(mark);
      else this.spreadToUsers(mark.instruction);
    }
  }

  isDivergent(register: Register): boolean {
    return register.isVirtual && this.values[register.id] !== undefined;
  }

  hasDivergentBranch(block: Block): boolean {
    return this.branches.has(block);
  }

  causeOf(register: Register): DivergenceCause | undefined {
    const mark = register.isVirtual ? this.values[register.id] : undefined;
    return mark && { ...mark, reason: mark.reason?.() ?? `It is computed from ${mark.from}, which is divergent.` };
  }

  private mark(mark: Mark): void {
    const { instruction } = mark;
    if (this.alwaysUniform.has(instruction)) return;
    let isNews = false;
    if (!isTerminator(instruction)) {
      for (const operand of instruction.operands) {
        const result = virtualResult(operand);
        if (!result || this.isDivergent(result) || bankOf(result) === 'sgpr') continue;
        this.values[result.id] = mark;
        isNews = true;
      }
    } else if (!this.branches.has(instruction.block!)) {
      this.branches.set(instruction.block!, mark);
      isNews = true;
    }
    if (isNews) this.pending.push(mark);
  }

  private spreadToUsers(definition: Instruction): void {
    for (const operand of definition.operands) {
      const from = virtualResult(operand);
      if (!from || !this.isDivergent(from)) continue;
      for (const instruction of from.users) this.mark({ instruction, reason: undefined, from });
    }
  }

  private spreadFromBranch({ instruction: branch }: Mark): void {
    const block = branch.block!;
    const { loops, joins } = (this.controlFlow ??= this.studyControlFlow());
    const { meetings, loopExits } = joins.joinsOf(block);
    const from = branch.sources.find((source): source is VirtualRegister => this.isDivergent(source));
    const reason = (): string => `Lanes part at the branch in ${block}, and bring different inputs to this phi.`;
    for (const meeting of meetings) {
      for (const instruction of phisOf(meeting))
        if (!hasOneInput(instruction)) this.mark({ instruction, reason, from });
    }
    for (const exit of loopExits) {
      let loop = loops.get(block)!;
      // LLVM goes by depth alone, even where the exit is the header of another loop.
      const exitDepth = loops.get(exit)?.depth ?? 0;
      while (loop.parent && loop.parent.depth > exitDepth) loop = loop.parent;
      this.spreadFromLoop(loop, from);
    }
  }

  /** Lanes leave the loop in different iterations, so after it they hold different iterations' values. */
  private spreadFromLoop(loop: Loop, from: VirtualRegister | undefined): void {
    if (this.unevenLoops.has(loop)) return;
    this.unevenLoops.add(loop);
    const { exits, header } = loop;
    const markUser = (instruction: Instruction, value: Register): void => {
      const reason = (): string =>
        `Lanes leave the loop at ${header} in different iterations, so each sees its own last ${value}.`;
      this.mark({ instruction, reason, from });
    };
    for (const phi of exits.flatMap(phisOf)) {
      const input = phi.sources.find(({ definition }) => loop.has(definition?.block));
      if (input) markUser(phi, input);
    }
    for (const block of loop.blocks) {
      if (!exits.some((exit) => this.controlFlow!.dominators.dominates(block, exit))) continue;
      for (const register of block.instructions.flatMap(({ operands }) =>
        operands.flatMap((each) => virtualResult(each) ?? []),
      )) {
        for (const user of register.users) {
          if (loop.has(user.block)) continue;
          markUser(user, register);
          this.lateUses.push({ register, user, loop });
        }
      }
    }
  }

  /** Put off until a branch diverges, as in most functions none does. */
  private studyControlFlow(): ControlFlow {
    const { fn } = this;
    const loops = findLoops(fn);
    for (const loop of new Set(loops.values())) {
      if (loop.isReducible) continue;
      const { blocks, header } = loop;
      this.isApproximate = true;
      const reason = (): string =>
        `The loop at ${header} has several entries, so lanes may be in different iterations.`;
      for (const block of blocks) {
        for (const instruction of block.instructions)
          if (!isTerminator(instruction)) this.mark({ instruction, reason });
      }
    }
    return { loops, joins: new JoinFinder(fn, loops), dominators: new Dominators(fn) };
  }
}
