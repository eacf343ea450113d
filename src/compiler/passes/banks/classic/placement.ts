// Puts an instruction's operands where a rule needs them, repairing those that are elsewhere.
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Bank, Register, VirtualRegister } from '../../../mir/registers.ts';
import { on, partType } from '../../../lowering/banked.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { emitWaterfall } from '../../../lowering/waterfall.ts';
import { firstTerminator, isTerminator } from '../../../target/instruction-traits.ts';
import { bankOf } from '../../../target/register-classes.ts';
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
  readonly need: Need;
}

const NO_HALVES: Halves = [];

function isPlaced(register: Register, need: Need): register is VirtualRegister {
  return need !== 'any' && register.isVirtual && register.type !== undefined;
}

/** Pairs the needs with the register operands, in order. */
function demandsOf(root: Instruction, needs: readonly Need[]): Demand[] {
  let position = 0;
  return root.operands.flatMap((operand, index) => {
    if (!isRegisterOperand(operand)) return [];
    const need = needs[position++] ?? 'any';
    return isPlaced(operand.register, need) ? { index, register: operand.register, isResult: operand.isDef, need } : [];
  });
}

function isMisplaced(register: Register, need: Need): boolean {
  const bank = bankOf(register);
  if (!bank || need === 'halves') return false;
  return bank !== (need === 'first-lane' || need === 'each-lane' ? 'sgpr' : need);
}

/** LLVM's tables have no entry for these sizes, and what it then does is arbitrary. */
function checkSize({ type, bits }: Register, need: Need): void {
  if ((bits > 1 && bits <= 8) || bits > 1024 || (need === 'agpr' && bits < 32)) {
    throw new NotModelled(`a bank for ${type}${need === 'agpr' ? ' in AGPRs' : ''}`);
  }
}

/** Leaves the builder before the root. */
export function place(build: Builder, root: Instruction, needs: readonly Need[]): Halves {
  let halves: Register[][] | undefined;
  let scalarNeeds: Demand[] | undefined;
  const { operands } = root;
  const checksSizes = !root.isPhi && root.opcode !== 'COPY';
  build.lagging(() => {
    for (let index = 0, position = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!isRegisterOperand(operand)) continue;
      const need = needs[position++] ?? 'any';
      const { register, isDef: isResult } = operand;
      if (!isPlaced(register, need)) continue;
      if (checksSizes) checkSize(register, need);
      if (need === 'halves') (halves ??= [])[index] = split(build, root, register, isResult);
      else if (need !== 'first-lane' && need !== 'each-lane') assign(build, root, index, isResult, need as Bank);
      else if (isMisplaced(register, need)) (scalarNeeds ??= []).push({ index, register, isResult, need });
    }
  });
  build.before(root);
  if (scalarNeeds) makeScalar(build, root, scalarNeeds);
  return halves ?? NO_HALVES;
}

function makeScalar(build: Builder, root: Instruction, demands: readonly Demand[]): void {
  const divergent = new Set<Register>();
  for (const { index, register, need } of demands) {
    if (need === 'first-lane') build.setOperand(root, index, readFirstLane(build, root.register(index)));
    else divergent.add(register);
  }
  if (divergent.size > 0) loopOverLanes(build, [root], divergent);
  build.before(root);
}

export function loopOverLanes(build: Builder, body: readonly Instruction[], divergent: ReadonlySet<Register>): void {
  emitWaterfall(build, { body, divergent, hasMaskPhi: true, readFirstLane: (value) => readFirstLane(build, value) });
}

function assign(build: Builder, root: Instruction, index: number, isResult: boolean, bank: Bank): void {
  const register = root.virtual(index);
  if (!bankOf(register)) build.setBank(register, bank);
  if (!isMisplaced(register, bank)) return;
  const standIn = build.register({ type: register.type, bank });
  build.setOperand(root, index, standIn);
  if (!isResult)
    build.before(isTerminator(root) ? firstTerminator(root.block!)! : root).value('COPY', standIn, register);
  else if (root.isPhi) build.at(root.block!, root.block!.firstNonPhi).value('COPY', register, standIn);
  else build.after(root).value('COPY', register, standIn);
}

function split(build: Builder, root: Instruction, register: VirtualRegister, isResult: boolean): Register[] {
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

/** The operands that are not where the rule needs them. */
export function repairsOf(root: Instruction, needs: readonly Need[]): Demand[] {
  return demandsOf(root, needs).filter(({ register, need }) => isMisplaced(register, need));
}

const PLACES: Record<Bank, string> = { sgpr: 'SGPRs', vgpr: 'VGPRs', agpr: 'AGPRs', vcc: 'a lane mask' };

/** A sentence for each kind of repair that `place` will make. */
export function describeRepairs(root: Instruction, needs: readonly Need[]): string[] {
  const sentences = repairsOf(root, needs).map(({ register, isResult, need }) => {
    const now = `${register} is in ${PLACES[bankOf(register)!]}`;
    if (need === 'first-lane') return `${now} but must be scalar, so its first active lane is read.`;
    if (need === 'each-lane') return `${now} but must be scalar, so a waterfall loop runs once for each of its values.`;
    return isResult
      ? `${now} already, so the result is copied there.`
      : `${now}, so it is copied to ${PLACES[need as Bank]}.`;
  });
  return [...new Set(sentences)];
}
