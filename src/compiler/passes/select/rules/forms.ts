// Tables of operations that become one machine instruction. Each row becomes a rule.
import type { Instruction } from '../../../mir/instruction.ts';
import type { MachineOpcode, OpcodeName, Operation } from '../../../mir/names.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Bank, Register } from '../../../mir/registers.ts';
import { describeType } from '../../../mir/type-tests.ts';
import type { TypeTest } from '../../../mir/type-tests.ts';
import { withFeature } from '../../../rewrite/guards.ts';
import { memoized } from '../../../target/decode.ts';
import { opcodeInfo } from '../../../target/opcodes.ts';
import { bankOf } from '../../../target/register-classes.ts';
import type { Feature, Subtarget } from '../../../target/subtarget.ts';
import type { SelectBuilder } from '../builder.ts';
import { rule } from '../context.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../context.ts';

/** The types of the results and then of the register sources. Where the first test comes again, the type is the same. */
export type Signature = readonly TypeTest[];

/** A feature that the GPU must have for the opcode, or any other guard. */
export type Need = Feature | SelectGuard;

export type Form = readonly [
  operations: Operation | readonly Operation[],
  signature: Signature,
  opcode: MachineOpcode,
  ...needs: Need[],
];

export const unary = (type: TypeTest): Signature => [type, type];
export const binary = (type: TypeTest): Signature => [type, type, type];
export const ternary = (type: TypeTest): Signature => [type, type, type, type];

const flavours = memoized((opcode: MachineOpcode): OpcodeName[] =>
  ['_fake16_e64', '_t16_e64'].map((ending) => opcodeInfo(opcode.replace(/_e64$/, ending))?.name ?? opcode),
);

/** From generation 11, the long encoding of an instruction on 16 bits comes in two flavours. */
export function flavoured(opcode: MachineOpcode, target: Subtarget): OpcodeName {
  return target.has('true16') ? flavours(opcode)[Number(target.usesRealTrue16)] : opcode;
}

export function operationsOf(forms: readonly Form[]): Operation[] {
  return [...new Set(forms.flatMap(([operations]) => operations))];
}

/** The first register that does not fit the signature, or the root if it has too few or too many. */
function misfit(root: Instruction, signature: Signature): Register | Instruction | undefined {
  const { operands } = root;
  let count = 0;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!isRegisterOperand(operand) || operand.isImplicit) continue;
    if (count === signature.length) return root;
    const test = signature[count++];
    const { type } = operand.register;
    if (type === test) continue;
    if (!type || !test.accepts(type) || (test === signature[0] && type !== root.type(0))) return operand.register;
  }
  return count === signature.length ? undefined : root;
}

function describeMisfit(root: Instruction, signature: Signature): string {
  const registers = [...root.results, ...root.sources];
  const stray = registers.find((register) => register === misfit(root, signature));
  return stray ? `${stray} is ${describeType(stray)}` : `it has ${registers.length}`;
}

function slug(name: string): string {
  return name
    .replace(/^(?:[GSV]_|llvm\.amdgcn\.)|_e(?:32|64)$|[<>]/g, '')
    .replace(/[_. ]/g, '-')
    .toLowerCase();
}

const NAMINGS: readonly ((form: Form) => string)[] = [
  ([, , opcode]) => opcode,
  ([operations]) => [operations].flat()[0],
  ([, signature]) => signature[0].text,
];

/** As much of its opcode, its operation and its type as tells a row from the others: `.add-f32`. */
function rowName(form: Form, forms: readonly Form[]): string {
  let [name, rivals] = ['', forms];
  for (const naming of NAMINGS) {
    if (rivals.length === 1) break;
    const alike = rivals.filter((other) => naming(other) === naming(form));
    if (alike.length < rivals.length) name += `.${slug(naming(form))}`;
    rivals = alike;
  }
  return name;
}

export interface FormTable extends SelectFields {
  readonly id: string;
  /** Where the result must be. */
  readonly bank?: Bank;
  /** Of several for the same types, the first whose needs are met wins. */
  readonly forms: readonly Form[];
  readonly guards?: readonly SelectGuard[];
  readonly inheritsNothing?: boolean;
  emit(build: SelectBuilder, opcode: OpcodeName, root: Instruction): void;
  why(opcode: OpcodeName, root: Instruction, target: Subtarget): string;
}

export function formRules({ id, bank, forms, guards = [], emit, why, ...fields }: FormTable): SelectRule[] {
  return forms.map((form) => {
    const [operations, signature, opcode, ...needs] = form;
    return rule({
      ...fields,
      id: id + rowName(form, forms),
      opcodes: [operations].flat(),
      on: bank && [bank, signature[0]],
      shape: signature.length ? `registers that are ${signature.map(({ text }) => text).join(', ')}` : 'no registers',
      match: (root) => (misfit(root, signature) ? undefined : root),
      mismatch: (root) => describeMisfit(root, signature),
      guards: [...needs.map((need) => (typeof need === 'string' ? withFeature(need, opcode) : need)), ...guards],
      emit: (build, root, { target }) => emit(build, flavoured(opcode, target), root),
      why: (root, { target }) => why(flavoured(opcode, target), root, target),
    });
  });
}

/** For operations of which every one of LLVM's forms has a rule ahead of this one. */
export function noFormRule(id: string, opcodes: readonly Operation[]): SelectRule {
  return rule({
    id: `select.${id}`,
    opcodes,
    reject(root, { target }) {
      const values = [...root.results, ...root.sources].map((register) => `${register.type} on ${bankOf(register)}`);
      return `LLVM has no instruction on ${target.name} for ${root.operation} with ${[...new Set(values)].join(' and ') || 'no operands'}.`;
    },
  });
}
