// Puts an instruction's operands where a rule needs them, repairing those that are elsewhere.
import type { Instruction } from '../../mir/instruction.ts';
import type { Bank, Register, VirtualRegister } from '../../mir/registers.ts';
import { on, partType } from '../../rewrite/banked.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { emitWaterfall } from '../../rewrite/waterfall.ts';
import { firstTerminator, isTerminator } from '../../target/instruction-traits.ts';
import { bankOf } from '../../target/register-classes.ts';
import { readFirstLane } from './first-lane.ts';

/**
 * `any` leaves an operand as it is. `first-lane` and `each-lane` need SGPRs: for a vector value, the one trusts that
 * all lanes agree, and the other loops over the values. `halves` hands the rule two 32-bit VGPR parts.
 */
export type Need = Bank | 'any' | 'first-lane' | 'each-lane' | 'halves';

/** The low and high parts of each operand that was split, by operand index. */
export type Halves = readonly (readonly Register[])[];

interface Demand {
  readonly index: number;
  readonly register: VirtualRegister;
  readonly isResult: boolean;
  readonly need: Exclude<Need, 'any'>;
}

/** Pairs the needs with the register operands, in order. */
function demandsOf(root: Instruction, needs: readonly Need[]): Demand[] {
  const demands: Demand[] = [];
  let position = 0;
  root.operands.forEach((operand, index) => {
    if (operand.kind !== 'register') return;
    const need = needs[position++] ?? 'any';
    const { register, isDef } = operand;
    if (need !== 'any' && register.isVirtual && register.type) demands.push({ index, register, isResult: isDef, need });
  });
  return demands;
}

function isMisplaced({ register, need }: Demand): boolean {
  const bank = bankOf(register);
  if (!bank || need === 'halves') return false;
  return bank !== (need === 'first-lane' || need === 'each-lane' ? 'sgpr' : need);
}

/** LLVM's tables have no entry for these sizes, and what it then does is arbitrary. */
function checkSize({ register: { type, bits }, need }: Demand): void {
  if ((bits > 1 && bits <= 8) || bits > 1024 || (need === 'agpr' && bits < 32)) {
    throw new NotModelled(`a bank for ${type}${need === 'agpr' ? ' in AGPRs' : ''}`);
  }
}

/** Leaves the builder before the root. */
export function place(build: Builder, root: Instruction, needs: readonly Need[]): Halves {
  const halves: Register[][] = [];
  const firstLane: number[] = [];
  const divergent: Register[] = [];
  for (const demand of demandsOf(root, needs)) {
    const { index, register, need } = demand;
    if (!root.isPhi && root.opcode !== 'COPY') checkSize(demand);
    if (need === 'halves') halves[index] = split(build, root, demand);
    else if (need !== 'first-lane' && need !== 'each-lane') assign(build, root, demand, need);
    else if (isMisplaced(demand) && need === 'first-lane') firstLane.push(index);
    else if (isMisplaced(demand)) divergent.push(register);
  }
  build.before(root);
  for (const index of firstLane) build.setOperand(root, index, readFirstLane(build, root.register(index)));
  if (divergent.length > 0) loopOverLanes(build, [root], new Set(divergent));
  build.before(root);
  return halves;
}

export function loopOverLanes(build: Builder, body: readonly Instruction[], divergent: ReadonlySet<Register>): void {
  emitWaterfall(build, { body, divergent, hasMaskPhi: true, readFirstLane: (value) => readFirstLane(build, value) });
}

function assign(build: Builder, root: Instruction, demand: Demand, bank: Bank): void {
  const { index, register, isResult } = demand;
  if (!bankOf(register)) build.setBank(register, bank);
  if (!isMisplaced(demand)) return;
  const standIn = on(build, bank).register(register.type!);
  build.setOperand(root, index, standIn);
  if (!isResult)
    build.before(isTerminator(root) ? firstTerminator(root.block!)! : root).value('COPY', standIn, register);
  else if (root.isPhi) build.at(root.block!, root.block!.firstNonPhi).value('COPY', register, standIn);
  else build.after(root).value('COPY', register, standIn);
}

function split(build: Builder, root: Instruction, { register, isResult }: Demand): Register[] {
  const vector = on(build, 'vgpr');
  const half = partType(register.type!, 2);
  build.before(root);
  if (!isResult) return vector.unmerge(register, half);
  const parts = [vector.register(half), vector.register(half)];
  build.after(root);
  vector.merge(register, parts);
  build.setBank(register, 'vgpr');
  return parts;
}

const PLACES: Record<Bank, string> = { sgpr: 'SGPRs', vgpr: 'VGPRs', agpr: 'AGPRs', vcc: 'a lane mask' };

/** A sentence for each kind of repair that `place` will make. */
export function describeRepairs(root: Instruction, needs: readonly Need[]): string[] {
  const sentences = demandsOf(root, needs)
    .filter(isMisplaced)
    .map(({ register, isResult, need }) => {
      const now = `${register} is in ${PLACES[bankOf(register)!]}`;
      if (need === 'first-lane') return `${now} but must be scalar, so its first active lane is read.`;
      if (need === 'each-lane')
        return `${now} but must be scalar, so a waterfall loop runs once for each of its values.`;
      return isResult
        ? `${now} already, so the result is copied there.`
        : `${now}, so it is copied to ${PLACES[need as Bank]}.`;
    });
  return [...new Set(sentences)];
}
