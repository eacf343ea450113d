// In which lanes an instruction has run, and so where its result may stand for another's.
import { Dominators } from '../../analysis/control-flow.ts';
import { findLoops } from '../../analysis/loops.ts';
import type { Loop } from '../../analysis/loops.ts';
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';
import { infoOf, perOpcode } from '../../target/opcodes.ts';
import { isValue, originsOf } from './origins.ts';
import { readsFile, writesFile } from './physical.ts';

const runsInOtherLanes = perOpcode((name) => /WWM|WQM|WHOLE_WAVE|^V_SET_INACTIVE/.test(name));
const maySetMode = perOpcode((name) => /^(S_SETREG|INLINEASM)/.test(name));

export class Lanes {
  /** Some instructions are to run in lanes that EXEC leaves out. */
  readonly hasWholeWaveCode: boolean;
  readonly changesMode: boolean;
  /** The innermost of each block. */
  readonly loops: ReadonlyMap<Block, Loop>;
  private readonly dominators: Dominators;
  /** EXEC changes only through SI_IF and its kin, and each region ends where its paths meet. */
  private readonly isStructured: boolean;
  /** The last instruction of a block that switches lanes on. */
  private readonly lastJoins = new Map<Block, Instruction>();

  constructor(fn: MachineFunction) {
    const { instructions } = fn;
    this.loops = findLoops(fn);
    this.dominators = new Dominators(fn);
    this.hasWholeWaveCode = instructions.some(runsInOtherLanes);
    this.changesMode = instructions.some(setsMode);
    const writers = instructions.filter((each) => writesFile(each, 'exec'));
    const joins = writers.filter(({ opcode }) => opcode === 'SI_END_CF' || opcode === 'SI_ELSE');
    for (const join of joins) this.lastJoins.set(join.block!, join);
    this.isStructured =
      writers.every(({ opcode }) => /^SI_(IF|ELSE|LOOP|END_CF)$/.test(opcode)) &&
      joins.every((join) => this.endsNearestRegion(join));
  }

  /** Whether `inner` is in every loop that `outer` is in. */
  staysInLoops(outer: Instruction, inner: Instruction): boolean {
    return this.loops.get(outer.block!)?.has(inner.block) ?? true;
  }

  /**
   * Whether an SGPR still holds at `reader` what `copy` gave each lane. A lane that leaves a loop early keeps its VGPR,
   * while the SGPR goes on changing.
   */
  keepsScalar(definition: Instruction, copy: Instruction, reader: Instruction): boolean {
    let loop = this.loops.get(definition.block!);
    while (loop && !loop.has(copy.block)) loop = loop.parent;
    return loop?.has(reader.block) ?? true;
  }

  /** Whether the wave runs `earlier`, which was visited first, on every way to `later` and in the same trip. */
  alwaysPrecedes(earlier: Instruction, later: Instruction): boolean {
    return this.dominators.dominates(earlier.block!, later.block!) && this.staysInLoops(earlier, later);
  }

  /** Whether every lane that comes to an instruction which this one always precedes has run this one. */
  coversLaterLanes(instruction: Instruction): boolean {
    const join = this.lastJoins.get(instruction.block!);
    return this.isStructured && (!join || instruction.block!.precedes(join, instruction));
  }

  /** Whether every lane that leaves the block runs what stands before its terminators. */
  coversExits(block: Block): boolean {
    return this.isStructured && !this.hasWholeWaveCode && this.lastJoins.get(block)?.opcode !== 'SI_ELSE';
  }

  /** The lanes that come back left at the end of the block's immediate dominator, so they ran all that is above it. */
  private endsNearestRegion(join: Instruction): boolean {
    const sourceOf = (mask: Instruction['operands'][number]): Instruction | undefined =>
      isValue(mask) ? originsOf(mask).at(-1)!.register.definition : undefined;
    const head = this.dominators.immediateDominator(join.block!);
    const fork = head && firstTerminator(head);
    const source = sourceOf(join.operands[join.defCount]);
    if (!fork || !source) return false;
    return source === (fork.opcode === 'SI_LOOP' ? sourceOf(fork.operands[0]) : fork);
  }
}

/** These read a lane mask only in their own active lanes. */
const READS_OWN_BIT = /^V_(ADDC|SUBB|SUBBREV|CNDMASK)_/;

/** Whether what is read of its results depends on which other lanes are active. */
export function dependsOnExec(instruction: Instruction): boolean {
  const { isConvergent, VALU } = infoOf(instruction);
  if (isConvergent) return true;
  if (!VALU) return readsFile(instruction, 'exec');
  return (instruction.results as VirtualRegister[]).some(
    (result) =>
      result.registerClass!.file === 'sgpr' &&
      result.users.some((user) => !user.isDebug && !READS_OWN_BIT.test(user.opcode)),
  );
}

function setsMode(instruction: Instruction): boolean {
  return writesFile(instruction, 'mode') || maySetMode(instruction);
}

/** What follows it may run in other lanes, or round another way. */
export function endsStretch(instruction: Instruction): boolean {
  return instruction.description.isCall || writesFile(instruction, 'exec') || setsMode(instruction);
}
