// What Prepare cannot foresee. Later stages equal llc on the code that they get, but the user asked about the IR as given.
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { Register } from '../../mir/registers.ts';
import { AddressSpace } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { PassFailure } from '../../rewrite/failures.ts';
import type { Review } from '../../rewrite/pass.ts';

export function reviewAfterPrepare(optimizes: boolean): Review {
  return (fn, { failure, sets }) => {
    if (failure) return (optimizes && avoidableFailure(fn, failure)) || failure;
    return sets === 'regBankSelected' ? sharedByLanes(fn) : undefined;
  };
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
  for (const block of fn.blocks) {
    for (let phi = block.first; phi?.isPhi; phi = phi.next) {
      if (phi.register(0).bank !== 'sgpr' || !differsByLane(phi, block)) continue;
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

/** The Lane masks stage has dealt with those that differ by lane. Banks may widen the others. */
function isBoolean(phi: Instruction): boolean {
  return phi.sources.some(
    (source) => (source.definition?.opcode === 'G_ANYEXT' ? source.definition.register(1) : source).bits === 1,
  );
}

function differsByLane(phi: Instruction, block: Block): boolean {
  if (isExecMask(phi) || isBoolean(phi) || !block.instructions.some(restoresLanes)) return false;
  const origins = phi.sources.map(originOf).filter(({ opcode }) => opcode !== 'G_IMPLICIT_DEF');
  // A phi of one input closes a loop, which lanes leave on different trips.
  if (block.predecessors.length === 1) return origins.some((origin) => constantOf(origin) === undefined);
  return new Set(origins.map((origin) => constantOf(origin) ?? origin)).size > 1;
}

function originOf({ definition }: Register): Instruction {
  const source = definition!.opcode === 'COPY' && definition!.register(1);
  return source && source.isVirtual ? originOf(source) : definition!;
}

/** The localizer gives each block its own copy of a constant. */
function constantOf({ opcode, operands: [, value] }: Instruction): bigint | undefined {
  if (opcode === 'G_FCONSTANT' && value.kind === 'float') return value.pattern;
  return opcode === 'G_CONSTANT' && value.kind === 'integer' ? value.value : undefined;
}
