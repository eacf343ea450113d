// Which values of LLVM IR may differ between the lanes of a wave.
import type { IrBlock } from '../ir/block.ts';
import { isSameValue, isUndefined } from '../ir/constants.ts';
import type { IrDefinition } from '../ir/definition.ts';
import type { IrInstruction } from '../ir/instruction.ts';
import { addressSpaceOf, I1 } from '../ir/types.ts';
import type { IrArgument, IrValue } from '../ir/values.ts';
import { AddressSpace } from '../mir/types.ts';
import { isKernel } from '../ir/conventions.ts';
import { intrinsicOf } from './ir-calls.ts';
import { JoinFinder } from './joins.ts';
import { findLoops } from './loops.ts';
import type { Loop } from './loops.ts';

type Variable = IrArgument | IrInstruction;

/** Where a value's divergence began, in words that follow "it depends on". */
type Origin = () => string;

/** `inherits` leaves it to the operands. */
function tendencyOf(instruction: IrInstruction): 'uniform' | 'inherits' | Origin {
  const { opcode, callee } = instruction;
  if (opcode === 'atomicrmw' || opcode === 'cmpxchg') return () => `${instruction}, an atomic that lanes take turns at`;
  if (opcode === 'load') {
    const space = addressSpaceOf(instruction.address!.type);
    if (space !== AddressSpace.private && space !== AddressSpace.flat) return 'inherits';
    return () => `${instruction}, which may be read from each lane’s private memory`;
  }
  if (!callee) return 'inherits';
  if (callee.kind === 'assembly') {
    const outputs = callee.constraints.split(',').filter((constraint) => constraint.startsWith('='));
    const isScalar = instruction.type !== I1 && outputs.every((output) => /^=&?(s$|\{s[\d[])/.test(output));
    return isScalar ? 'uniform' : () => `${instruction}, which inline assembly gives for each lane`;
  }
  const intrinsic = intrinsicOf(instruction);
  if (!intrinsic) return () => `${instruction}, which a call returns for each lane`;
  if (intrinsic.isAlwaysUniform) return 'uniform';
  if (!intrinsic.isSourceOfDivergence && !readsLanes(instruction, intrinsic.name)) return 'inherits';
  return () => `${instruction}, as ${intrinsic.name} gives each lane its own value`;
}

function readsLanes({ operands: [register], type }: IrInstruction, name: string): boolean {
  if (name !== 'llvm.read_register' || register.kind !== 'metadata' || register.metadata.kind !== 'node') return false;
  return type === I1 || /^[va](?!cc)/.test(register.metadata.string(0) ?? '');
}

export function switchesLanes(value: IrValue): boolean {
  return value.kind === 'instruction' && /^llvm\.amdgcn\.(if|else|loop|end\.cf)$/.test(intrinsicOf(value)?.name ?? '');
}

/** The branch follows an intrinsic that switches lanes off. */
export function isMasked({ opcode, operands: [condition] }: IrInstruction): boolean {
  if (opcode !== 'br' || condition?.kind !== 'instruction') return false;
  return switchesLanes(condition.opcode === 'extractvalue' ? condition.operands[0] : condition);
}

/** It does not matter by which path a lane comes to such a phi. */
export function hasOneInput({ operands }: IrInstruction): boolean {
  const defined = operands.filter((operand) => !isUndefined(operand));
  return defined.every((operand) => isSameValue(operand, defined[0]));
}

/** What the parting of lanes at a branch affects. */
export interface Reach {
  readonly joins: Iterable<IrBlock>;
  /** They use a value of a loop that lanes then leave on different trips. */
  readonly lateUsers: readonly IrInstruction[];
}

function reachIn(definition: IrDefinition): (branch: IrBlock) => Reach {
  const loops = findLoops<IrBlock>(definition);
  const finder = new JoinFinder<IrBlock>(definition, loops);
  const uneven = new Set<Loop<IrBlock>>();
  return (branch) => {
    const { meetings, loopExits } = finder.joinsOf(branch);
    const lateUsers: IrInstruction[] = [];
    const isLeft = (loop: Loop<IrBlock>): boolean => ![...loopExits].every(loop.has);
    for (let loop = loops.get(branch); loop && isLeft(loop); loop = loop.parent) {
      for (const value of uneven.has(loop) ? [] : loop.blocks.flatMap((block) => block.instructions))
        for (const user of value.users) if (!loop.has(user.block)) lateUsers.push(user);
      uneven.add(loop);
    }
    return { joins: [...meetings, ...loopExits], lateUsers };
  };
}

/** All starts uniform, and divergence spreads from its sources to their users, and from branches to phis. */
export class Divergence {
  private readonly origins = new Map<IrValue, Origin>();

  /**
   * Whoever knows the structure of the control flow can say more quickly what a branch affects. Divergence does not
   * spread to the values that `stopsAt` picks.
   */
  constructor(definition: IrDefinition, reachOf = reachIn(definition), stopsAt?: (value: Variable) => boolean) {
    const pending: Variable[] = [];
    const mark = (value: Variable, origin: Origin): void => {
      if (this.origins.has(value) || stopsAt?.(value)) return;
      this.origins.set(value, origin);
      pending.push(value);
    };
    for (const argument of isKernel(definition) ? [] : definition.arguments) {
      if (!definition.attributesOf(argument).has('inreg')) mark(argument, () => `${argument}, which arrives in a VGPR`);
    }
    for (const instruction of definition.instructions) {
      const tendency = tendencyOf(instruction);
      if (typeof tendency === 'function') mark(instruction, tendency);
    }
    for (const value of pending) {
      for (const user of value.users) if (tendencyOf(user) !== 'uniform') mark(user, this.origins.get(value)!);
      if (value.kind !== 'instruction' || value.blocks.length < 2 || value.isPhi) continue;
      const { joins, lateUsers } = reachOf(value.block!);
      for (const phi of [...joins].flatMap(({ phis }) => phis))
        if (!hasOneInput(phi)) mark(phi, () => `${phi}, to which lanes come by different paths`);
      for (const user of lateUsers)
        if (tendencyOf(user) !== 'uniform')
          mark(user, () => `${user}, from a loop that lanes leave on different trips`);
    }
  }

  has(value: IrValue): boolean {
    return this.origins.has(value);
  }

  partsLanes(block: IrBlock): boolean {
    return block.successors.length > 1 && this.has(block.terminator!);
  }

  originOf(value: IrValue): string {
    return this.origins.get(value)!();
  }

  /** For a new value, which is divergent if the old one is. */
  inherit<Made extends IrValue>(made: Made, old: IrValue): Made {
    if (this.has(old)) this.origins.set(made, this.origins.get(old)!);
    return made;
  }
}
