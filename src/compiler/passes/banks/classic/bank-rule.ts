// The shape and the vocabulary of this pass's rules.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Operation } from '../../../mir/names.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Bank, Register } from '../../../mir/registers.ts';
import { sizesThat } from '../../../mir/type-tests.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { typed } from '../../../rewrite/guards.ts';
import type { Guard, Rule, RuleContext } from '../../../rewrite/rule.ts';
import { bankOf } from '../../../target/register-classes.ts';
import { checkUsualMappingWins, isGreedy } from './greedy.ts';
import { describeRepairs, place } from './placement.ts';
import type { Halves, Need } from './placement.ts';

export type Needs = readonly Need[] | ((root: Instruction, context: RuleContext) => readonly Need[]);

interface BankRule {
  readonly id: string;
  readonly opcodes: readonly Operation[];
  readonly guards?: readonly Guard[];
  /** One for each register operand, results first. Those left out stay as they are. */
  readonly needs: Needs;
  /** Edits the root once its operands are in place. */
  adjust?(build: Builder, root: Instruction): void;
  /** Emits what replaces the root once its operands are in place. */
  expand?(build: Builder, root: Instruction, halves: Halves): void;
  why(root: Instruction, context: RuleContext): string;
}

export function bankRule({ id, opcodes, guards, needs, adjust, expand, why }: BankRule): Rule {
  const needsOf = typeof needs === 'function' ? needs : () => needs;
  return {
    id: `banks.${id}`,
    opcodes,
    guards,
    emit(build, _match, context, root) {
      const first = root.operands[0];
      const needed = needsOf(root, context);
      if (isGreedy(context)) checkUsualMappingWins(root, needed);
      const halves = place(build, root, needed);
      adjust?.(build, root);
      if (!expand) return;
      if (root.defCount > 0 && root.operands[0] !== first)
        throw new NotModelled(`${root.operation} whose result already has another bank`);
      expand(build, root, halves);
      build.erase(root);
    },
    why: (_match, context, root) => [why(root, context), ...describeRepairs(root, needsOf(root, context))].join(' '),
  };
}

export function registersOf(root: Instruction): Register[] {
  const { operands } = root;
  let count = 0;
  for (let index = 0; index < operands.length; index++) if (isRegisterOperand(operands[index])) count++;
  // A list that grows by pushes reserves room for many.
  const registers = new Array<Register>(count);
  for (let index = operands.length - 1; count > 0; index--) {
    const operand = operands[index];
    if (isRegisterOperand(operand)) registers[--count] = operand.register;
  }
  return registers;
}

/** A value that has no bank yet is taken to differ between lanes. */
export function bankAt(root: Instruction, index: number): Bank {
  return bankOf(root.register(index)) ?? 'vgpr';
}

export function allOn(bank: Bank): (root: Instruction) => Need[] {
  return (root) => registersOf(root).map(() => bank);
}

/** VGPRs for every register operand before the last few. */
export function endingWith(root: Instruction, last: readonly Need[]): Need[] {
  return [...allOn('vgpr')(root).slice(last.length), ...last];
}

/** How the vector ALU takes operands: booleans as lane masks and all else in VGPRs. */
export function vectorOperands(root: Instruction): Need[] {
  return registersOf(root).map(({ bits }) => (bits === 1 ? 'vcc' : 'vgpr'));
}

/** The bank that can hold all of these: their own if they agree on SGPRs or AGPRs, otherwise VGPRs. */
export function commonBank(registers: readonly Register[]): Bank {
  let common: Bank | undefined;
  for (const register of registers) {
    const bank = bankOf(register);
    if (bank && common && (bank !== common || bank === 'vcc')) return 'vgpr';
    common ??= bank;
  }
  return common ?? 'sgpr';
}

function firstNonScalar(root: Instruction): Register | undefined {
  for (const operand of root.operands) {
    if (isRegisterOperand(operand) && (bankOf(operand.register) ?? 'sgpr') !== 'sgpr') return operand.register;
  }
  return undefined;
}

export const allScalar: Guard = {
  holds: (root) => !firstNonScalar(root),
  whyNot: (root) => {
    const register = firstNonScalar(root)!;
    return `${register} is on ${bankOf(register)}, and the scalar ALU works only on SGPRs.`;
  },
};

const NOT_64_BITS = sizesThat('a size other than 64 bits', (bits) => bits !== 64);

export const neitherIs64: readonly Guard[] = [typed(0, NOT_64_BITS), typed(1, NOT_64_BITS)];

/** The start of a sentence on why the vector ALU is needed. */
export function perLaneCause(root: Instruction): string | undefined {
  const register = firstNonScalar(root);
  return register && `${register} may differ from lane to lane`;
}
