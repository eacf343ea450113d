// Completes what instructions say of their registers with what only the whole function shows: which registers hold
// nothing, which hold values for lanes that are switched off, and what calls, returns and indexed moves reach.
import type { PhysicalRegister } from '../../mir/registers.ts';
import { mnemonicOf, solve, successorsOf } from './flow.ts';
import type { Step } from './flow.ts';
import { pausesIn, stepsDuring } from './masks.ts';
import type { Pause } from './masks.ts';
import { EVERY_REGISTER, run, setOf, unionOf, VECTORS } from './register-sets.ts';
import type { RegisterSet } from './register-sets.ts';

/** What a caller needs to know of a function. */
export interface Summary {
  readonly reads: RegisterSet;
  readonly writes: RegisterSet;
}

export interface Surroundings {
  /** The registers that may hold something at the entry. */
  readonly arriving: RegisterSet;
  callee(reference: string | number | undefined): Summary | undefined;
}

/** Each list is by the step's index. */
export interface Traffic extends Summary {
  /** Beyond those that the instruction names. */
  readonly moreReads: readonly RegisterSet[];
  readonly moreWrites: readonly RegisterSet[];
  /** Those that hold something before the step, and after it. */
  readonly heldBefore: readonly RegisterSet[];
  heldAfter(step: Step): RegisterSet;
  /** What the code that follows a step which leaves is taken to read. */
  handedOn(step: Step): RegisterSet;
}

// The calling convention, as LLVM's manual for AMDGPU gives it.
const VECTOR_ARGUMENTS = run('vgpr', 0, 32);
const ARGUMENTS = VECTOR_ARGUMENTS | run('sgpr', 0, 30) | run('sgpr', 32, 1);
/** A caller passes on the dispatch's pointers and numbers where it got them. */
const HIDDEN_ARGUMENTS = run('sgpr', 4, 12) | run('vgpr', 31, 1);
const PRESERVED = run('vgpr', 40, 216) | run('agpr', 32, 224) | run('sgpr', 30, 76);
const LONGEST_TUPLE = 32;

export const isCall = (step: Step): boolean => /^s_(?:swappc|call)_/.test(mnemonicOf(step));

const wholeOnes = (registers: readonly PhysicalRegister[]): RegisterSet =>
  unionOf(registers.filter(({ half }) => !half));

export function trafficOf(steps: readonly Step[], { arriving, callee }: Surroundings): Traffic {
  const indexed = indexedMoves(steps);
  const reads = steps.map((step) => unionOf(step.effects?.reads ?? []));
  const writes = steps.map((step) => unionOf(step.effects?.writes ?? []));
  const clobbers = steps.map((step) =>
    isCall(step) ? (callee(step.reference)?.writes ?? EVERY_REGISTER) & VECTOR_ARGUMENTS : 0n,
  );
  const forward = (entering: RegisterSet, after: (step: Step, before: RegisterSet) => RegisterSet): RegisterSet[] =>
    solve(steps, (step, before, to) => {
      if (step.index === 0) to(step, entering);
      for (const successor of successorsOf(step)) to(successor, after(step, before));
    });

  // A value that nothing in the text reads is there for the sake of something that the text does not show.
  const unreadAfter = (step: Step, before: RegisterSet): RegisterSet =>
    (before & ~(indexed.has(step) ? 0n : reads[step.index]) & ~(isCall(step) ? ARGUMENTS : 0n)) | writes[step.index];
  const unread = forward(steps.some(isCall) ? arriving & HIDDEN_ARGUMENTS : 0n, unreadAfter);
  const argumentsAt = (step: Step): RegisterSet =>
    (callee(step.reference)?.reads ?? withLowerArguments(unread[step.index])) & ARGUMENTS;
  const handedOn = (step: Step): RegisterSet => {
    const left = unreadAfter(step, unread[step.index]);
    if (step.leaves !== 'returns') return step.leaves ? left : 0n;
    return (
      (left & PRESERVED) |
      (step.reference === undefined ? withLowerArguments(left) & VECTOR_ARGUMENTS : argumentsAt(step))
    );
  };
  const moreReads = steps.map((step) => {
    const bases = indexed.get(step) ?? [];
    return isCall(step)
      ? argumentsAt(step)
      : bases.reduce((set, base) => set | tupleFrom(base, unread[step.index]), 0n);
  });

  const pauses = pausesIn(steps);
  const lanes = laneLiveness(steps, pauses, (step, after) => {
    const ended = wholeOnes(step.effects?.writes ?? []) | clobbers[step.index] | undefinedBy(step);
    return ((after | handedOn(step)) & ~ended) | reads[step.index] | moreReads[step.index];
  });
  const waiting = new Array<RegisterSet>(steps.length).fill(0n);
  for (const pause of pauses) {
    const wanted = lanes.resuming(pause);
    if (wanted) for (const { index } of stepsDuring(pause)) waiting[index] |= wanted;
  }

  const heldAfter = (step: Step, before: RegisterSet): RegisterSet =>
    (before & ~(undefinedBy(step) & ~waiting[step.index])) | writes[step.index] | clobbers[step.index];
  const heldBefore = forward(arriving, heldAfter);
  for (const pause of pauses) {
    const wanted = lanes.resuming(pause) & heldBefore[pause.start.index];
    if (wanted)
      for (const { index } of stepsDuring(pause)) moreReads[index] |= wanted & (writes[index] | clobbers[index]);
  }
  return {
    reads: lanes.atEntry,
    writes: [...writes, ...clobbers].reduce((all, set) => all | set),
    moreReads,
    moreWrites: steps.map((step) => clobbers[step.index] && clobbers[step.index] & lanes.after[step.index]),
    heldBefore,
    heldAfter: (step) => heldAfter(step, heldBefore[step.index]),
    handedOn,
  };
}

