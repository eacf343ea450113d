// LLVM takes the booleans that outlive loops in the order of a hash table's slots, and its output shows that order.
import type { Loop } from '../../analysis/loops.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';

type Slots = (VirtualRegister | undefined)[];

const ownSlot = ({ llcNumber }: VirtualRegister, slots: Slots): number => (llcNumber! * 37) % slots.length;
const contents = (slots: Slots): VirtualRegister[] => slots.filter((register) => register !== undefined);

function fillTable(registers: readonly VirtualRegister[]): Slots {
  let slots: Slots = new Array(4);
  const insert = (register: VirtualRegister): void => {
    let slot = ownSlot(register, slots);
    for (let step = 1; slots[slot]; step++) slot = (slot + step) % slots.length;
    slots[slot] = register;
  };
  registers.forEach((register, count) => {
    if (4 * (count + 1) >= 3 * slots.length) {
      const old = contents(slots);
      slots = new Array(Math.max(64, 2 * slots.length));
      old.forEach(insert);
    }
    insert(register);
  });
  return slots;
}

/** The code for a boolean goes into its loop and the blocks that lead there. Only in a shared block does order show. */
function shareBlocks(loops: readonly Loop[]): boolean {
  if (new Set(loops).size < loops.length) return true;
  const touched = loops.flatMap(({ blocks, header }) => [...new Set([...blocks, ...header.predecessors])]);
  return new Set(touched).size < touched.length;
}

export function inTableOrder(
  booleans: readonly VirtualRegister[],
  loopOf: (boolean: VirtualRegister) => Loop,
): readonly VirtualRegister[] {
  const loops = booleans.map(loopOf);
  if (!shareBlocks(loops)) return booleans;
  const decline = (register: VirtualRegister): NotModelled =>
    new NotModelled(`llc's order for ${register} and other booleans that outlive loops`, register.definition);

  const unnumbered = booleans.find(({ llcNumber }) => llcNumber === undefined);
  if (unnumbered) throw decline(unnumbered);
  const slots = fillTable(booleans);
  // A contested slot goes to the first comer, and we do not know which of several loops llc comes to first.
  const displaced = booleans.find((register) => slots[ownSlot(register, slots)] !== register);
  if (displaced && new Set(loops).size > 1) throw decline(displaced);
  return contents(slots);
}
