// Which calls llc turns into jumps, so that the callee returns straight to this function's caller.
import { depthFirst } from '../../../analysis/control-flow.ts';
import { argumentAttribute, callHas, intrinsicOf, isMarkedTail } from '../../../analysis/ir-calls.ts';
import { isUndefined } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import type { Translation } from '../context.ts';
import { passedArguments, planCall } from './call-plan.ts';
import { Assigner, familyOf, stackSlotsIn } from './conventions.ts';

const IGNORED = /^llvm\.(?:lifetime\.end|assume|experimental\.noalias\.scope\.decl|fake\.use)$/;
const BARRIERS = /^(?:load|store|atomicrmw|cmpxchg|fence|alloca|va_arg)$/;
const DIVISIONS = /^[su](?:div|rem)$/;
const RESULT_MARKS = ['zeroext', 'signext', 'inreg'];

function mayBeSkipped(instruction: IrInstruction): boolean {
  const { opcode, operands } = instruction;
  if (opcode === 'call')
    return IGNORED.test(intrinsicOf(instruction)?.name ?? '') || callHas(instruction, 'speculatable');
  if (DIVISIONS.test(opcode))
    return operands[1].kind === 'integer' && operands[1].value !== 0n && operands[1].value !== -1n;
  return !BARRIERS.test(opcode);
}

/** Nothing that matters follows it, and its result is the function's. */
function isLast(call: IrInstruction): boolean {
  const ret = call.block!.last!;
  if (ret.opcode !== 'ret') return false;
  for (let each = ret.previous!; each !== call; each = each.previous!) if (!mayBeSkipped(each)) return false;
  const [value] = ret.operands;
  if (!value || isUndefined(value)) return true;
  const [own, called] = [call.block!.parent.symbol.signature, call.details.call!].map(
    ({ resultAttributes }) => resultAttributes,
  );
  const isIgnored = (mark: string): boolean => mark !== 'inreg' && call.useCount === 0 && !own.has(mark);
  if (!RESULT_MARKS.every((mark) => own.has(mark) === called.has(mark) || isIgnored(mark))) return false;
  if (value === call) return true;
  const mayBeSame =
    (value.kind === 'instruction' &&
      /^(?:bitcast|getelementptr|inttoptr|ptrtoint|trunc|\w+value)$/.test(value.opcode)) ||
    call.arguments.some((_, index) => argumentAttribute(call, index, 'returned') !== undefined);
  if (mayBeSame) throw new NotModelled('whether a call whose result is returned in another form is a tail call');
  return false;
}

/** `room` is the size of the caller's own arguments on the stack, which the callee's would overwrite. */
function isTailCall({ definition, target }: Translation, call: IrInstruction, room: number): boolean {
  if (!isMarkedTail(call) || call.callee?.kind !== 'global' || call.callee.name.startsWith('llvm.')) return false;
  const { convention } = call.details.call!;
  const family = familyOf(convention);
  if (convention === 'coldcc' || family !== familyOf(definition.convention)) return false;
  if (definition.attributes.string('disable-tail-calls') === 'true' || !isLast(call) || !planCall(call, target).result)
    return false;
  if (definition.convention === 'amdgpu_gfx_whole_wave')
    throw new NotModelled('a tail call from a whole-wave function');
  if (definition.arguments.some((value) => definition.attributesOf(value).has('byval'))) return false;
  if (call.arguments.some(({ kind }, index) => kind === 'instruction' && argumentAttribute(call, index, 'sret')))
    return false;
  const assigner = new Assigner(family, 'arguments', target);
  const placements = assigner.place(passedArguments(call));
  if (assigner.stackSize > room) return false;
  // A graphics function must give its SGPR arguments back unchanged.
  if (family === 'graphics' && placements.some(({ isInRegister }) => isInRegister)) {
    throw new NotModelled('whether a call with inreg arguments is a tail call');
  }
  return true;
}

/** Finds the function's tail calls, and counts the places on the stack that their arguments take. */
export function tailCallSlots(translation: Translation, room: number): number {
  let slots = 0;
  for (const block of depthFirst(translation.definition.blocks[0], (each) => each.successors).preOrder) {
    const call = block.last!.opcode === 'ret' && block.instructions.find((each) => isTailCall(translation, each, room));
    if (!call) continue;
    translation.tailCalls.add(call);
    slots += stackSlotsIn(planCall(call, translation.target).arguments);
  }
  return slots;
}
