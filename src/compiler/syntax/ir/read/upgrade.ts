// What LLVM 15 and 19 write and LLVM 22 no longer has becomes what took its place.
import { NO_ATTRIBUTES, PLAIN_SIGNATURE } from '../../../ir/attributes.ts';
import { integerConstant, isZero, partsOf } from '../../../ir/constants.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import { IrGlobal } from '../../../ir/global.ts';
import type { InstructionRecipe, IrInstruction } from '../../../ir/instruction.ts';
import { storeSize } from '../../../ir/layout.ts';
import { EMPTY_NODE, MetadataNode, withAttached } from '../../../ir/metadata.ts';
import type { IrOpcode } from '../../../ir/operation.ts';
import { addressSpaceOf, functionType, I32, pointerType, scalarOf } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import { powerOfTwoAtLeast } from '../../../mir/rounding.ts';
import { AddressSpace } from '../../../mir/types.ts';

const RENAMED = /^llvm\.(amdgcn\.alignbit|amdgcn\.ldexp|flt\.rounds)(?:\.|$)/;
const NEW_NAMES: Readonly<Record<string, string>> = {
  'amdgcn.alignbit': 'fshr',
  'amdgcn.ldexp': 'ldexp',
  'flt.rounds': 'get.rounding',
};
const ATOMIC = /^llvm\.amdgcn\.(?:atomic\.(inc|dec)|(?:ds|global\.atomic|flat\.atomic)\.(fadd|fmin|fmax)(?!\.num))\b/;
const MASKED = /^llvm\.masked\.(?:(load|gather)|store|scatter)\b/;
/** By the number that the intrinsics take. Any other is the strongest. */
const ORDERINGS = [undefined, undefined, 'monotonic', undefined, 'acquire', 'release', 'acq_rel'] as const;
// prettier-ignore
const STILL_CONSTANT: ReadonlySet<IrOpcode> = new Set([
  'add', 'sub', 'xor', 'trunc', 'ptrtoint', 'ptrtoaddr', 'inttoptr', 'bitcast', 'addrspacecast', 'getelementptr',
  'extractelement', 'insertelement', 'shufflevector',
]);

export function upgrade(definition: IrDefinition): void {
  for (const instruction of definition.instructions) {
    if (instruction.operands.some(isRetired)) spellOutExpressions(definition, instruction);
    const { callee } = instruction;
    if (instruction.opcode !== 'call' || callee?.kind !== 'global' || !callee.name.startsWith('llvm.')) continue;
    const values = instruction.arguments;
    const [renamed, atomic] = [RENAMED.exec(callee.name), ATOMIC.exec(callee.name)];
    const lifetime = /^llvm\.lifetime\.(?:start|end)/.exec(callee.name);
    const masked = values.length === 4 && MASKED.exec(callee.name);
    if (renamed || atomic || masked || (lifetime && values.length === 2))
      definition.module.globals.delete(callee.spelling);
    if (renamed) redirect(definition, instruction, `llvm.${NEW_NAMES[renamed[1]]}`, values);
    else if (masked) upgradeMasked(definition, instruction, callee.name, masked[1] ? 0 : 1);
    else if (lifetime && values.length === 2) upgradeLifetime(definition, instruction, lifetime[0], values[1]);
    else if (atomic && values.length >= 2) upgradeAtomic(definition, instruction, atomic[2] ?? `u${atomic[1]}_wrap`);
  }
}

function isRetired(value: IrValue): boolean {
  return value.kind === 'expression' && (!STILL_CONSTANT.has(value.opcode) || partsOf(value).some(isRetired));
}

function spellOutExpressions(definition: IrDefinition, user: IrInstruction): void {
  const spelt = (value: IrValue, before: IrInstruction): IrValue => {
    if (value.kind !== 'expression' || !isRetired(value)) return value;
    const operands = value.operands.map((operand) => spelt(operand, before));
    const made = Object.assign(definition.createInstruction({ ...value, operands }, value.opcode), { span: user.span });
    definition.insert(made, before.block!, before);
    return made;
  };
  const byEdge = new Map<unknown, IrValue>();
  const operands = user.operands.map((value, index) => {
    if (!user.isPhi) return spelt(value, user);
    const source = user.blocks[index];
    if (!byEdge.has(source)) byEdge.set(source, spelt(value, source.last!));
    return byEdge.get(source)!;
  });
  definition.setOperands(user, operands);
}

