// After its translator llc runs a combiner. That is known here only for straight-line shaders of image accesses and
// simple arithmetic, so this declines all else.
import { intrinsicOf, memoryEffectsOf } from '../../analysis/ir-calls.ts';
import { isUndefined, partsOf } from '../../ir/constants.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { bitsOf } from '../../ir/layout.ts';
import { addressSpaceOf, memberCount, scalarOf } from '../../ir/types.ts';
import type { IrType } from '../../ir/types.ts';
import { isLocal } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import { decodeFloat, isGpuFloatFormat } from '../../mir/floats.ts';
import { AddressSpace } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { printOperand, printValue } from '../../syntax/ir/print/values.ts';
import { imageIntrinsic } from '../../target/image-intrinsics.ts';
import { DEFAULT_OPTIMIZATION_LEVEL } from '../../target/subtarget.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const SHADERS = /^amdgpu_[cpvghle]s$/;
const CASTS = ['bitcast', 'fpext', 'fptrunc'];
const OPCODES = [
  ...CASTS,
  'fadd',
  'fsub',
  'fmul',
  'extractelement',
  'insertelement',
  'extractvalue',
  'call',
  'store',
  'ret',
];
const STORABLE_SPACES: readonly number[] = [
  AddressSpace.flat,
  AddressSpace.global,
  AddressSpace.local,
  AddressSpace.private,
];
const HARMLESS_ATTRIBUTES =
  /^(?:"target-cpu|"target-features|no(?:unwind|recurse|free|sync|inline|callback|undef|alias|capture)|mustprogress|willreturn|convergent|read(?:only|none)|writeonly|memory|inreg)$/;

function beyond(what: string): NotModelled {
  return new NotModelled(`what llc's combiner makes of ${what}`);
}

export function checkPlainShader(definition: IrDefinition, target: Subtarget): void {
  checkFunction(definition, target);
  checkNothingFolds(definition.instructions);
}

function checkFunction(definition: IrDefinition, target: Subtarget): void {
  const { convention, symbol, blocks } = definition;
  if (!SHADERS.test(convention))
    throw beyond(convention === 'amdgpu_kernel' ? 'a kernel' : 'a function that is not a shader');
  if (blocks.length > 1) throw beyond('control flow');
  if (target.optimizationLevel < DEFAULT_OPTIMIZATION_LEVEL) throw beyond(`LLVM IR at -O${target.optimizationLevel}`);
  const signatures = [symbol.signature, ...definition.instructions.flatMap(({ details }) => details.call ?? [])];
  const lists = signatures.flatMap((each) => [each.attributes, each.resultAttributes, ...each.argumentAttributes]);
  const attribute = lists.flatMap((list) => [...list.all().keys()]).find((key) => !HARMLESS_ATTRIBUTES.test(key));
  if (attribute) throw beyond(`the attribute '${attribute.replace('"', '')}'`);
  if (symbol.metadata.length > 0) throw beyond(`the metadata !${symbol.metadata[0][0]}`);
  for (const { type } of definition.arguments)
    if (!isPlain(type) || type.kind === 'struct' || bitsOf(type) < 16) throw beyond(`an argument of type ${type.text}`);
  const { result } = definition.type;
  const isReturnable = (type: IrType): boolean =>
    /^(?:half|float|i32)$/.test(scalarOf(type).text) || /^(?:i64|double|void)$/.test(type.text);
  if (!(result.kind === 'struct' ? result.fields : [result]).every(isReturnable))
    throw beyond(`a result of type ${result.text}`);
  for (const instruction of definition.instructions) {
    try {
      checkInstruction(instruction);
    } catch (error) {
      throw Object.assign(error as NotModelled, { span: instruction.span });
    }
  }
}

function isPlain(type: IrType): boolean {
  if (type.kind === 'struct') return type.fields.every((field) => field.kind !== 'struct' && isPlain(field));
  if (type.kind === 'pointer') return type.addressSpace <= AddressSpace.constant32Bit;
  return type.kind === 'vector'
    ? type.length > 1 && /^(?:i16|i32|i64|half|float|double)$/.test(type.element.text)
    : /^(?:void|i1|i16|i32|i64|half|float|double)$/.test(type.text);
}

