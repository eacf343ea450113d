// llc optimises the IR a little before it translates it. This drops dead code as llc does, and declines the rest.
import { decodeFloat } from '../../mir/floats.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { IrDefinition, IrInstruction, IrOperand } from '../../syntax/ir/tree.ts';
import { intrinsicInfo } from '../../target/intrinsics.ts';
import { DEFAULT_OPTIMIZATION_LEVEL } from '../../target/subtarget.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const SHADERS = /^amdgpu_[cpvghle]s$/;
const DEAD_CODE_SWEEPS = 3;
const CASTS = ['bitcast', 'fpext', 'fptrunc'];
const HARMLESS_ATTRIBUTES =
  /^(?:target-cpu|target-features|no(?:unwind|recurse|free|sync|inline|callback)|mustprogress|willreturn|convergent|(?:local_)?unnamed_addr|read(?:only|none)|memory)$/;

export function checkFunction({ info, notModelled }: IrDefinition, target: Subtarget): void {
  if (notModelled) throw new NotModelled(notModelled);
  const { callingConvention, attributes } = info;
  if (!SHADERS.test(callingConvention)) throw new NotModelled(`the calling convention ${callingConvention}`);

  if (target.has('enable-flat-scratch') && !target.has('architected-flat-scratch')) {
    throw new NotModelled('a shader that must set up flat scratch');
  }
  if (target.optimizationLevel < DEFAULT_OPTIMIZATION_LEVEL) {
    throw new NotModelled(`LLVM IR at -O${target.optimizationLevel}, where llc runs other passes on it first`);
  }
  const attribute = [...attributes.keys()].find((name) => !HARMLESS_ATTRIBUTES.test(name));
  if (attribute) throw new NotModelled(`the function attribute '${attribute}'`);
}

function writesMemory({ opcode, callee }: IrInstruction): boolean {
  const info = callee ? intrinsicInfo(callee) : undefined;
  return opcode === 'store' || (info !== undefined && info.hasSideEffects && !info.onlyReadsMemory);
}

/** Each of llc's sweeps drops only what is unused as it starts, so a long dead chain outlasts them. */
export function sweepDeadCode(body: readonly IrInstruction[]): readonly IrInstruction[] {
  for (let sweep = 0; sweep <= DEAD_CODE_SWEEPS; sweep++) {
    const used = namesReadBy(body);
    const kept = body.filter((each) => each.opcode === 'ret' || writesMemory(each) || used.has(each.name!));
    if (kept.length === body.length) return body;
    body = kept;
  }
  throw new NotModelled('a long chain of unused values, of which llc removes only a part');
}

export function namesReadBy(body: readonly IrInstruction[]): Set<string> {
  return new Set(body.flatMap(({ operands }) => operands.map(({ text }) => text)));
}

/** Declines what llc would merge, fold or delete. */
export function checkNothingFolds(body: readonly IrInstruction[]): void {
  const seen = new Set<string>();
  const definitions = new Map(body.map((instruction) => [instruction.name, instruction]));
  for (const instruction of body) {
    const producers = instruction.operands.map(({ text }) => definitions.get(text));
    if (mayFold(instruction, producers))
      throw new NotModelled(`this form of ${instruction.opcode}, which llc may simplify`);
    const identity = identityOf(instruction);
    if (identity && seen.has(identity)) throw new NotModelled(`a repeated ${instruction.opcode}, which llc may merge`);
    if (identity) seen.add(identity);
  }
}

function mayFold(
  { opcode, operands, flags, type }: IrInstruction,
  producers: readonly (IrInstruction | undefined)[],
): boolean {
  const [first, second] = operands;
  if (['call', 'store', 'ret'].includes(opcode)) return false;
  if (flags?.length) return true;
  if (opcode.endsWith('element')) {
    const index = operands.at(-1)!;
    if (index.kind !== 'number' || index.value < 0 || first.type.kind !== 'vector' || index.value >= first.type.length)
      return true;
    if (opcode === 'extractelement') return first.kind !== 'local' || producers[0]?.opcode === 'insertelement';
    const putsBack = producers[1]?.operands[0].text === first.text && producers[1].opcode === 'extractelement';
    return putsBack || second.kind === 'undefined' || (first.kind !== 'local' && second.kind !== 'local');
  }
  if (second) return operands.every(({ kind }) => kind !== 'local') || operands.some(isSpecial);
  const undoesCast = CASTS.includes(opcode) && CASTS.includes(producers[0]?.opcode ?? '');
  return first.kind !== 'local' || undoesCast || first.type.text === type.text;
}

/** A constant that some identity of arithmetic is about. */
function isSpecial(operand: IrOperand): boolean {
  if (operand.kind === 'aggregate') return operand.elements.some(isSpecial);
  if (operand.kind !== 'number' || operand.type.kind !== 'float') return operand.kind !== 'local';
  return [0, 1, Infinity, NaN].includes(Math.abs(decodeFloat(operand.type.format, operand.value)));
}

/** Equal for two instructions of which llc may keep only one. */
function identityOf(instruction: IrInstruction): string | undefined {
  const { opcode, callee, type, operands, isVolatile, field } = instruction;
  const texts = operands.map((operand) => `${operand.type.text} ${operand.text}`);
  if (opcode === 'store') return isVolatile ? undefined : `store ${operands[0].type.text} ${texts[1]}`;
  if (writesMemory(instruction)) return undefined;
  if (callee?.endsWith('msaa')) return 'multisample';
  if (opcode.endsWith('element')) texts.splice(-1, 1, operands.at(-1)!.text);
  if (opcode === 'fadd' || opcode === 'fmul') texts.sort();
  return `${callee ?? opcode} ${field} ${type.text} ${texts.join()}`;
}