function redirect(
  definition: IrDefinition,
  instruction: IrInstruction,
  name: string,
  values: readonly IrValue[],
): void {
  const given = values.map((value) => value.type);
  const type = functionType(instruction.type, given);
  const callee = new IrGlobal(name, pointerType(0)).with({ role: 'function', valueType: type, isDeclared: false });
  instruction.details = { call: { ...PLAIN_SIGNATURE, type, argumentCount: values.length } };
  definition.setOperands(instruction, [...values, callee]);
}

/** The alignment followed the address, whose attribute it now is. */
function upgradeMasked(definition: IrDefinition, call: IrInstruction, name: string, position: number): void {
  const alignment = call.arguments[position + 1];
  const align = alignment.kind === 'integer' && alignment.value > 0n ? String(alignment.value) : '1';
  const values = call.arguments.toSpliced(position + 1, 1);
  redirect(definition, call, name, values);
  const argumentAttributes = values.map((_, index) =>
    index === position ? NO_ATTRIBUTES.with({ align }) : NO_ATTRIBUTES,
  );
  call.details = { call: { ...call.details.call!, argumentAttributes } };
}

/** It has lost its size, and takes only an alloca. */
function upgradeLifetime(definition: IrDefinition, marker: IrInstruction, name: string, address: IrValue): void {
  const keepsAddress = ({ opcode, operands }: IrInstruction): boolean =>
    /^(?:bit|addrspace)cast$/.test(opcode) || (opcode === 'getelementptr' && operands.slice(1).every(isZero));
  for (let steps = 0; steps < 8 && address.kind === 'instruction' && keepsAddress(address); steps++) {
    address = address.operands[0];
  }
  if (address.kind === 'instruction' && address.opcode === 'alloca') redirect(definition, marker, name, [address]);
  else definition.remove(marker);
}

function upgradeAtomic(definition: IrDefinition, call: IrInstruction, update: string): void {
  const [address, value, order, , volatility] = call.arguments as readonly (IrValue | undefined)[];
  const { type } = value!;
  const space = addressSpaceOf(address!.type);
  if (type !== call.type || space === undefined || (scalarOf(type).kind === 'float') !== (update[0] === 'f')) return;
  let { metadata } = call;
  if (space !== AddressSpace.local) {
    metadata = withAttached(metadata, 'amdgpu.no.fine.grained.memory', EMPTY_NODE);
    if (update === 'fadd' && type.text === 'float') {
      metadata = withAttached(metadata, 'amdgpu.ignore.denormal.mode', EMPTY_NODE);
    }
  }
  if (space === AddressSpace.flat) {
    const bounds = [AddressSpace.private, AddressSpace.private + 1].map((bound) => integerConstant(I32, bound));
    const range = new MetadataNode(bounds.map((bound) => ({ kind: 'constant', value: bound })));
    metadata = withAttached(metadata, 'noalias.addrspace', range);
  }
  const ordering = (order?.kind === 'integer' ? ORDERINGS[Number(order.value)] : undefined) ?? 'seq_cst';
  const recipe: InstructionRecipe = {
    opcode: 'atomicrmw',
    type,
    operands: [address!, value!],
    flags: volatility && !isZero(volatility) ? ['volatile'] : [],
    details: { update, ordering, syncScope: 'agent', alignment: powerOfTwoAtLeast(storeSize(type)) },
    metadata,
  };
  const { name, isNumbered, span } = call;
  const made = Object.assign(definition.createInstruction(recipe), { name, isNumbered, span });
  definition.insert(made, call.block!, call);
  definition.replaceUses(call, made);
  definition.remove(call);
  definition.module.syncScopes.add('agent');
}