function checkInstruction(instruction: IrInstruction): void {
  const { opcode, operands, metadata, details, address } = instruction;
  if (!OPCODES.includes(opcode) || details.ordering) throw beyond(`the instruction '${opcode}'`);
  if (metadata.length > 0) throw beyond(`the metadata !${metadata[0][0]}`);
  const image = details.call && imageIntrinsic(intrinsicOf(instruction)?.name ?? '');
  if (details.call && !(image?.hasResult || image?.family === 'store'))
    throw beyond(`a call to ${printValue(instruction.callee!)}`);
  const isSimple = (value: IrValue): boolean =>
    !['global', 'expression', 'address'].includes(value.kind) && partsOf(value).every(isSimple);
  const unusual = [instruction, ...(details.call ? instruction.arguments : operands)].find(
    (value) => !isPlain(value.type) || !isSimple(value) || (value.type.kind === 'struct' && !isLocal(value)),
  );
  if (unusual) throw beyond(`the value ${printOperand(unusual).slice(0, 60)}`);
  if (address && (address.kind === 'instruction' || !STORABLE_SPACES.includes(addressSpaceOf(address.type)!)))
    throw beyond('this store');
}

function writesMemory(instruction: IrInstruction): boolean {
  return instruction.opcode === 'store' || (instruction.opcode === 'call' && memoryEffectsOf(instruction).writes);
}

/** Declines what llc would merge, fold or delete. */
function checkNothingFolds(body: readonly IrInstruction[]): void {
  const seen = new Set<string>();
  for (const instruction of body) {
    if (mayFold(instruction)) throw new NotModelled(`this form of ${instruction.opcode}, which llc may simplify`);
    const identity = identityOf(instruction);
    if (identity && seen.has(identity)) throw new NotModelled(`a repeated ${instruction.opcode}, which llc may merge`);
    if (identity) seen.add(identity);
  }
}

function mayFold({ opcode, operands, flags, type }: IrInstruction): boolean {
  const [first, second] = operands;
  const madeBy = (value: IrValue): string => (value.kind === 'instruction' ? value.opcode : '');
  if (['call', 'store', 'ret'].includes(opcode)) return false;
  if (flags.length > 0) return true;
  if (opcode.endsWith('element')) {
    const index = operands.at(-1)!;
    if (index.kind !== 'integer' || index.value < 0 || index.value >= memberCount(first.type)) return true;
    if (opcode === 'extractelement') return !isLocal(first) || madeBy(first) === 'insertelement';
    const putsBack =
      second.kind === 'instruction' && second.opcode === 'extractelement' && second.operands[0] === first;
    return putsBack || isUndefined(second) || !(isLocal(first) || isLocal(second));
  }
  if (second) return !operands.some(isLocal) || operands.some(isSpecial);
  return !isLocal(first) || (CASTS.includes(opcode) && CASTS.includes(madeBy(first))) || first.type === type;
}

/** A constant that some identity of arithmetic is about. */
function isSpecial(operand: IrValue): boolean {
  if (operand.kind === 'aggregate' || operand.kind === 'splat') return partsOf(operand).some(isSpecial);
  if (operand.kind !== 'float' || !isGpuFloatFormat(operand.type.format)) return !isLocal(operand);
  return [0, 1, Infinity, NaN].includes(Math.abs(decodeFloat(operand.type.format, operand.pattern)));
}

/** Equal for two instructions of which llc may keep only one. */
function identityOf(instruction: IrInstruction): string | undefined {
  const { opcode, type, operands, details } = instruction;
  const called = intrinsicOf(instruction)?.name;
  const texts = (called ? instruction.arguments : operands).map((operand) => printOperand(operand));
  if (opcode === 'store') return instruction.has('volatile') ? undefined : `store ${operands[0].type.text} ${texts[1]}`;
  if (writesMemory(instruction)) return undefined;
  if (called?.endsWith('msaa')) return 'multisample';
  if (opcode.endsWith('element')) texts.splice(-1, 1, printValue(operands.at(-1)!));
  if (opcode === 'fadd' || opcode === 'fmul') texts.sort();
  return `${called ?? opcode} ${details.indices} ${type.text} ${texts.join()}`;
}
