// Where a function puts registers aside and fetches them back, and how much scratch memory it takes.
import { stackSpelling } from '../mir/frame.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { roundUp } from '../mir/rounding.ts';
import { perOpcode } from '../target/opcodes.ts';
import { isEntry } from './entry.ts';
import { alignmentOfFrame, STACK_ALIGNMENT, takesMemory } from './frame-layout.ts';
import { findLoops } from './loops.ts';

export interface Spill {
  /** The instruction's id. */
  readonly id: number;
  readonly kind: 'spill' | 'reload';
  /** An SGPR may be kept in one lane of a VGPR, which takes no memory. */
  readonly place: 'memory' | 'lane';
  /** 0 outside loops. */
  readonly loopDepth: number;
}

type Mark = Pick<Spill, 'kind' | 'place'>;

const markOfPseudo = perOpcode((opcode): Mark | false => {
  if (!/^SI_(?:SPILL|RESTORE)_/.test(opcode)) return false;
  const kind = opcode.includes('RESTORE') ? 'reload' : 'spill';
  return { kind, place: /^SI_\w+?_S\d/.test(opcode) ? 'lane' : 'memory' };
});

const laneMoveOf = perOpcode((opcode): Spill['kind'] | false =>
  opcode.startsWith('V_WRITELANE_B32') ? 'spill' : opcode.startsWith('V_READLANE_B32') && 'reload',
);

export function spillsOf(fn: MachineFunction): Spill[] {
  const instructions: Instruction[] = [];
  for (const block of fn.blocks) {
    for (let each = block.first; each; each = each.next)
      if (each.memory.length > 0 || markOfPseudo(each) || laneMoveOf(each)) instructions.push(each);
  }
  const slots = new Set(
    fn.frame.objects.filter(({ kind }) => kind === 'spill-slot').map(({ isFixed, id }) => stackSpelling(isFixed, id)),
  );
  const lanes = { spill: new Set<string | undefined>(), reload: new Set<string | undefined>() };
  for (const instruction of instructions) {
    const kind = laneMoveOf(instruction);
    if (kind) lanes[kind].add(laneOf(instruction));
  }

  const markOf = (instruction: Instruction): Mark | false => {
    const [access] = instruction.memory;
    if (markOfPseudo(instruction)) return markOfPseudo(instruction);
    if (access?.base && slots.has(access.base.text) && instruction.opcode !== 'BUNDLE')
      return { kind: access.isStore ? 'spill' : 'reload', place: 'memory' };
    // Code that moves values between lanes does not read back the very lane that it wrote.
    const kind = laneMoveOf(instruction);
    const lane = kind && laneOf(instruction);
    return !!lane && lanes.spill.has(lane) && lanes.reload.has(lane) && { kind, place: 'lane' };
  };
  const marked = instructions.filter(markOf);
  const loops = marked.length > 0 ? findLoops(fn) : undefined;
  return marked.map((instruction) => ({
    id: instruction.id,
    ...(markOf(instruction) as Mark),
    loopDepth: loops!.get(instruction.block!)?.depth ?? 0,
  }));
}

/** Undefined unless a constant lane of a physical register is meant. */
function laneOf(instruction: Instruction): string | undefined {
  const [vector, lane] = [laneMoveOf(instruction) === 'spill' ? 0 : 1, 2].map((index) => instruction.operands[index]);
  if (vector?.kind !== 'register' || vector.register.isVirtual || lane?.kind !== 'immediate') return undefined;
  return `${vector.register.name} ${lane.value}`;
}

/** For each lane, and without what it calls. An estimate until the frame is laid out. */
export function scratchBytesOf(fn: MachineFunction, makesCalls: boolean): number {
  const { frame } = fn;
  const alignment = alignmentOfFrame(frame);
  let [sum, end] = [0, 0];
  for (const object of frame.objects) {
    if (object.isFixed || !takesMemory(object)) continue;
    sum += object.size;
    end = Math.max(end, object.offset + object.size);
  }
  const growsStack = makesCalls || frame.objects.some(({ kind }) => kind === 'variable-sized');
  const size =
    frame.stackSize || roundUp(Math.max(sum, end), growsStack ? Math.max(alignment, STACK_ALIGNMENT) : alignment);
  // A callee may have to move its frame up to align it.
  return alignment > STACK_ALIGNMENT && !isEntry(fn) ? size + alignment : size;
}
