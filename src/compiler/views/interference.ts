// The interference graph around one value, as plain data.
import { fileOf } from '../analysis/pressure.ts';
import { mirOf } from '../driver/code.ts';
import allocatorCode from '../driver/interference.on-demand.ts';
import type { Interference, Relation } from '../driver/interference.on-demand.ts';
import type { MachineFunction } from '../mir/function.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister, Register, VirtualRegister } from '../mir/registers.ts';
import { findPhysicalRegister, shortName, tuple } from '../target/physical-registers.ts';
import { clobberedBy } from '../target/register-masks.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { snapshotAt } from '../timeline/timeline.ts';
import type { Snapshot, State, Timeline } from '../timeline/timeline.ts';
import type { RegisterFile, StageId } from './types.ts';

export interface InterferenceRequest {
  readonly stage: StageId;
  readonly stepCount?: number;
  /** A register as MIR spells it. A physical one stands for the value that has it at `instruction`. */
  readonly name?: string;
  /** By id. With no name, its result is meant. With neither, the value that takes the most room is. */
  readonly instruction?: number;
  readonly isWritten?: boolean;
}

export interface GraphNode {
  /** As MIR spells it. */
  readonly name: string;
  readonly label: string;
  readonly dwords: number;
  /** The code itself names this register. */
  readonly isFixed: boolean;
  /** Where the allocator has put it so far. */
  readonly home: string | undefined;
}

export interface InterferenceGraph {
  readonly file: RegisterFile;
  readonly centre: GraphNode;
  /** Whether it is the value that was asked for. */
  readonly isChosen: boolean;
  /** The value is gone by now, so the graph is that of the stage's input. */
  readonly isEarlier: boolean;
  /** The widest first. */
  readonly neighbours: readonly (GraphNode & { readonly relation: Relation })[];
  /** The clashes among the first `MOST_LINKED` neighbours, by index. */
  readonly clashes: readonly (readonly [number, number])[];
  /** How many calls it outlasts, and the lowest register of its file that they all leave alone. */
  readonly calls: { readonly count: number; readonly lowestKept: string | undefined } | undefined;
}

const MOST_LINKED = 48;
const FILE_SIZE = 256;

type Homes = ReadonlyMap<Register, PhysicalRegister>;

interface Subject {
  readonly graph: Interference;
  readonly homes: Homes;
}

const subjects = new WeakMap<State, Subject>();
const placements = new WeakMap<Snapshot, Subject>();

function kept<Key extends object>(known: WeakMap<Key, Subject>, key: Key, make: () => Subject): Subject {
  return known.get(key) ?? known.set(key, make()).get(key)!;
}

const graphOf = (fn: MachineFunction, target: Subtarget): Interference =>
  new (allocatorCode().Interference)(fn, target);
const dwordsIn = (register: Register): number => allocatorCode().dwordsIn(register);

const subjectOf = (state: State, target: Subtarget): Subject =>
  kept(subjects, state, () => ({ graph: graphOf(mirOf(state.code())!, target), homes: new Map() }));

/** By comparing the code before any value has its register with the code once all have. */
function homesIn(before: MachineFunction, after: MachineFunction): Homes {
  const homes = new Map<Register, PhysicalRegister>();
  const placed = new Map(after.instructions.map((instruction) => [instruction.id, instruction]));
  for (const { id, operands, isDebug } of before.instructions) {
    operands.forEach((operand, index) => {
      if (isDebug || !isRegisterOperand(operand) || !operand.register.isVirtual) return;
      const part = placed.get(id)!.register(index);
      const first = part.isVirtual ? -1 : part.first - Math.floor((operand.subRegister?.offset ?? 0) / 32);
      if (first >= 0) homes.set(operand.register, tuple(fileOf(part)!, first, dwordsIn(operand.register)));
    });
  }
  return homes;
}

/** While registers are handed out the graph stays as the allocator saw it, and its nodes get their homes one by one. */
function subjectAt(snapshot: Snapshot, stepCount: number, target: Subtarget): Subject {
  const trace = snapshot.trace();
  const stateAt = (count: number): State => trace?.partway(count) ?? snapshot;
  const places = trace?.steps.map(({ rule }) => rule === 'allocate.place') ?? [];
  const [first, end] = [places.indexOf(true), places.lastIndexOf(true) + 1];
  if (first < 0 || stepCount <= first) return subjectOf(stateAt(stepCount), target);
  const now = stepCount < end ? mirOf(stateAt(stepCount).code())! : undefined;
  const { graph, homes } = kept(placements, snapshot, () => {
    const [before, after] = [first, end].map((count) => mirOf(stateAt(count).code())!);
    return { graph: graphOf(before, target), homes: homesIn(before, after) };
  });
  const isPlaced = (register: Register): boolean => {
    const current = register.isVirtual ? now?.registers[register.id] : undefined;
    return !current || (current.definitions.length === 0 && current.useCount === 0);
  };
  return { graph, homes: new Map([...homes].filter(([register]) => isPlaced(register))) };
}

