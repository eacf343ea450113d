// A vector too large to index in registers is stored to the stack, where an index is an address.
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import { memoryOperand } from '../../../../mir/memory.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import type { Register } from '../../../../mir/registers.ts';
import { powerOfTwoAtLeast } from '../../../../mir/rounding.ts';
import { AddressSpace, pointer } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { Calculator } from '../../actions/calculator.ts';
import { isPowerOfTwo } from '../../conditions.ts';

export interface Access {
  readonly result: Register;
  readonly vector: Register;
  /** What is written; undefined for a read. */
  readonly value: Register | undefined;
  readonly index: Register;
}

const naturalAlignment = ({ bits }: LowLevelType): number => powerOfTwoAtLeast(bits / 8);

export function accessThroughStack(build: CseBuilder, { result, vector, value, index }: Access): void {
  const whole = vector.type!;
  const { element, length } = whole;
  const addressSpace = AddressSpace.private;
  const alignment = naturalAlignment(whole);
  const { id } = build.outline.addStackObject({ size: whole.bits / 8, alignment });
  const slot = build.value('G_FRAME_INDEX', pointer(addressSpace), { kind: 'frameIndex', isFixed: false, index: id });
  const store = (stored: Register, address: Register, fields: Partial<MemoryOperand>): Instruction =>
    build.emit('G_STORE', [], [stored, address], {
      memory: [memoryOperand({ isStore: true, type: stored.type, addressSpace, ...fields })],
    });
  const load = (address: Register, fields: Partial<MemoryOperand>): Instruction =>
    build.emit('G_LOAD', [result], [address], {
      memory: [memoryOperand({ isLoad: true, type: result.type, addressSpace, ...fields })],
    });
  store(vector, slot, { base: { kind: 'pseudo', text: `%stack.${id}` }, baseAlignment: alignment });

  if (directConstantOf(index) !== undefined) throw new NotModelled(`a constant index beyond the end of ${whole}`);
  const indices = new Calculator(build, index.type!);
  const inRange = indices.op(isPowerOfTwo(length) ? 'G_AND' : 'G_UMIN', index, length - 1);
  const address = build.value('G_PTR_ADD', slot.type!, slot, indices.op('G_MUL', inRange, element.bits / 8));
  if (!value) return void load(address, { baseAlignment: naturalAlignment(element) });
  store(value, address, { baseAlignment: naturalAlignment(element) });
  load(slot, { baseAlignment: alignment });
}
