// Branches, and the pseudos that steer the EXEC mask around them.
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { use } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import { and, or } from '../arithmetic/integers.ts';
import { isNonZero, known, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled, undefinedBehaviour } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

export interface Jump {
  readonly target: Block;
  /** Whether the wave goes there now. */
  readonly isTaken: boolean;
  /** For a divergent branch, the lanes that are bound for the target, now or once the others have caught up. */
  readonly lanes?: bigint;
}

export type Branch = (wave: Wave, instruction: Instruction) => Jump;

function decided(bits: Bits): bigint {
  return bits.unknown ? undefinedBehaviour('a branch on an undefined value') : bits.value;
}

function targetOf(instruction: Instruction): Block {
  return (
    instruction.operands.find((operand) => operand.kind === 'block')?.block ?? notModelled('a branch without a block')
  );
}

const activeIn = (wave: Wave, operand: Operand): Bits =>
  and(wave.size, wave.mask(operand), known(wave.exec, wave.size));

const when =
  (holds: (wave: Wave, instruction: Instruction) => boolean): Branch =>
  (wave, instruction) => ({
    target: targetOf(instruction),
    isTaken: holds(wave, instruction),
  });

function uniformCondition(wave: Wave, instruction: Instruction): boolean {
  const read = wave.reader(instruction.operands[0]);
  const lanes = wave.activeLanes.length > 0 ? wave.activeLanes : [wave.firstLane];
  const outcomes = new Set(lanes.map((lane) => decided(isNonZero(read(lane)))));
  return outcomes.size === 1 ? outcomes.has(1n) : notModelled('a G_BRCOND on which the lanes disagree, without SI_IF');
}

const anyVcc = (wave: Wave): boolean => decided(isNonZero(wave.mask(use(wave.target.vcc)))) === 1n;

/** Leaves `running` on, and saves the other lanes, which wait at the target. */
function diverge(wave: Wave, instruction: Instruction, running: bigint): Jump {
  const waiting = wave.exec & ~running;
  wave.writeScalar(resultOf(instruction), known(waiting, wave.size));
  wave.exec = running;
  wave.scc = undefinedBits(1);
  return { target: targetOf(instruction), isTaken: running === 0n, lanes: waiting };
}

export const BRANCHES: Readonly<Record<string, Branch | undefined>> = {
  G_BR: when(() => true),
  S_BRANCH: when(() => true),
  G_BRCOND: when(uniformCondition),
  S_CBRANCH_SCC0: when((wave) => decided(wave.scc) === 0n),
  S_CBRANCH_SCC1: when((wave) => decided(wave.scc) === 1n),
  S_CBRANCH_VCCZ: when((wave) => !anyVcc(wave)),
  S_CBRANCH_VCCNZ: when(anyVcc),
  S_CBRANCH_EXECZ: when((wave) => wave.exec === 0n),
  S_CBRANCH_EXECNZ: when((wave) => wave.exec !== 0n),
  SI_WATERFALL_LOOP: when((wave) => wave.exec !== 0n),
  SI_IF: (wave, instruction) => diverge(wave, instruction, decided(activeIn(wave, instruction.operands[1]))),
  SI_ELSE: (wave, instruction) => diverge(wave, instruction, decided(activeIn(wave, instruction.operands[1]))),
  SI_LOOP: (wave, instruction) => {
    wave.exec &= ~decided(activeIn(wave, instruction.operands[0]));
    wave.scc = undefinedBits(1);
    return { target: targetOf(instruction), isTaken: wave.exec !== 0n, lanes: wave.exec };
  },
};

/** Turns the lanes of a saved mask back on. */
export const reconverge: Meaning = (wave, instruction) => {
  wave.exec |= decided(wave.mask(argumentsOf(instruction)[0]));
};

const addBreakingLanes: Meaning = (wave, instruction) => {
  const [condition, broken] = argumentsOf(instruction);
  wave.writeScalar(resultOf(instruction), or(wave.size, activeIn(wave, condition), wave.mask(broken)));
};

export const MASK_STEERING: MeaningTable = {
  SI_END_CF: reconverge,
  'llvm.amdgcn.end.cf': reconverge,
  SI_IF_BREAK: addBreakingLanes,
  'llvm.amdgcn.if.break': addBreakingLanes,
};

/** The instruction whose lanes are switched back on at the very start of the block, as LLVM lowers it. */
export function reconvergenceOf(block: Block): Instruction | undefined {
  const first = block.instructions.find(
    ({ operation }) => operation === 'SI_ELSE' || MASK_STEERING[operation] === reconverge,
  );
  const definition = first?.sources[0]?.definition;
  return definition?.block === block && !definition.isPhi ? undefined : first;
}

export const RETURNS_TO_CALLER: ReadonlySet<string> = new Set(['SI_RETURN', 'S_SETPC_B64_return']);
export const RETURNS: ReadonlySet<string> = new Set([...RETURNS_TO_CALLER, 'S_ENDPGM', 'SI_RETURN_TO_EPILOG']);
