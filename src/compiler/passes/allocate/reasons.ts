// The words for where a value went.
import type { PhysicalRegister, Register, VirtualRegister } from '../../mir/registers.ts';
import { shortName, tuple } from '../../target/physical-registers.ts';
import type { Group } from './groups.ts';
import type { Place } from './placement.ts';

const nameOf = (register: Register): string => (register.isVirtual ? register.name : shortName(register));

/** The distance between the group's lowest two starts. */
function alignmentOf({ starts }: Group): { step: number; lowest: number } {
  const digits = [...starts.toString(2)].reverse();
  const lowest = digits.indexOf('1');
  return { step: digits.indexOf('1', lowest + 1) - lowest, lowest };
}

function whyThere(group: Group, { wish, misaligned, obstacle, spared }: Place): string {
  const spanAt = (first: number): string => shortName(tuple(group.file, first, group.timelines.length));
  if (wish) return `${wish.member} is copied from or to ${shortName(wish.register)}, and staying there saves the move`;
  if (spared !== undefined) return `${spanAt(spared)}, though free, would have to be saved for the caller`;
  if (misaligned !== undefined) {
    const { step, lowest } = alignmentOf(group);
    const fault = lowest === 0 && step > 1 ? `is not ${step}-aligned` : 'is not allowed by its register class';
    return `${spanAt(misaligned)}, though free, ${fault}`;
  }
  if (!obstacle) return 'that is the lowest place, and it is free for as long as the value lives';
  const { first, register, isReserved } = obstacle;
  const holder = register.isVirtual
    ? `${spanAt(first)} is needed by ${register.name}`
    : `${nameOf(register)} is ${isReserved ? 'reserved' : 'in use, or destroyed by a call'}`;
  return `no lower place is free for as long as the value lives (${holder})`;
}

export function whyPlaced(register: VirtualRegister, home: PhysicalRegister, group: Group, place: Place): string {
  const [leader] = group.members.keys();
  const where = `${register} goes in ${shortName(home)}`;
  if (register === leader) return `${where}, because ${whyThere(group, place)}.`;
  const span = shortName(tuple(group.file, place.first, group.timelines.length));
  const relation = home.count < group.timelines.length ? `as part of ${leader} in ${span}` : `together with ${leader}`;
  return `${where}, ${relation}, which saves a copy; they are there because ${whyThere(group, place)}.`;
}
