// Takes one wave through a function.
import { calleeNameOf } from '../analysis/calls.ts';
import { singleRegistersOf } from '../analysis/accesses.ts';
import { fileOf } from '../analysis/pressure.ts';
import { takesFromOutside, wholeWaveCodeOf } from '../analysis/whole-wave.ts';
import type { WholeWaveCode } from '../analysis/whole-wave.ts';
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { MalformedOperand } from '../mir/instruction.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Inputs } from './inputs.ts';
import { stackPointerOf } from './launch.ts';
import { crossEdges, followsLanes } from './phis.ts';
import {
  BRANCHES,
  isUnstructured,
  reconverge,
  reconvergenceOf,
  RETURNS,
  targetOf,
  unstructuredBranch,
} from './semantics/branches.ts';
import { calleeOf, CALLS, passedBy, returnTo, stackTopOf, TAIL_CALLS } from './semantics/calls.ts';
import { meaningOf } from './semantics/index.ts';
import { isSilentAssembly, silentAssembly } from './semantics/inline-assembly.ts';
import { isUnknownFunction, unknownFunction } from './semantics/unknown.ts';
import { notModelled, RunStop } from './stops.ts';
import { Turns } from './unstructured.ts';
import { Wave } from './wave.ts';
import type { Choices } from './wave.ts';

export interface RunOptions extends Choices {
  readonly stepLimit: number;
  /** Called after each instruction, and for a phi once its block is entered. A call is one step. */
  onStep?(instruction: Instruction, wave: Wave): void;
}

export interface Run {
  readonly wave: Wave;
  readonly steps: number;
  /** Set unless the program came to its end. */
  readonly stop: RunStop | undefined;
  /** The return, whose register operands are results. */
  readonly exit: Instruction | undefined;
  /** Physical registers that were written and then not read: results too, in a function that lists none. */
  readonly leftInRegisters: readonly PhysicalRegister[];
  /** The blocks that some lane ran. */
  readonly reached: ReadonlySet<Block>;
}

const DEEPEST_CALL = 50;

export function execute(fn: MachineFunction, target: Subtarget, inputs: Inputs, options: RunOptions): Run {
  const execution = new Execution(new Wave(fn, target, inputs, options), options);
  let stop: RunStop | undefined;
  try {
    execution.run();
  } catch (error) {
    if (!(error instanceof RunStop || error instanceof MalformedOperand)) throw error;
    stop = error instanceof RunStop ? error : new RunStop('not modelled', error.message);
    stop.instruction = execution.current;
  }
  const { wave, steps, exit, unread, reached } = execution;
  return { wave, steps, stop, exit, leftInRegisters: [...unread], reached };
}

class Execution {
  steps = 0;
  current: Instruction | undefined = undefined;
  exit: Instruction | undefined = undefined;
  readonly unread = new Set<PhysicalRegister>();
  readonly reached = new Set<Block>();
  private readonly wholeWave: WholeWaveCode;
  private readonly turns: Turns | undefined;
  /** The lanes that have reached the start of a block, and wait there for the wave. */
  private readonly waiting = new Map<Block, bigint>();

  constructor(
    readonly wave: Wave,
    private readonly options: RunOptions,
    private readonly depth = 0,
  ) {
    this.wholeWave = wholeWaveCodeOf(wave.fn);
    this.turns = isUnstructured(wave.fn) ? new Turns(wave.fn) : undefined;
  }

  run(): void {
    const { blocks } = this.wave.fn;
    this.refuseWhatIsNotModelled();
    const following = new Map(blocks.map((block, index) => [block, blocks[index + 1]]));
    let block: Block | undefined = blocks[0];
    const { exec } = this.wave;
    if (block) this.waiting.set(block, exec);
    while (block) block = this.runBlock(block, block.edges.length > 0 ? following.get(block) : undefined);
    if (this.turns) this.wave.exec = exec;
  }

  /** Even on a path that these inputs do not take, so that no check vouches for what it cannot run. */
  private refuseWhatIsNotModelled(): void {
    const { instructions, frame } = this.wave.fn;
    if (frame.objects.some(({ kind }) => kind === 'variable-sized')) notModelled('a stack object of variable size');
    const { obstacle } = this.wholeWave;
    this.current = obstacle?.instruction;
    if (obstacle) notModelled(obstacle.what);
    const branchesOnExec = instructions.some(({ opcode }) => opcode.startsWith('S_CBRANCH_EXEC'));
    for (const instruction of instructions) {
      const { operation, isPhi, isDebug } = (this.current = instruction);
      if (isPhi && branchesOnExec && followsLanes(instruction))
        notModelled('a phi of VGPRs after branches have been lowered');
      if (CALLS.has(operation)) {
        const name = calleeNameOf(instruction) ?? notModelled('a call through a pointer');
        if (!this.wave.inputs.calleeNamed(name)) notModelled(`a call to @${name}, whose code is not at hand`);
      } else if (!isPhi && !isDebug && !RETURNS.has(operation) && !BRANCHES[operation] && !meaningOf(operation)) {
        if (!isUnknownFunction(instruction) && !isSilentAssembly(instruction)) notModelled(operation);
      }
    }
  }