function undefinedBy({ statement }: Step): RegisterSet {
  return statement?.kind === 'undefining' ? wholeOnes(statement.registers) & ~unionOf(statement.except) : 0n;
}

/** Arguments and results fill the VGPRs from v0 up. v31 carries the work-item's number, and says nothing of the rest. */
function withLowerArguments(set: RegisterSet): RegisterSet {
  const numbered = set & run('vgpr', 0, 31);
  return numbered ? set | run('vgpr', 0, numbered.toString(2).length) : set;
}

/** What one lane may still read: it skips the steps during which it is switched off. */
function laneLiveness(
  steps: readonly Step[],
  pauses: readonly Pause[],
  before: (step: Step, after: RegisterSet) => RegisterSet,
): { after: RegisterSet[]; atEntry: RegisterSet; resuming(pause: Pause): RegisterSet } {
  const predecessors = steps.map((): Step[] => []);
  for (const step of steps) {
    // A lane that is running never takes the way that is for a wave with none.
    const mnemonic = mnemonicOf(step);
    const skip = mnemonic === 's_cbranch_execz' ? step.target : mnemonic === 's_cbranch_execnz' && step.next;
    for (const successor of successorsOf(step)) if (successor !== skip) predecessors[successor.index].push(step);
  }
  const pausesUntil = steps.map((): Pause[] => []);
  for (const pause of pauses) pausesUntil[(pause.swap ?? pause.end).index].push(pause);
  const fromSwap = ({ end, swap }: Pause, after: RegisterSet): RegisterSet => {
    for (let index = (swap ?? end).index; index > end.index; index--) after = before(steps[index], after);
    return after & VECTORS;
  };
  const after = solve(steps.toReversed(), (step, live, to) => {
    for (const predecessor of predecessors[step.index]) to(predecessor, before(step, live));
    for (const pause of pausesUntil[step.index])
      for (const predecessor of predecessors[pause.start.index]) to(predecessor, fromSwap(pause, live));
  });
  return {
    after,
    atEntry: before(steps[0], after[0]),
    resuming: (pause) => fromSwap(pause, after[(pause.swap ?? pause.end).index]),
  };
}

/** The moves that add an index to a register's number, each with the registers that it counts from. */
function indexedMoves(steps: readonly Step[]): Map<Step, PhysicalRegister[]> {
  const moves = new Map<Step, PhysicalRegister[]>();
  let mode = '';
  for (const step of steps) {
    const [mnemonic, { effects }] = [mnemonicOf(step), step];
    if (!effects) continue;
    if (mnemonic.startsWith('s_set_gpr_idx_o')) mode = effects.operations[0].fields[1] ?? '';
    else if (/^[sv]_movrels_/.test(mnemonic)) moves.set(step, effects.reads.slice(0, 1));
    else if (/^[sv]_(?:mov|swap)rel/.test(mnemonic))
      moves.set(step, [...effects.writes, ...effects.reads].slice(0, mnemonic.includes('reld') ? 1 : 2));
    else if (mode && mnemonic.startsWith('v_'))
      moves.set(step, [...(/SRC/.test(mode) ? effects.reads : []), ...(/DST/.test(mode) ? effects.writes : [])]);
  }
  return moves;
}

/** The text does not say how long an indexed tuple is. It is taken to go on while registers hold values left unread. */
function tupleFrom(base: PhysicalRegister, unread: RegisterSet): RegisterSet {
  let count = 1;
  while (count < LONGEST_TUPLE && run(base.file, base.first + count, 1) & unread) count++;
  return (setOf(base) | run(base.file, base.first, count)) & EVERY_REGISTER;
}
