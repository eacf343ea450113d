// A function that is called saves, as it starts, those of its caller's registers that it will change.
import { allocationBudgetOf } from '../../analysis/budget.ts';
import { calleeSavedOf, exitsToCaller } from '../../analysis/calls.ts';
import { singleRegistersOf } from '../../analysis/accesses.ts';
import { wholeWaveRegistersOf } from '../../analysis/whole-wave.ts';
import { stackSpelling } from '../../mir/frame.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { memoryOperand } from '../../mir/memory.ts';
import { def, immediate, isRegisterOperand, use } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { PhysicalRegister } from '../../mir/registers.ts';
import { AddressSpace, S32 } from '../../mir/types.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { shortName, tuple } from '../../target/physical-registers.ts';
import { clobberedBy } from '../../target/register-masks.ts';
import { stackRegisters, touchedRegisters } from './register-files.ts';
import { adoptStackPointer } from './spilling/shelters.ts';

export const CALLEE_SAVED_RULES: readonly RuleSummary[] = [
  { id: 'allocate.save', opcodes: [] },
  { id: 'allocate.save.all-lanes', opcodes: [] },
  { id: 'allocate.save.in-lane', opcodes: [] },
];

/** Emits the two ends of a save. */
interface Keeper {
  save(): void;
  restore(): void;
}

function singlesIn({ operands }: Instruction, isDef: boolean): PhysicalRegister[] {
  return operands.flatMap((each) =>
    isRegisterOperand(each) && each.isDef === isDef && !each.register.isVirtual ? singleRegistersOf(each.register) : [],
  );
}

/** Each with an instruction that changes it. */
function changedRegisters(fn: MachineFunction, exits: readonly Instruction[]): Map<PhysicalRegister, Instruction> {
  const changed = new Map<PhysicalRegister, Instruction>();
  for (const instruction of fn.instructions.reverse()) {
    if (exits.includes(instruction)) continue;
    for (const register of [...singlesIn(instruction, true), ...clobberedBy(instruction)])
      changed.set(register, instruction);
  }
  return changed;
}

/** The VGPRs that are written in lanes which are off. */
function wholeWaveRegisters(fn: MachineFunction): Set<PhysicalRegister> {
  const found = new Set(wholeWaveRegistersOf(fn));
  for (const instruction of fn.instructions) {
    if (instruction.opcode === 'SI_SPILL_S32_TO_VGPR') for (const each of singlesIn(instruction, true)) found.add(each);
  }
  return found;
}

function inSlot(build: Builder, register: PhysicalRegister, kind: 'S' | 'V' | 'A' | 'WWM_V'): Keeper {
  const carried = { 'callee-saved-register': register.name };
  const { id } = build.outline.addStackObject({ kind: 'spill-slot', size: 4, alignment: 4, carried });
  const slot: Operand = { kind: 'frameIndex', isFixed: false, index: id };
  const stackPointer = build.fn.info.stackPtrOffsetReg ?? adoptStackPointer(build);
  const address = kind === 'S' ? [slot] : [slot, stackPointer, 0];
  const base = { kind: 'pseudo', text: stackSpelling(false, id) } as const;
  const access = { type: S32, base, baseAlignment: 4, addressSpace: AddressSpace.private };
  const [store, load] = [{ isStore: true }, { isLoad: true }].map((way) => [memoryOperand({ ...access, ...way })]);
  return {
    save: () => void build.emit(`SI_SPILL_${kind}32_SAVE`, [], [register, ...address], { memory: store }),
    restore: () => void build.emit(`SI_SPILL_${kind}32_RESTORE`, [register], address, { memory: load }),
  };
}

function inLane(build: Builder, register: PhysicalRegister, holder: PhysicalRegister, lane: number): Keeper {
  return {
    save: () => void build.insert('SI_SPILL_S32_TO_VGPR', [def(holder), use(register), immediate(lane), use(holder)]),
    restore: () => void build.emit('SI_RESTORE_S32_FROM_VGPR', [register], [holder, lane]),
  };
}

/** The lowest VGPRs in the budget that nothing else touches, up to this many. */
function spareVgprs({ fn, target }: RuleContext, count: number): PhysicalRegister[] {
  if (count === 0) return [];
  const taken = touchedRegisters(fn);
  const length = allocationBudgetOf(fn, target).vgpr.registers;
  const all = Array.from({ length }, (_, number) => tuple('vgpr', number));
  return all.filter((each) => !taken.has(each) && each !== fn.info.vgprForAGPRCopy).slice(0, count);
}

function whyChanged(register: PhysicalRegister, changer: Instruction): string {
  const name = shortName(register);
  if (changer.opcode === 'SI_CALL' && singlesIn(changer, true).includes(register))
    return `A call overwrites ${name}, half of the address to which this function returns`;
  return `The caller expects ${name} to survive, and ${changer.opcode} changes it`;
}

function markLiveIn(build: Builder, blocks: MachineFunction['blocks'], register: PhysicalRegister): void {
  for (const block of blocks) {
    if (!block.liveIns.some((each) => each.register.contains(register)))
      build.outline.setLiveIns(block, [...block.liveIns, { register }]);
  }
}

export function saveCallersRegisters(context: RuleContext): void {
  const { fn, target, build, tracer } = context;
  const exits = exitsToCaller(fn);
  if (exits.length === 0) return;
  const [entry] = fn.blocks;
  const changed = changedRegisters(fn, exits);
  const handedOver = new Set(exits.flatMap((exit) => singlesIn(exit, false)));
  const isOwed = (register: PhysicalRegister): boolean =>
    changed.has(register) && !handedOver.has(register) && !stackRegisters(fn).some((each) => each.contains(register));
  const owed = [...calleeSavedOf(fn, target)].filter(isOwed);
  const scalars = owed.filter(({ file }) => file === 'sgpr');
  const holders = spareVgprs(context, Math.ceil(scalars.length / target.waveSize));
  const wholeWave = wholeWaveRegisters(fn);

  // Restores come in the opposite order to saves.
  const start = entry.first;
  const ends = [...exits];
  const keep = (rule: string, register: PhysicalRegister, why: string, keeperOf: () => Keeper): void =>
    tracer.rewrite({ rule, why: () => why }, () => {
      if (entry.predecessors.length > 0) throw new NotModelled('saving registers in a first block that is a loop');
      const keeper = keeperOf();
      markLiveIn(build, holders.includes(register) ? fn.blocks : [entry], register);
      build.at(entry, start);
      keeper.save();
      ends.forEach((end, index) => {
        build.before(end);
        keeper.restore();
        ends[index] = end.previous!;
      });
    });

  for (const register of [...wholeWave, ...holders]) {
    const why = `This function writes ${shortName(register)} in lanes that may be off, where its caller may keep values, so all its lanes are saved and restored.`;
    keep('allocate.save.all-lanes', register, why, () => inSlot(build, register, 'WWM_V'));
  }
  for (const register of owed.filter((each) => !wholeWave.has(each))) {
    const reason = whyChanged(register, changed.get(register)!);
    const position = scalars.indexOf(register);
    const [holder, lane] = [holders[Math.floor(position / target.waveSize)], position % target.waveSize];
    if (holder) {
      const why = `${reason}, so it waits in lane ${lane} of ${shortName(holder)}.`;
      keep('allocate.save.in-lane', register, why, () => inLane(build, register, holder, lane));
    } else {
      const kind = register.file === 'sgpr' ? 'S' : register.file === 'vgpr' ? 'V' : 'A';
      keep('allocate.save', register, `${reason}, so it waits on the stack.`, () => inSlot(build, register, kind));
    }
  }
}
