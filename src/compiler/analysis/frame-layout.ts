// Where stack objects lie in a frame, and how large that is, by llc's rules. All in bytes for each lane.
import type { Frame, StackObject } from '../mir/frame.ts';
import { roundUp } from '../mir/rounding.ts';

export const STACK_ALIGNMENT = 16;
const DWORD = 4;

export interface FrameLayout {
  /** Of the objects that are not fixed, from the lowest up. */
  readonly offsets: ReadonlyMap<StackObject, number>;
  readonly size: number;
}

/** A spilled SGPR lives in a lane of a VGPR. */
export const takesMemory = ({ carried }: StackObject): boolean => carried['stack-id'] !== 'sgpr-spill';

export const alignmentOfFrame = ({ objects }: Frame): number =>
  objects.reduce((most, each) => (each.isFixed ? most : Math.max(most, each.alignment)), DWORD);

/** Arguments come first, then saved registers, and then the rest in order. */
export function layOutFrame(frame: Frame, makesCalls: boolean): FrameLayout {
  const objects = frame.objects.filter(takesMemory);
  const offsets = new Map<StackObject, number>();
  if (objects.length === 0) return { offsets, size: 0 };
  let end = objects.reduce((most, each) => (each.isFixed ? Math.max(most, each.offset + each.size) : most), 0);
  const place = (object: StackObject, offset = roundUp(end, object.alignment)): void => {
    offsets.set(object, offset);
    end = Math.max(end, offset + object.size);
  };
  const movable = objects.filter(({ isFixed, kind }) => !isFixed && kind !== 'variable-sized');
  for (const object of movable) if (object.carried['callee-saved-register']) place(object);
  const locals = movable.filter((object) => !offsets.has(object) && object.kind === 'default');
  // They form one block, in which llc may have placed them already, so that code can reach one from another.
  const block = (end = roundUp(end, alignmentOfFrame({ ...frame, objects: locals })));
  for (const object of locals) {
    const local = object.carried['local-offset'];
    if (local !== undefined) place(object, block + Number(local));
  }
  for (const object of movable) if (!offsets.has(object)) place(object);
  // llc adds a dword to every frame, in which it can put a register aside while it works out an address.
  end = roundUp(end, DWORD) + DWORD;
  const growsStack = makesCalls || objects.some(({ kind }) => kind === 'variable-sized');
  return { offsets, size: roundUp(end, Math.max(alignmentOfFrame(frame), growsStack ? STACK_ALIGNMENT : DWORD)) };
}
