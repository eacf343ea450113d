// Makes a machine function of assembly, so that the analyses of MIR apply to it.
import type { Block } from '../../mir/block.ts';
import { EMPTY_FRAME, stackSpelling } from '../../mir/frame.ts';
import type { StackObject } from '../../mir/frame.ts';
import { MachineFunction } from '../../mir/function.ts';
import { memoryOperand } from '../../mir/memory.ts';
import { def, immediate, use } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import type { DebugInfo, SourcePlace, VariableMark } from '../../mir/source-place.ts';
import { VCC } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { labelOf, successorsOf } from './flow.ts';
import type { Step } from './flow.ts';
import type { WrittenFunction } from './functions.ts';
import { membersOf, setOf, unionOf } from './register-sets.ts';
import type { Traffic } from './traffic.ts';

/** A function of assembly. Each instruction of `fn` has the registers that it reads and writes, and little else. */
export interface Assembly {
  readonly fn: MachineFunction;
  /** As the user gave them, by id. */
  readonly texts: readonly string[];
  readonly debugInfo: DebugInfo;
  /** The label of each block. */
  readonly labels: ReadonlyMap<Block, string>;
}

/** The text does not show the frame's layout, so one slot stands for all. */
const SPILL_SLOT: StackObject = {
  id: 0,
  isFixed: false,
  name: '',
  kind: 'spill-slot',
  offset: 0,
  size: 0,
  alignment: 4,
  carried: {},
};
const SPILL_BASE = { kind: 'pseudo', text: stackSpelling(false, SPILL_SLOT.id) } as const;

export function build(
  written: WrittenFunction,
  steps: readonly Step[],
  traffic: Traffic,
  spills: ReadonlySet<Step>,
  target: Subtarget,
): Assembly {
  const fn = new MachineFunction(written.name);
  fn.span = written.span;
  fn.frame = { ...EMPTY_FRAME, objects: [SPILL_SLOT] };
  const labels = new Map<Block, string>();
  const [texts, places, variables]: [string[], (SourcePlace | undefined)[], VariableMark[]] = [[], [], []];
  const numbers = blockNumbers(steps);
  const blockAt: Block[] = [];
  for (const step of steps) {
    const { statement, effects } = step;
    if (step.startsBlock) {
      fn.nextBlockNumber = numbers.get(step)!;
      const [block, label] = [fn.createBlock(), labelOf(step)];
      const name = step.index === 0 && !written.isFragment && !label?.name.startsWith('.') ? written.name : label?.name;
      labels.set(block, (name ?? block.name).replace(/^%/, ''));
      block.span = label?.span;
    }
    const block = (blockAt[step.index] = fn.blocks.at(-1)!);
    if (statement?.kind === 'naming')
      variables.push({ name: statement.variable, operand: use(statement.register), point: block.last ?? block });
    if (statement?.kind !== 'instruction') continue;
    const { opcode } = effects!;
    const memory = spills.has(step)
      ? [memoryOperand({ isStore: opcode.mayStore, isLoad: !opcode.mayStore, base: SPILL_BASE })]
      : undefined;
    const instruction = fn.createInstruction(opcode, operandsOf(step, traffic, target), 0, memory);
    instruction.span = statement.span;
    fn.insert(instruction, block);
    texts.push(statement.text);
    places.push(statement.place);
  }
  connect(steps, blockAt, traffic);
  return { fn, texts, labels, debugInfo: { placeOf: ({ id }) => places[id], variables } };
}

function connect(steps: readonly Step[], blockAt: readonly Block[], traffic: Traffic): void {
  const everRead = steps.reduce(
    (set, step) => set | unionOf(step.effects?.reads ?? []) | traffic.moreReads[step.index] | traffic.handedOn(step),
    0n,
  );
  let [successors, handedOn] = [new Set<Block>(), 0n];
  for (const step of steps) {
    const block = blockAt[step.index];
    for (const { index, startsBlock } of successorsOf(step)) if (startsBlock) successors.add(blockAt[index]);
    handedOn |= traffic.handedOn(step);
    if (blockAt[step.index + 1] === block) continue;
    const held = traffic.heldAfter(step);
    block.setEdges([...successors].map((successor) => ({ block: successor })));
    block.exit = { handedOn: membersOf(handedOn & held), empty: membersOf(everRead & ~held) };
    [successors, handedOn] = [new Set(), 0n];
  }
}

/** llc's own, where labels show them, so that `.LBB0_3` is `bb.3`. */
function blockNumbers(steps: readonly Step[]): Map<Step, number> {
  const heads = steps.filter(({ startsBlock }) => startsBlock);
  const stated = heads.map((head) => Number(/(?:BB\d+_|^%bb\.)(\d{1,9})$/.exec(labelOf(head)?.name ?? '')?.[1] ?? NaN));
  const [reserved, taken] = [new Set(stated), new Set<number>()];
  let free = 0;
  return new Map(
    heads.map((head, place) => {
      while (reserved.has(free) || taken.has(free)) free++;
      const number = Number.isNaN(stated[place]) || taken.has(stated[place]) ? free : stated[place];
      taken.add(number);
      return [head, number];
    }),
  );
}

const IMPLICIT = { isImplicit: true };

function operandsOf({ effects, index }: Step, traffic: Traffic, target: Subtarget): Operand[] {
  const { operations, reads, writes, clobbersEarly, impliedReads, impliedWrites, opcode } = effects!;
  const held = traffic.heldBefore[index];
  const onThisWave = (register: PhysicalRegister): PhysicalRegister => (register === VCC ? target.vcc : register);
  const isWhole = (register: PhysicalRegister): boolean => (setOf(register) & ~held) === 0n;
  const partlyHeld = unionOf(reads.filter((register) => !isWhole(register)));
  const operands: Operand[] = [
    ...writes.map((register) => def(register, { isEarlyClobber: clobbersEarly })),
    ...reads.map((register) => use(register, { isUndef: !isWhole(register) })),
    ...[...impliedWrites.map(onThisWave), ...membersOf(traffic.moreWrites[index])].map((each) => def(each, IMPLICIT)),
    ...[...impliedReads.map(onThisWave), ...membersOf((traffic.moreReads[index] | partlyHeld) & held)].map((each) =>
      use(each, IMPLICIT),
    ),
  ];
  // The lane of a lane move is at its place in MIR, where the search for spills looks.
  const lane = /^V_(?:READ|WRITE)LANE/.test(opcode.name) && /^(?:\d{1,2}|0x\w{1,2})$/.exec(operations[0].fields[2]);
  if (lane && !Number.isNaN(Number(lane[0]))) operands.splice(2, 0, immediate(Number(lane[0])));
  return operands;
}
