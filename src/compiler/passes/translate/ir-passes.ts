// llc optimises the IR a little before it translates it. This drops dead code as llc does, and declines the rest.
import { NotModelled } from '../../rewrite/failures.ts';
import type { IrDefinition, IrInstruction } from '../../syntax/ir/tree.ts';
import { intrinsicInfo } from '../../target/intrinsics.ts';
import type { Subtarget } from '../../target/subtarget.ts';

const SHADERS = /^amdgpu_[pcv]s$/;
const HARMLESS_ATTRIBUTES =
  /^(?:target-cpu|target-features|no(?:unwind|recurse|free|sync|inline|callback)|mustprogress|willreturn|convergent|(?:local_)?unnamed_addr|read(?:only|none)|memory)$/;

export function checkFunction({ info, notModelled }: IrDefinition, target: Subtarget): void {
  if (notModelled) throw new NotModelled(notModelled);
  const { callingConvention, attributes } = info;
  if (!SHADERS.test(callingConvention)) throw new NotModelled(`the calling convention ${callingConvention}`);
  if (target.os === 'amdhsa') throw new NotModelled('a graphics shader on amdhsa');
  if (target.has('enable-flat-scratch') && !target.has('architected-flat-scratch')) {
    throw new NotModelled('a shader that must set up flat scratch');
  }
  const attribute = [...attributes.keys()].find((name) => !HARMLESS_ATTRIBUTES.test(name));
  if (attribute) throw new NotModelled(`the function attribute '${attribute}'`);
}

function writesMemory({ opcode, callee }: IrInstruction): boolean {
  const info = callee ? intrinsicInfo(callee) : undefined;
  return opcode === 'store' || (info !== undefined && info.hasSideEffects && !info.onlyReadsMemory);
}

export function liveInstructions(body: readonly IrInstruction[]): IrInstruction[] {
  const needed = new Set<string | undefined>();
  const live = body.toReversed().filter((instruction) => {
    if (instruction.opcode !== 'ret' && !writesMemory(instruction) && !(instruction.name && needed.has(instruction.name))) return false;
    for (const { text } of instruction.operands) needed.add(text);
    return true;
  });
  return live.reverse();
}

/** Declines what llc would merge, fold or delete. */
export function checkNothingFolds(body: readonly IrInstruction[]): void {
  const seen = new Set<string>();
  for (const instruction of body) {
    if (instruction.opcode === 'extractvalue' && instruction.operands[0].kind !== 'local') {
      throw new NotModelled('extractvalue from a constant');
    }
    const identity = identityOf(instruction);
    if (identity && seen.has(identity)) throw new NotModelled(`${identity.split('|')[0]}, which llc may merge`);
    if (identity) seen.add(identity);
  }
}

function identityOf(instruction: IrInstruction): string | undefined {
  const { opcode, callee, type, operands, isVolatile, field } = instruction;
  const texts = operands.map(({ type, text }) => `${type.text} ${text}`);
  if (opcode === 'store') return isVolatile ? undefined : `a second store of one type to one address|${operands[0].type.text} ${texts[1]}`;
  if (writesMemory(instruction)) return undefined;
  if (callee?.endsWith('msaa')) return 'a second multisample load';
  return `a repeated ${opcode}|${callee ?? field} ${type.text} ${texts.join()}`;
}
