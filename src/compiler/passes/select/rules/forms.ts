// Tables of operations that become one machine instruction, and the rules made from them.
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { onBank } from '../../../rewrite/guards.ts';
import { interned, memoized, spelt, words } from '../../../target/decode.ts';
import { opcodeInfo } from '../../../target/opcodes.ts';
import type { Bank } from '../../../mir/registers.ts';
import { bankOf } from '../../../target/register-classes.ts';
import type { Feature, Subtarget } from '../../../target/subtarget.ts';
import type { SelectBuilder } from '../builder.ts';
import { rule } from '../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../context.ts';

/** A feature, or any other test of the GPU. */
export type Requirement = Feature | ((target: Subtarget) => boolean);

/** The signature is the types of the result and then of the register sources: `s32 s64`. */
export type Form = readonly [operations: string, signature: string, stem: string, needs?: Requirement];

interface FormMatch {
  readonly root: Instruction;
  readonly opcode: string;
  readonly isAvailable: boolean;
}

export const since =
  (generation: number): Requirement =>
  (target) =>
    target.generation >= generation;
export const before =
  (generation: number): Requirement =>
  (target) =>
    target.generation < generation;

function meets(target: Subtarget, needs: Requirement | undefined): boolean {
  return typeof needs === 'string' ? target.has(needs) : (needs?.(target) ?? true);
}

/** The long encoding of a vector instruction. From generation 11, those on 16 bits come in two flavours. */
export function vectorOpcode(stem: string, target: Subtarget): string {
  if (!target.has('true16')) return longOpcode(stem);
  const flavoured = spelt`${stem}_${target.usesRealTrue16 ? 't16' : 'fake16'}_e64`;
  return opcodeInfo(flavoured) ? flavoured : longOpcode(stem);
}

const longOpcode = memoized((stem: string) => opcodeInfo(`${stem}_e64`)?.name ?? stem);

const spelling = memoized((type: LowLevelType) =>
  interned(type.isVector ? `v${type.length}${type.element}` : type.text),
);

/** `signature` is in words. */
function hasSignature({ operands }: Instruction, signature: readonly string[]): boolean {
  let count = 0;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isRegisterOperand(operand) || operand.isImplicit) continue;
    const { type } = operand.register;
    if ((type ? spelling(type) : '') !== signature[count++]) return false;
  }
  return count === signature.length;
}

/** The signature of an operation whose result and sources all have one type. */
export function uniformSignature(type: string, sourceCount: number): string {
  return `${type} `.repeat(sourceCount) + type;
}

export function operationsOf(forms: readonly Form[]): string[] {
  return [...new Set(forms.flatMap(([operations]) => operations.split(' ')))];
}

/** Looks an instruction up. Of several forms for one signature, the first that the GPU has wins. */
function formFinder(forms: readonly Form[]): (root: Instruction, target: Subtarget) => FormMatch | undefined {
  const byOperation = new Map<string, { form: Form; signature: string[] }[]>();
  for (const form of forms) {
    const entry = { form, signature: words(form[1]).map(interned) };
    for (const operation of words(form[0])) byOperation.set(operation, [...(byOperation.get(operation) ?? []), entry]);
  }
  return (root, target) => {
    let first: Form | undefined;
    for (const { form, signature } of byOperation.get(root.operation) ?? []) {
      if (!hasSignature(root, signature)) continue;
      if (meets(target, form[3])) return { root, opcode: vectorOpcode(form[2], target), isAvailable: true };
      first ??= form;
    }
    return first && { root, opcode: vectorOpcode(first[2], target), isAvailable: false };
  };
}

const formIsAvailable: SelectGuard<FormMatch> = {
  holds: (_root, _context, { isAvailable }) => isAvailable,
  whyNot: (_root, { target }, { opcode }) => `${target.name} lacks ${opcode}.`,
};

interface FormTable extends SelectFields {
  readonly id: string;
  /** Where the result must be. */
  readonly bank?: Bank;
  readonly forms: readonly Form[];
  readonly guards?: readonly SelectGuard<FormMatch>[];
  emit(build: SelectBuilder, opcode: string, root: Instruction): void;
  why(opcode: string, root: Instruction, target: Subtarget): string;
}

export function formRule({ id, killed, bank, forms, guards = [], emit, why }: FormTable): SelectRule {
  const find = formFinder(forms);
  return rule<FormMatch>({
    id: `select.${id}`,
    killed,
    opcodes: operationsOf(forms),
    shape: 'operands of other types',
    match: (root, { target }) => find(root, target),
    guards: [...(bank ? [onBank(0, bank)] : []), formIsAvailable, ...guards],
    emit: (build, { opcode, root }) => emit(build, opcode, root),
    why: ({ opcode, root }, { target }) => why(opcode, root, target),
  });
}

/** For operations of which every one of LLVM's forms has a rule ahead of this one. */
export function noFormRule(id: string, opcodes: readonly string[]): SelectRule {
  return rule({
    id: `select.${id}`,
    opcodes,
    reject(root, { target }) {
      const values = [...root.results, ...root.sources].map((register) => `${register.type} on ${bankOf(register)}`);
      return `LLVM has no instruction on ${target.name} for ${root.operation} with ${[...new Set(values)].join(' and ') || 'no operands'}.`;
    },
  });
}
