import { callHas, resultAttribute } from '../../../analysis/ir-calls.ts';
import { isZero } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { allocationSize, preferredAlignment } from '../../../ir/layout.ts';
import type { IrValue } from '../../../ir/values.ts';
import { Flag } from '../../../mir/instruction.ts';
import { alignmentAt, memoryOperand } from '../../../mir/memory.ts';
import { def, immediate, use } from '../../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { AddressSpace, pointer, S32, scalar, V4S32 } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { physicalRegister, tuple } from '../../../target/physical-registers.ts';
import { conventionalMask } from '../../../target/register-masks.ts';
import { registerClass } from '../../../target/register-classes.ts';
import { through } from '../accesses.ts';
import type { Access } from '../accesses.ts';
import { statedAlignment } from '../analysis/pointers.ts';
import { globalOperand } from '../constants.ts';
import type { Translation } from '../context.ts';
import { leavesOf } from '../low-level-types.ts';
import { inOrder, named } from '../rule.ts';
import {
  addFixedObject,
  addStackObject,
  alignFrame,
  frameIndex,
  inObject,
  STACK_ALIGNMENT,
  STACK_POINTER_TYPE,
} from '../stack.ts';
import { planCall } from './call-plan.ts';
import type { CallPlan } from './call-plan.ts';
import { Assigner, passedAs, stackAlignmentOf } from './conventions.ts';
import type { Family, Placement } from './conventions.ts';
import { passedInputs } from './passed-inputs.ts';
import { accessResult } from './returns.ts';
import { describePlaces, dispatch, implicitUse, receive, registersIn, send, slotType, widen } from './transfer.ts';

const RETURN_ADDRESS = tuple('sgpr', 30, 2);
const ON_STACK: Access = { base: { kind: 'pseudo', text: 'stack' }, addressSpace: AddressSpace.private };

/** The registers that a callee leaves as they were. */
function preservedBy(family: Family, { target }: Translation): Operand {
  if (family === 'chain') return { kind: 'opaque', text: 'amdgpu_allvgprs' };
  return { kind: 'opaque', text: conventionalMask(family === 'graphics', target) };
}

function withoutCasts(value: IrValue): IrValue {
  while (value.kind === 'expression' || value.kind === 'instruction') {
    const { opcode, operands } = value;
    if (!/^(?:bit|addrspace)cast$/.test(opcode) && !(opcode === 'getelementptr' && operands.slice(1).every(isZero)))
      break;
    [value] = operands;
  }
  return value;
}

/** Gives a function that emits the callee's address if need be, and then the two operands that name it. */
function calleeOf(translation: Translation, written: IrValue): () => [RegisterOperand, Operand] {
  const callee = withoutCasts(written);
  if (callee.kind !== 'global' || callee.role === 'variable') {
    const address = translation.registerOf(written);
    return () => [use(address), immediate(0)];
  }
  const isUnusual = callee.signature.attributes.has('nonlazybind') || callee.marks.includes('dllimport');
  if (isUnusual) throw new NotModelled(`a call to ${callee}`);
  const symbol = globalOperand(callee);
  return () => [use(translation.build.value('G_GLOBAL_VALUE', pointer(callee.type.addressSpace), symbol)), symbol];
}

