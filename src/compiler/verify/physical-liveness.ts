// Every physical register that is read holds a value, in a function that tracks liveness.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { NO_REGISTER, findPhysicalRegister, tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { isEnteredByOtherMeans } from './blocks.ts';
import type { Findings } from './findings.ts';
import { reads } from './virtual-liveness.ts';

/**
 * The files that hold values, with each one's first unit in a table and how many of its registers are never
 * reserved by default. llc lets reserved registers be read at any time.
 */
const FILES: Readonly<Record<string, { start: number; unreserved: number } | undefined>> = {
  scc: { start: 0, unreserved: 1 },
  vcc: { start: 1, unreserved: 2 },
  sgpr: { start: 3, unreserved: 80 },
  agpr: { start: 128, unreserved: 32 },
  vgpr: { start: 384, unreserved: 63 },
};

const MOST_SEARCHED_OPERANDS = 64;
const BASE_POINTER = tuple('sgpr', 34);

/** By unit: true when live, false once killed. */
type Units = Map<number, boolean>;

/** `notable` has, for each block and in order, at least the instructions that are bundled or name a physical register. */
export function checkPhysicalLiveness(findings: Findings, notable: readonly (readonly Instruction[])[]): void {
  const { fn } = findings;
  if (!fn.properties.tracksRegLiveness) return;
  const mayBeReserved = reservationTest(fn, findings.target);
  for (const [index, block] of fn.blocks.entries()) {
    const allocatable = block.liveIns.find(({ register }) => register.file !== 'scc' && !mayBeReserved(register));
    if (allocatable && !fn.properties.noPhis && block !== fn.blocks[0] && !isEnteredByOtherMeans(block)) {
      findings.error(
        block,
        `${allocatable.register} is live into ${block}, but with phis only the first block may have live-ins`,
      );
    }
    if (block.liveIns.some(({ register }) => register === NO_REGISTER)) findings.error(block, '$noreg cannot be live');
    checkReads(findings, block, notable[index], mayBeReserved);
  }
}

function checkReads(
  findings: Findings,
  block: Block,
  instructions: readonly Instruction[],
  mayBeReserved: (register: PhysicalRegister) => boolean,
): void {
  const units: Units = new Map();
  for (const { register } of block.liveIns) mark(units, register, true);
  const [ended, defined]: PhysicalRegister[][] = [[], []];
  for (const instruction of instructions) {
    const { operands, isDebug } = instruction;
    for (let index = 0; index < operands.length && !isDebug; index++) {
      const operand = operands[index];
      if (!isRegisterOperand(operand) || operand.register.isVirtual || !FILES[operand.register.file]) continue;
      const { register } = operand;
      if (operand.isDef && !operand.isDead) defined.push(register);
      else if (operand.isDead || (operand.isKill && reads(operand))) ended.push(register);
      if (!reads(operand)) continue;
      const states = unitsOf(register).map((unit) => units.get(unit));
      if (states.includes(true) || mayBeReserved(register) || isInImplicitTuple(instruction, register)) continue;
      if (states.includes(false)) {
        findings.report(register.count === 1, instruction, `${register} is read after it is marked killed or dead`);
      } else
        findings.error(
          instruction,
          `${register} is read, but nothing in ${block} defines it and its 'liveins:' lacks it`,
        );
    }
    if (ended.length + defined.length === 0 || instruction.next?.isBundledWithPrevious) continue;
    for (const register of ended) mark(units, register, false);
    for (const register of defined) mark(units, register, true);
    ended.length = defined.length = 0;
  }
}

function unitsOf({ file, first, count }: PhysicalRegister): number[] {
  const units: number[] = [];
  const start = FILES[file]?.start;
  for (let index = 0; start !== undefined && index < count; index++) units.push(start + first + index);
  return units;
}

function mark(units: Units, register: PhysicalRegister, isLive: boolean): void {
  if (isLive || !register.half) for (const unit of unitsOf(register)) units.set(unit, isLive);
}

/** A move of one part of a tuple names the whole tuple too, and only that must hold something. */
function isInImplicitTuple({ operands }: Instruction, part: PhysicalRegister): boolean {
  // Searching a very long list for each of its entries would take quadratic time.
  if (operands.length > MOST_SEARCHED_OPERANDS) return true;
  return operands.some(
    (operand) =>
      isRegisterOperand(operand) &&
      operand.isImplicit &&
      !operand.register.isVirtual &&
      operand.register !== part &&
      operand.register.contains(part),
  );
}

/** Errs towards yes: what is reserved depends on budgets and frame layouts that are not modelled. */
function reservationTest(
  { info, ir, header, frame }: MachineFunction,
  target: Subtarget,
): (register: PhysicalRegister) => boolean {
  const hasBudget = ['amdgpu-num-sgpr', 'amdgpu-num-vgpr', 'amdgpu-waves-per-eu'].some((name) =>
    ir.attributes.has(name),
  );
  const savesCalleeRegisters =
    frame.carried.isCalleeSavedInfoValid === 'true' ||
    frame.objects.some(({ carried }) => carried['callee-saved-register']);
  const hasAgprs = target.has('mai-insts') && !ir.attributes.has('amdgpu-agpr-alloc');
  const hasFrame = frame.objects.length > 0;
  const setAside = [info.scratchRSrcReg, info.stackPtrOffsetReg, info.frameOffsetReg, info.vgprForAGPRCopy];
  const { wwmReservedRegs, spillPhysVGPRs, sgprForEXECCopy, longBranchReservedReg } = (header.machineFunctionInfo ||
    {}) as Record<string, unknown>;
  const listed = [wwmReservedRegs, spillPhysVGPRs, sgprForEXECCopy, longBranchReservedReg].flat();
  for (const name of listed) if (typeof name === 'string') setAside.push(findPhysicalRegister(name.slice(1)));
  if (hasFrame) setAside.push(BASE_POINTER);

  return (register) => {
    if (register.file === 'agpr' && !hasAgprs) return true;
    const isNumbered = register.file.endsWith('gpr');
    if (register.first + register.count > (FILES[register.file]?.unreserved ?? -1)) return true;
    return isNumbered && (hasBudget || savesCalleeRegisters || setAside.some((other) => other?.overlaps(register)));
  };
}
