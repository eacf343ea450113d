// What Prepare cannot foresee. Later stages equal llc on the code that they get, but the user asked about the IR as given.
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import type { Register } from '../../mir/registers.ts';
import { AddressSpace } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { PassFailure } from '../../rewrite/failures.ts';
import type { Review } from '../../rewrite/pass.ts';

export function reviewAfterPrepare(optimizes: boolean): Review {
  return (fn, failure) => (failure ? optimizes && avoidableFailure(fn, failure) : sharedByLanes(fn)) || failure;
}

/** llc works out constants in the IR, and drops the blocks that they rule out, so it may never get this far. */
function avoidableFailure(fn: MachineFunction, failure: PassFailure): NotModelled | undefined {
  const { instruction } = failure;
  if (failure instanceof NotModelled || !instruction) return undefined;
  const branches = fn.instructions.filter(({ opcode }) => opcode === 'G_BRCOND');
  const varying = varyingInstructions(fn);
  const isFixed = (each: Instruction): boolean => each.sources.length > 0 && !varying.has(each);
  const isComputed = instruction.defCount > 0 && isFixed(instruction);
  if (!isComputed && !branches.some(isFixed)) return undefined;
  const place = isComputed ? 'on constants' : 'beside a branch on a constant';
  return new NotModelled(
    `${instruction.operation} ${place}: LLVM rejects it as it stands, but llc may remove it first, when it optimizes the IR`,
    instruction,
  );
}

const FORESEEABLE: readonly number[] = [AddressSpace.private, AddressSpace.constant];

/** Those that depend on the function's inputs, on memory that others can write, or on the state of the GPU. */
function varyingInstructions(fn: MachineFunction): Set<Instruction> {
  const isInput = ({ description, sources, memory }: Instruction): boolean =>
    sources.some((source) => !source.isVirtual) ||
    memory.some(({ addressSpace }) => !FORESEEABLE.includes(addressSpace)) ||
    (description.isIntrinsic && sources.length === 0);
  const varying = new Set(fn.instructions.filter(isInput));
  for (const { results } of varying)
    for (const result of results) if (result.isVirtual) for (const user of result.users) varying.add(user);
  return varying;
}

/** Prepare leaves a divergent phi alone if an input will be in a VGPR. A combine or a split may take that input away. */
function sharedByLanes(fn: MachineFunction): NotModelled | undefined {
  if (!fn.properties.regBankSelected || fn.properties.selected) return undefined;
  for (const block of fn.blocks) {
    for (let phi = block.first; phi?.isPhi; phi = phi.next) {
      if (phi.register(0).bank !== 'sgpr' || isExecMask(phi) || !differsByLane(phi, block)) continue;
      return new NotModelled(
        'a divergent phi whose inputs turned out to be uniform after Prepare: regbankselect gives all lanes one of them',
        phi,
      );
    }
  }
  return undefined;
}

const restoresLanes = ({ operation }: Instruction): boolean =>
  operation === 'llvm.amdgcn.end.cf' || operation === 'SI_ELSE';

function isExecMask(phi: Instruction): boolean {
  return phi.virtual(0).users.some((user) => restoresLanes(user) || user.operation === 'llvm.amdgcn.if.break');
}

function differsByLane(phi: Instruction, block: Block): boolean {
  const inputs = new Set(phi.sources.filter((source) => originOf(source)?.opcode !== 'G_IMPLICIT_DEF'));
  // A phi of one input closes a loop, which lanes leave on different trips.
  const mayDiffer =
    block.predecessors.length > 1
      ? inputs.size > 1
      : [...inputs].some((input) => originOf(input)?.sources.length !== 0 || originOf(input)!.description.isIntrinsic);
  return mayDiffer && block.instructions.some(restoresLanes);
}

/** Booleans are widened and narrowed on their way to a phi. */
const PASSES_ON: readonly (OpcodeName | undefined)[] = ['COPY', 'G_ANYEXT', 'G_TRUNC'];

function originOf({ definition }: Register): Instruction | undefined {
  return PASSES_ON.includes(definition?.opcode) ? (originOf(definition!.register(1)) ?? definition) : definition;
}