/** Puts the arguments where they go. `origins` are the IR values that the registers are leaves of. */
function passArguments(
  translation: Translation,
  values: readonly Register[],
  origins: readonly (IrValue | undefined)[],
  placements: readonly Placement[],
  isTail: boolean,
): RegisterOperand[] {
  const { build, fn, target, definition } = translation;
  alignFrame(translation, stackAlignmentOf(placements));
  let stackPointer: Register | undefined;
  const slotAt = (offset: number, size: number): [Register, Access] => {
    if (isTail) {
      const object = addFixedObject(translation, size, offset, true);
      return [build.value('G_FRAME_INDEX', STACK_POINTER_TYPE, frameIndex(object)), inObject(object)];
    }
    const waveOffset = fn.info.stackPtrOffsetReg ?? physicalRegister('sp_reg');
    stackPointer ??= build.value(
      target.usesFlatScratch ? 'COPY' : 'G_AMDGPU_WAVE_ADDRESS',
      STACK_POINTER_TYPE,
      waveOffset,
    );
    return [
      build.value('G_PTR_ADD', STACK_POINTER_TYPE, stackPointer, build.constant(S32, offset)),
      { ...ON_STACK, offset },
    ];
  };
  const store = (part: Register, offset: number, index: number): void => {
    const { copied } = placements[index];
    const type = copied ? scalar(8 * copied.size) : slotType(placements[index]);
    const [address, place] = slotAt(offset, Math.ceil(type.bits / 8));
    const slot = { ...place, isStore: true, type, baseAlignment: alignmentAt(STACK_ALIGNMENT, offset) };
    if (!copied)
      return void build.emit('G_STORE', [], [widen(build, part, placements[index]), address], {
        memory: [memoryOperand(slot)],
      });
    const origin = origins[index]!;
    const sides = [
      { ...slot, baseAlignment: Math.max(copied.alignment, isTail ? slot.baseAlignment : 1) },
      {
        ...through(translation, origin),
        isLoad: true,
        type,
        baseAlignment: Math.max(copied.alignment, statedAlignment(origin, definition)),
      },
    ];
    const memory = sides.map((side) => memoryOperand({ ...side, isDereferenceable: true }));
    build.emit('G_MEMCPY', [], [address, part, build.constant(S32, copied.size), 0], { memory });
  };
  return dispatch(build, values, placements, store).map((outgoing) => send(build, outgoing));
}

/** The scratch descriptor and the other hidden inputs. */
function passHidden(
  translation: Translation,
  family: Family,
  inputs: ReturnType<typeof passedInputs>,
): RegisterOperand[] {
  const { build, fn, target } = translation;
  const own = fn.info.scratchRSrcReg ?? physicalRegister('private_rsrc_reg');
  const descriptor = target.usesFlatScratch
    ? []
    : [[tuple('sgpr', family === 'chain' ? 48 : 0, 4), build.value('COPY', V4S32, own)] as const];
  return [...descriptor, ...inputs].map(
    ([register, value]) => (build.value('COPY', register, value), implicitUse(register)),
  );
}

function emitJump(
  translation: Translation,
  family: Family,
  [address, ...operands]: [RegisterOperand, ...Operand[]],
): void {
  const { build, fn, target } = translation;
  const chain = target.waveSize === 32 ? 'SI_CS_CHAIN_TC_W32' : 'SI_CS_CHAIN_TC_W64';
  const opcode = family === 'chain' ? chain : family === 'graphics' ? 'SI_TCRETURN_GFX' : 'SI_TCRETURN';
  const className = family === 'chain' ? 'sgpr_64' : family === 'graphics' ? 'gfx_ccr_sgpr_64' : 'ccr_sgpr_64';
  if (address.register.isVirtual) build.setClass(address.register, registerClass(className));
  build.insert(opcode, [address, ...operands]);
  build.outline.editFrame({ carried: { ...fn.frame.carried, hasTailCall: true } });
}

function leavesOfArguments(translation: Translation, values: readonly IrValue[]): [Register[], IrValue[]] {
  return [
    values.flatMap((value) => translation.registersOf(value)),
    values.flatMap((value) => leavesOf(value.type).map(() => value)),
  ];
}

function emitTailCall(translation: Translation, call: IrInstruction): void {
  const plan = planCall(call, translation.target);
  translation.registersOf(call);
  const [values, origins] = leavesOfArguments(translation, call.arguments);
  const callee = calleeOf(translation, call.callee!)();
  const inputs = passedInputs(translation, plan.inputs);
  const uses = [
    ...passArguments(translation, values, origins, plan.arguments, true),
    ...passHidden(translation, plan.family, inputs),
  ];
  emitJump(translation, plan.family, [...callee, immediate(0), preservedBy(plan.family, translation), ...uses]);
}