function chosenIn({ graph, homes }: Subject, request: InterferenceRequest): VirtualRegister | undefined {
  const { name, instruction, isWritten = name === undefined } = request;
  const { values } = graph;
  const physical = name?.startsWith('$') ? findPhysicalRegister(name.slice(1)) : undefined;
  if (name !== undefined && !physical) return values.find((value) => value.name === name);
  const operands = graph.fn.instructions.find(({ id }) => id === instruction)?.operands.filter(isRegisterOperand) ?? [];
  const isMeant = (register: Register): register is VirtualRegister =>
    register.isVirtual && values.includes(register) && (!physical || !!homes.get(register)?.overlaps(physical));
  return operands
    .toSorted((a, b) => Number(b.isDef === isWritten) - Number(a.isDef === isWritten))
    .map(({ register }) => register)
    .find(isMeant);
}

/** Vector registers come first, as they are what costs waves. */
function bulkiestIn({ graph }: Subject): VirtualRegister | undefined {
  const vectors = graph.values.filter((value) => fileOf(value) !== 'sgpr');
  const weighed = (vectors.length > 0 ? vectors : graph.values).map((value) => [value, graph.weightOf(value)] as const);
  return weighed.sort(([, a], [, b]) => b - a)[0]?.[0];
}

function around({ graph, homes }: Subject, value: VirtualRegister): Omit<InterferenceGraph, 'isChosen' | 'isEarlier'> {
  const file = fileOf(value)!;
  const nodeOf = (register: Register): GraphNode => ({
    name: register.name,
    label: register.isVirtual ? register.name : shortName(register),
    dwords: dwordsIn(register),
    isFixed: !register.isVirtual,
    home: homes.has(register) ? shortName(homes.get(register)!) : undefined,
  });
  const rank = (register: Register): number => (register.isVirtual ? register.id : register.first - FILE_SIZE);
  const neighbours = [...graph.neighboursOf(value)].sort(([a], [b]) => dwordsIn(b) - dwordsIn(a) || rank(a) - rank(b));
  const linked = neighbours.slice(0, MOST_LINKED).map(([register]) => register);
  const calls = graph.callsAcross(value);
  const destroyed = new Set(calls.flatMap(clobberedBy));
  const lowestKept = Array.from({ length: FILE_SIZE }, (_, number) => number).find(
    (number) => !destroyed.has(tuple(file, number)),
  );
  return {
    file,
    centre: nodeOf(value),
    neighbours: neighbours.map(([register, relation]) => ({ ...nodeOf(register), relation })),
    clashes: linked.flatMap((a, from) =>
      linked.flatMap((b, to) =>
        from < to && (a.isVirtual || b.isVirtual) && graph.overlapOf(a, b) === 'clash' ? [[from, to] as const] : [],
      ),
    ),
    calls:
      calls.length > 0
        ? { count: calls.length, lowestKept: lowestKept === undefined ? undefined : shortName(tuple(file, lowestKept)) }
        : undefined,
  };
}

/** Undefined for code in which no virtual register has a bank. */
export function interferenceOf(timeline: Timeline, request: InterferenceRequest): InterferenceGraph | undefined {
  const snapshot = snapshotAt(timeline, request.stage);
  if (!mirOf(snapshot.code())) return undefined;
  const subject = subjectAt(snapshot, request.stepCount ?? Infinity, timeline.target);
  const chosen = chosenIn(subject, request);
  if (chosen) return { ...around(subject, chosen), isChosen: true, isEarlier: false };
  const { previous } = snapshot;
  const input = request.name?.startsWith('%') && mirOf(previous?.code()) && subjectOf(previous!, timeline.target);
  const gone = input && chosenIn(input, request);
  if (gone) return { ...around(input, gone), isChosen: true, isEarlier: true };
  const bulkiest = bulkiestIn(subject);
  return bulkiest && { ...around(subject, bulkiest), isChosen: false, isEarlier: false };
}
