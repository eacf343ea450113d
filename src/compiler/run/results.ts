// What a run leaves for the outside to see, paired with the same places in another run.
import type { Instruction } from '../mir/instruction.ts';
import { use } from '../mir/operands.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import { fileOf } from '../analysis/pressure.ts';
import { shortName } from '../target/physical-registers.ts';
import { formatBits, joined, slice, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import type { Run } from './execute.ts';
import type { Space } from './inputs.ts';
import { ATOMICITIES, byteAddress } from './memory.ts';
import type { MemoryWrite } from './memory.ts';
import type { ValueKind } from './opcode-kinds.ts';
import { RETURNS_TO_CALLER } from './semantics/branches.ts';
import type { ValueKinds } from './value-kinds.ts';
import { shapeOf } from './registers.ts';
import type { Reader } from './wave.ts';

/** At most one dword, in one lane. */
export interface ResultPair {
  place(): string;
  /** Undefined for a scalar. */
  readonly lane: number | undefined;
  readonly width: number;
  readonly expected: Bits;
  readonly actual: Bits;
  kind(kinds: ValueKinds): ValueKind | undefined;
  /** The caller's, or in a lane that was off from the start: it must be left alone, but is no result. */
  readonly isBystander?: boolean;
}

export interface Scope {
  /** Also compare values that later stores replace. A pass keeps those; another version of a program need not. */
  readonly overwritten: boolean;
  /** Also compare registers that are written and never read. An allocator may use those again. */
  readonly leftInRegisters: boolean;
}

export function* resultPairs(expected: Run, actual: Run, scope: Scope): Generator<ResultPair> {
  const [wanted, given] = [returnedBy(expected), returnedBy(actual)];
  for (const [index, operand] of wanted.entries()) {
    // A physical result must stay in its register, whatever the other return lists.
    yield* registerPairs(expected, operand, actual, operand.register.isVirtual ? given[index] : operand);
  }
  if (scope.leftInRegisters && (wanted.length === 0 || scope.overwritten)) {
    for (const register of expected.leftInRegisters)
      yield* registerPairs(expected, use(register), actual, use(register));
  }
  yield* memoryPairs(expected, actual, scope);
  // Until its frame is laid out, llc's code has not yet saved anything.
  if (scope.overwritten || actual.wave.fn.frame.stackSize > 0) yield* callersPairs(expected, actual, scope);
}

const writesOneLane = ({ operation }: Instruction): boolean => /writelane/i.test(operation);

/** What the first run leaves to its caller as it found it, the second must too. An allocator must save all the rest. */
function* callersPairs({ wave, exit }: Run, actual: Run, scope: Scope): Generator<ResultPair> {
  const { callers, registers } = actual.wave;
  const results = returnedBy({ exit }).map(({ register }) => register);
  const touched = registers
    .physical()
    .filter((register) => !results.some((result) => !result.isVirtual && result.contains(register)));
  if (touched.length === 0 || callers.calleeSaved.size === 0) return;
  // A program that picks a lane by its number may pick one that is off, in whichever register it is given.
  const bystanders = wave.fn.instructions.some(writesOneLane)
    ? []
    : wave.lanesIn(~wave.inputs.exec).slice(0, BYSTANDERS);
  const callersLanes = [...wave.lanesIn(wave.inputs.exec), ...bystanders];
  const { stackPtrOffsetReg, frameOffsetReg } = actual.wave.fn.info;
  const isAllocation = scope.overwritten && !scope.leftInRegisters && wave.fn.frame.stackSize === 0;
  for (const register of touched) {
    const isOwed =
      isAllocation &&
      callers.calleeSaved.has(register) &&
      register !== stackPtrOffsetReg &&
      register !== frameOffsetReg;
    const isScalar = shapeOf(register) === 'scalar';
    for (const lane of isScalar ? [0] : callers.calleeSaved.has(register) ? callersLanes : bystanders) {
      const kept = callers.mustKeep(register, lane) ? wave.initial(register, lane) : undefined;
      const left = isOwed ? kept : kept && wave.registers.get(register, lane);
      if (!kept || !left || left.unknown || left.value !== kept.value) continue;
      yield {
        place: () => `the caller's ${shortName(register)}`,
        lane: isScalar ? undefined : lane,
        width: 32,
        expected: actual.wave.initial(register, lane) ?? kept,
        actual: registers.get(register, lane),
        kind: () => undefined,
        isBystander: true,
      };
    }
  }
}

/** A way in which two runs differ, in words. */
export interface Difference {
  readonly place: string;
  readonly lane: number | undefined;
  readonly expected: string;
  readonly actual: string;
  readonly valueKind?: ValueKind;
}

/** What is no value, but can be seen from outside: how the function ends, EXEC, and which accesses are atomic. */
export function differenceInEffects(expected: Run, actual: Run): Difference | undefined {
  const [wanted, given] = [expected, actual].map(({ exit }) => exit?.opcode);
  const returns = (opcode = ''): boolean => RETURNS_TO_CALLER.has(opcode);
  // A fragment may leave out `S_ENDPGM`.
  if (wanted && (returns(wanted) ? !returns(given) : (given ?? 'S_ENDPGM') !== wanted))
    return { place: 'the end', lane: undefined, expected: wanted, actual: given ?? 'no return' };

  // Nothing follows the end of a program, unless it lists results and so stands for more code.
  if (wanted !== 'S_ENDPGM' || returnedBy(expected).length > 0) {
    const [ours, theirs] = [expected, actual].map(({ wave }) => wave.read(wave.target.exec));
    if (ours.value !== theirs.value || theirs.unknown) {
      const [before, after] = [ours, theirs].map((mask) => formatBits(mask, expected.wave.size));
      return { place: 'EXEC', lane: undefined, expected: before, actual: after, valueKind: 'mask' };
    }
  }

  for (const space of ['global', 'lds'] as const) {
    for (const [address, { lane, atomicity, isCertain }] of expected.wave.memory.atomics[space]) {
      const kept = actual.wave.memory.atomics[space].get(address)?.atomicity ?? 0;
      if (!isCertain || kept >= atomicity) continue;
      const place = placeIn(space, address);
      return { place, lane, expected: ATOMICITIES[atomicity], actual: ATOMICITIES[kept] };
    }
  }

  for (const [address, before] of expected.wave.memory.barriersBefore) {
    const after = actual.wave.memory.barriersBefore.get(address) ?? before;
    if (after === before) continue;
    const [wantedStore, givenStore] = [before, after].map(
      (count) => `a store after ${count} ${count === 1 ? 'barrier' : 'barriers'}`,
    );
    return { place: placeIn('lds', address), lane: undefined, expected: wantedStore, actual: givenStore };
  }

  const { descriptors } = expected.wave.memory;
  const stray = [...actual.wave.memory.descriptors].find((each) => !descriptors.has(each));
  if (stray === undefined || descriptors.size === 0) return undefined;
  const [first, second] = [[...descriptors][0], stray].map((value) => formatBits({ value, unknown: 0n }, 128));
  return { place: 'a buffer descriptor', lane: undefined, expected: first, actual: second };
}

function returnedBy({ exit }: Pick<Run, 'exit'>): RegisterOperand[] {
  const operands = exit?.operands.filter((operand) => operand.kind === 'register') ?? [];
  return operands.filter(({ register }) => register.isVirtual || fileOf(register) || register.file === 'vcc');
}

/** Code that turns on lanes which were off seldom spares any, so a few of them tell. */
const BYSTANDERS = 4;

function* registerPairs(
  { wave }: Run,
  operand: RegisterOperand,
  other: Run,
  counterpart?: RegisterOperand,
): Generator<ResultPair> {
  const { register } = operand;
  const width = wave.widthOf(operand);
  const readExpected = wave.reader(operand);
  let readActual: Reader = () => undefinedBits(width);
  if (counterpart)
    readActual =
      shapeOf(register) === 'mask' ? other.wave.maskReader(counterpart) : other.wave.reader(counterpart, width);

  const isScalar = shapeOf(register) === 'scalar';
  const name = register.isVirtual ? register.name : shortName(register);
  const bystanders =
    isScalar || register.isVirtual ? [] : wave.lanesIn(~(wave.inputs.exec | wave.exec)).slice(0, BYSTANDERS);
  for (const lane of isScalar ? [0] : [...wave.activeLanes, ...bystanders]) {
    const [expected, actual] = [readExpected(lane), readActual(lane)];
    for (let offset = 0; offset < width; offset += 32) {
      const part = Math.min(32, width - offset);
      yield {
        place: () => (width > 32 ? `dword ${offset / 32} of ${name}` : name),
        lane: isScalar ? undefined : lane,
        width: part,
        expected: slice(expected, offset, part),
        actual: slice(actual, offset, part),
        kind: (kinds) => kinds.heldIn(register)[offset / 32]?.reading?.kind,
        isBystander: bystanders.includes(lane),
      };
    }
  }
}

const SPACE_NAMES: Readonly<Record<Space, string>> = { global: 'global memory', lds: 'LDS', scratch: 'scratch memory' };

const placeIn = (space: Space, address: bigint): string =>
  `${SPACE_NAMES[space]} at 0x${(space === 'scratch' ? address & 0xffff_ffffn : address).toString(16)}`;

function* memoryPairs(
  { wave: { memory: wanted } }: Run,
  { wave: { memory: given } }: Run,
  scope: Scope,
): Generator<ResultPair> {
  const pairAt = ({ space, address, lane, turns, instruction, dword }: MemoryWrite, usesTurns: boolean): ResultPair => {
    const bytes = turns.map((turn, offset): [Bits, Bits] => {
      const at = byteAddress(space, address, offset);
      const [ours, theirs] = [wanted.histories[space].get(at), given.histories[space].get(at)];
      return usesTurns && ours && ours.length === theirs?.length
        ? [ours[turn], theirs[turn]]
        : [wanted.byte(space, at), given.byte(space, at)];
    });
    const [expected, actual] = [0, 1].map((side) =>
      joined(
        bytes.map((pair) => pair[side]),
        8,
      ),
    );
    return {
      place: () => placeIn(space, address),
      lane,
      width: 8 * turns.length,
      expected,
      actual,
      kind: (kinds) => kinds.storedBy(instruction)[dword]?.reading?.kind,
    };
  };
  for (const write of wanted.writes) yield pairAt(write, scope.overwritten);
  for (const write of given.writes) {
    const isStray = write.turns.some(
      (_, offset) => !wanted.histories[write.space].has(byteAddress(write.space, write.address, offset)),
    );
    if (isStray) yield pairAt(write, false);
  }
}