function emitCall(translation: Translation, call: IrInstruction): void {
  const { build } = translation;
  const { callee: written } = call;
  if (written?.kind === 'global' && written.name.startsWith('llvm.'))
    throw new NotModelled(`the intrinsic ${written.name}`);
  if (call.details.call!.tail === 'musttail') throw new NotModelled('a musttail call that cannot be a jump');
  const plan = planCall(call, translation.target);
  const results = translation.registersOf(call);
  const [values, origins] = leavesOfArguments(translation, call.arguments);
  const area = plan.result
    ? undefined
    : addStackObject(translation, { size: allocationSize(call.type), alignment: preferredAlignment(call.type) });
  const hidden = area ? [build.value('G_FRAME_INDEX', STACK_POINTER_TYPE, frameIndex(area))] : [];
  const emitCallee = calleeOf(translation, call.callee!);
  const alignment = Number(resultAttribute(call, 'align') ?? 1);
  const received = alignment > 1 ? [build.register(results[0].type!)] : results;

  build.emit('ADJCALLSTACKUP', [], [0, 0]);
  const callee = emitCallee();
  const inputs = passedInputs(translation, plan.inputs);
  const uses = passArguments(
    translation,
    [...hidden, ...values],
    [...hidden.map(() => undefined), ...origins],
    plan.arguments,
    false,
  );
  uses.push(...passHidden(translation, plan.family, inputs));
  const defs = registersIn(plan.result ?? []).map((register) => def(register, { isImplicit: true }));
  const operands = [def(RETURN_ADDRESS), ...callee, preservedBy(plan.family, translation), ...uses, ...defs];
  build.insert('G_SI_CALL', operands, callHas(call, 'convergent') ? 0 : Flag.noconvergent);
  plan.result?.forEach((placement, index) => receive(translation, received[index], placement));
  build.emit('ADJCALLSTACKDOWN', [], [0, plan.stackSize]);
  if (area) accessResult(translation, call.type, results, hidden[0], { ...inObject(area), isLoad: true });
  if (alignment > 1) build.value('G_ASSERT_ALIGN', results[0], received[0], alignment);
}

function emitChain(translation: Translation, call: IrInstruction): void {
  const { build, target } = translation;
  const [written, lanes, scalars, vectors, flags] = call.arguments;
  if (!isZero(flags) || call.arguments.length > 5) throw new NotModelled('a chain call with flags');
  if (lanes.type.text !== `i${target.waveSize}`)
    throw new NotModelled(`a chain call with a mask of type ${lanes.type.text}`);
  for (const value of call.arguments) translation.registersOf(value);
  const callee = calleeOf(translation, written)();
  const mask = translation.registerOf(lanes);
  const passed = [2, 3].flatMap((index) =>
    passedAs(call.operands[index].type, call.details.call!.argumentAttributes[index]),
  );
  const [values, origins] = leavesOfArguments(translation, [scalars, vectors]);
  const uses = passArguments(
    translation,
    values,
    origins,
    new Assigner('chain', 'arguments', target).place(passed),
    true,
  );
  uses.push(...passHidden(translation, 'chain', []));
  if (mask.isVirtual && lanes.kind !== 'integer') build.setClass(mask, target.booleanClass);
  const exec = lanes.kind === 'integer' ? immediate(lanes.value) : use(mask);
  emitJump(translation, 'chain', [...callee, immediate(0), exec, preservedBy('chain', translation), ...uses]);
  translation.tailCalls.add(call);
}

function describeArguments({ arguments: placements, inputs }: CallPlan): string {
  const own = placements.length > 0 ? `The arguments go ${describePlaces(placements)}.` : 'There are no arguments.';
  return inputs.size > 0
    ? `${own} No attribute says that the callee does without the hidden inputs, such as ${[...inputs.keys()][0]}, so those are handed on.`
    : own;
}

export const CALL_RULES = inOrder([
  {
    id: 'translate.call.chain',
    for: ['llvm.amdgcn.cs.chain'],
    emit: emitChain,
    why: ({ operands }) =>
      `The shader hands its wave to ${named(operands[0])} for good, with ${named(operands[1])} as the mask of active lanes.`,
  },
  {
    id: 'translate.call.tail',
    for: ['call'],
    takes: (call, { tailCalls }) => tailCalls.has(call),
    emit: emitTailCall,
    why: (call, { target }) =>
      `Nothing is left to do after ${named(call.callee!)}, so the call is a jump, and it returns to this function's caller. ${describeArguments(planCall(call, target))}`,
  },
  {
    id: 'translate.call',
    for: ['call'],
    emit: emitCall,
    why(call, { target }) {
      const plan = planCall(call, target);
      const result = plan.result ? describePlaces(plan.result) : 'through memory';
      return `The call to ${named(call.callee!)} keeps its return address in s[30:31]. ${describeArguments(plan)}${result && ` The result comes back ${result}.`}`;
    },
  },
]);
