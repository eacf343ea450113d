// What a run leaves for the outside to see, paired with the same places in another run.
import { use } from '../mir/operands.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import { fileOf } from '../analysis/pressure.ts';
import { shortName } from '../target/physical-registers.ts';
import { joined, slice, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import type { Run } from './execute.ts';
import type { Space } from './inputs.ts';
import { byteAddress } from './memory.ts';
import type { MemoryWrite } from './memory.ts';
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
}

function returnedBy({ exit }: Run): RegisterOperand[] {
  const operands = exit?.operands.filter((operand) => operand.kind === 'register') ?? [];
  return operands.filter(({ register }) => register.isVirtual || fileOf(register) || register.file === 'vcc');
}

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
  for (const lane of isScalar ? [0] : wave.activeLanes) {
    const [expected, actual] = [readExpected(lane), readActual(lane)];
    for (let offset = 0; offset < width; offset += 32) {
      const part = Math.min(32, width - offset);
      yield {
        place: () => (width > 32 ? `dword ${offset / 32} of ${name}` : name),
        lane: isScalar ? undefined : lane,
        width: part,
        expected: slice(expected, offset, part),
        actual: slice(actual, offset, part),
      };
    }
  }
}

const SPACE_NAMES: Readonly<Record<Space, string>> = { global: 'global memory', lds: 'LDS' };

function* memoryPairs(
  { wave: { memory: wanted } }: Run,
  { wave: { memory: given } }: Run,
  scope: Scope,
): Generator<ResultPair> {
  const pairAt = ({ space, address, lane, turns }: MemoryWrite, usesTurns: boolean): ResultPair => {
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
      place: () => `${SPACE_NAMES[space]} at 0x${address.toString(16)}`,
      lane,
      width: 8 * turns.length,
      expected,
      actual,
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
