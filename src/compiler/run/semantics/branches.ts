// Branches, and the pseudos that steer the EXEC mask around them.
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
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

export function targetOf(instruction: Instruction): Block {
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

/** Leaves on the lanes of `mask`, and saves the other lanes, which wait at the target. */
function diverge(wave: Wave, instruction: Instruction, mask: Operand, saved = resultOf(instruction)): Jump {
  const running = decided(activeIn(wave, mask));
  const waiting = wave.exec & ~running;
  wave.writeScalar(saved, known(waiting, wave.size));
  wave.exec = running;
  wave.scc = undefinedBits(1);
  return { target: targetOf(instruction), isTaken: running === 0n, lanes: waiting };
}

const BRANCHING_INTRINSIC = /^llvm\.amdgcn\.(if|else|loop)$/;

/** Lanes may part at any branch of generic code that does nothing to steer EXEC. */
export function isUnstructured({ blocks, instructions, properties }: MachineFunction): boolean {
  if (blocks.length < 2 || properties.regBankSelected || properties.selected) return false;
  const steers = ({ operation, results }: Instruction): boolean =>
    BRANCHING_INTRINSIC.test(operation) ||
    operation in MASK_STEERING ||
    (operation in BRANCHES && !operation.startsWith('G_')) ||
    results.some((register) => !register.isVirtual && register.file === 'exec');
  return instructions.some(({ opcode }) => opcode === 'G_BRCOND') && !instructions.some(steers);
}

export const unstructuredBranch: Branch = (wave, instruction) => {
  const read = wave.reader(instruction.operands[0]);
  const lanes = decided(wave.ballot((lane) => isNonZero(read(lane))));
  return { target: targetOf(instruction), isTaken: lanes === wave.exec, lanes };
};

function leaveLoop(wave: Wave, instruction: Instruction, mask: Operand): Jump {
  wave.exec &= ~decided(activeIn(wave, mask));
  wave.scc = undefinedBits(1);
  return { target: targetOf(instruction), isTaken: wave.exec !== 0n, lanes: wave.exec };
}

/** Before the legalizer, an intrinsic and the `G_BRCOND` on its result together do the work of a pseudo. */
const conditionalBranch: Branch = (wave, instruction) => {
  const source = instruction.register(0).definition;
  const isNegated = source?.opcode === 'G_XOR' && source.register(2).definition?.opcode === 'G_CONSTANT';
  const steering = isNegated ? source.register(1).definition : source;
  if (!steering || !BRANCHING_INTRINSIC.test(steering.operation)) return when(uniformCondition)(wave, instruction);
  const [operand] = argumentsOf(steering);
  const jump =
    steering.operation === 'llvm.amdgcn.loop'
      ? leaveLoop(wave, instruction, operand)
      : diverge(wave, instruction, operand, resultOf(steering, 1));
  return isNegated ? jump : { target: jump.target, isTaken: !jump.isTaken, lanes: ~jump.lanes! };
};

export const BRANCHES: Readonly<Record<string, Branch | undefined>> = {
  G_BR: when(() => true),
  S_BRANCH: when(() => true),
  G_BRCOND: conditionalBranch,
  S_CBRANCH_SCC0: when((wave) => decided(wave.scc) === 0n),
  S_CBRANCH_SCC1: when((wave) => decided(wave.scc) === 1n),
  S_CBRANCH_VCCZ: when((wave) => !anyVcc(wave)),
  S_CBRANCH_VCCNZ: when(anyVcc),
  S_CBRANCH_EXECZ: when((wave) => wave.exec === 0n),
  S_CBRANCH_EXECNZ: when((wave) => wave.exec !== 0n),
  SI_WATERFALL_LOOP: when((wave) => wave.exec !== 0n),
  SI_IF: (wave, instruction) => diverge(wave, instruction, instruction.operands[1]),
  SI_ELSE: (wave, instruction) => diverge(wave, instruction, instruction.operands[1]),
  SI_LOOP: (wave, instruction) => leaveLoop(wave, instruction, instruction.operands[0]),
};

/** Turns the lanes of a saved mask back on. */
export const reconverge: Meaning = (wave, instruction) => {
  wave.exec |= decided(wave.mask(argumentsOf(instruction)[0]));
};

const addBreakingLanes: Meaning = (wave, instruction) => {
  const [condition, broken] = argumentsOf(instruction);
  wave.writeScalar(resultOf(instruction), or(wave.size, activeIn(wave, condition), wave.mask(broken)));
};

const actsAtItsBranch: Meaning = () => undefined;

export const MASK_STEERING: MeaningTable = {
  'llvm.amdgcn.if': actsAtItsBranch,
  'llvm.amdgcn.else': actsAtItsBranch,
  'llvm.amdgcn.loop': actsAtItsBranch,
  SI_END_CF: reconverge,
  'llvm.amdgcn.end.cf': reconverge,
  SI_IF_BREAK: addBreakingLanes,
  'llvm.amdgcn.if.break': addBreakingLanes,
};

/** The instruction whose lanes are switched back on at the very start of the block, as LLVM lowers it. */
export function reconvergenceOf(block: Block): Instruction | undefined {
  const first = block.instructions.find(
    ({ operation }) =>
      operation === 'SI_ELSE' || operation === 'llvm.amdgcn.else' || MASK_STEERING[operation] === reconverge,
  );
  const definition = first?.sources[0]?.definition;
  return definition?.block === block && !definition.isPhi ? undefined : first;
}

export const RETURNS_TO_CALLER: ReadonlySet<string> = new Set(['SI_RETURN', 'S_SETPC_B64_return']);
export const RETURNS: ReadonlySet<string> = new Set([...RETURNS_TO_CALLER, 'S_ENDPGM', 'SI_RETURN_TO_EPILOG']);