  /** Returns the block that comes next. */
  private runBlock(block: Block, fallThrough: Block | undefined): Block | undefined {
    const { wave } = this;
    let present = this.waiting.get(block) ?? 0n;
    this.waiting.delete(block);
    this.countStep();
    if (this.turns) wave.exec = present;
    this.current = reconvergenceOf(block);
    if (this.current) reconverge(wave, this.current);
    if (wave.exec) this.reached.add(block);

    const departures = new Map<Block, bigint>();
    const depart = (to: Block, lanes: bigint): void => {
      departures.set(to, (departures.get(to) ?? 0n) | (lanes & present));
      present &= ~lanes;
    };
    let next = fallThrough;
    let isLeaving = false;
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const branch =
        this.turns && instruction.opcode === 'G_BRCOND' ? unstructuredBranch : BRANCHES[instruction.opcode];
      if (isLeaving) {
        // Lanes that left a loop are bound for the block that the wave will reach later.
        if (branch && present) depart(targetOf(instruction), present);
        continue;
      }
      if (instruction.isDebug) continue;
      this.current = instruction;
      this.countStep();
      const jump = branch?.(wave, instruction);
      if (jump) depart(jump.target, jump.lanes ?? (jump.isTaken ? present : 0n));
      else if (CALLS.has(instruction.opcode)) this.call(instruction);
      else if (!instruction.isPhi && !RETURNS.has(instruction.opcode)) this.perform(instruction);
      if (jump?.isTaken) [next, isLeaving] = [jump.target, true];
      this.noteRegisters(instruction);
      this.options.onStep?.(instruction, wave);
      if (RETURNS.has(instruction.opcode)) this.exit = instruction;
      if (RETURNS.has(instruction.opcode) || TAIL_CALLS.has(instruction.opcode)) return this.turns?.next(block, []);
    }
    if (fallThrough && (present || !isLeaving)) depart(fallThrough, present);
    this.leave(block, departures, next);
    return this.turns
      ? this.turns.next(
          block,
          [...departures].flatMap(([to, lanes]) => (lanes ? to : [])),
        )
      : next;
  }

  private perform(instruction: Instruction): void {
    const { wave } = this;
    const meaning =
      meaningOf(instruction.operation) ?? (isSilentAssembly(instruction) ? silentAssembly : unknownFunction);
    if (this.wholeWave.instructions.has(instruction) && !takesFromOutside(instruction))
      wave.inAllLanes(() => meaning(wave, instruction));
    else meaning(wave, instruction);
  }

  private call(instruction: Instruction): void {
    const { wave, options, depth } = this;
    const isTail = TAIL_CALLS.has(instruction.opcode);
    // A call that no lane makes changes no lane.
    if (wave.exec === 0n && !isTail) return;
    if (depth === DEEPEST_CALL) throw new RunStop('step limit', `no end after ${DEEPEST_CALL} nested calls`);
    const call = {
      caller: wave,
      passed: passedBy(instruction),
      frameBase: isTail ? wave.frame.base : stackTopOf(wave),
    };
    const inside = new Wave(calleeOf(wave, instruction), wave.target, wave.inputs, wave.choices, call);
    const callee = new Execution(inside, { stepLimit: options.stepLimit }, depth + 1);
    callee.steps = this.steps;
    wave.memory.stack.enter(inside.frame);
    try {
      callee.run();
    } finally {
      this.steps = callee.steps;
    }
    wave.memory.stack.leave();
    returnTo(wave, instruction, inside, callee.exit);
    if (isTail) this.exit = callee.exit;
    this.unread.clear();
  }

  private leave(block: Block, departures: ReadonlyMap<Block, bigint>, next: Block | undefined): void {
    const crossings = [...departures].map(([to, lanes]) => ({
      to,
      lanes: this.wave.lanesIn(lanes),
      isTaken: to === next,
    }));
    crossEdges(this.wave, block, crossings);
    for (const [to, lanes] of departures) this.waiting.set(to, (this.waiting.get(to) ?? 0n) | lanes);
  }

  private countStep(): void {
    const { stepLimit } = this.options;
    if (++this.steps > stepLimit) throw new RunStop('step limit', `no end after ${stepLimit} steps`);
  }

  private noteRegisters({ opcode, operands }: Instruction): void {
    // A return address is no result, nor is what comes back from a spill.
    const makesResults = !CALLS.has(opcode) && !opcode.includes('RESTORE');
    for (const isDef of makesResults ? [false, true] : [false]) {
      for (const operand of operands) {
        if (operand.kind !== 'register' || operand.isDef !== isDef || operand.register.isVirtual) continue;
        if (
          !fileOf(operand.register) ||
          operand.register === stackPointerOf(this.wave.fn) ||
          (isDef && (operand.isImplicit || operand.isDead))
        )
          continue;
        for (const single of singleRegistersOf(operand.register)) this.unread[isDef ? 'add' : 'delete'](single);
      }
    }
  }
}
