// Which accesses to memory must keep their order.
import { mayOverlap, originsOf } from '../../analysis/ir-origins.ts';
import type { Origin } from '../../analysis/ir-origins.ts';
import type { IrFunction } from '../../mir/function-info.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import { AddressSpace } from '../../mir/types.ts';
import { hasOrderedAccess, mayRaiseFPException } from '../../target/instruction-traits.ts';
import { infoOf } from '../../target/opcodes.ts';

const MEMORIES = ['global', 'lds', 'gds', 'scratch'] as const;
type Memory = (typeof MEMORIES)[number];

/** An access is compared with at most this many earlier stores, which keeps the work linear. */
const MOST_OPEN_STORES = 32;

interface Access {
  readonly instruction: Instruction;
  readonly operand: MemoryOperand;
  readonly origins: readonly Origin[];
}

/** What has touched one memory since `floor`, which all of it follows. */
interface History {
  readonly floor: Instruction | undefined;
  readonly loads: Access[];
  readonly stores: Access[];
}

function memoriesOf({ addressSpace, isInvariant }: MemoryOperand, writes: boolean): readonly Memory[] {
  const isConstant = addressSpace === AddressSpace.constant || addressSpace === AddressSpace.constant32Bit;
  if (!writes && (isInvariant || isConstant)) return [];
  if (addressSpace === AddressSpace.local) return ['lds'];
  if (addressSpace === AddressSpace.region) return ['gds'];
  if (addressSpace === AddressSpace.private) return ['scratch'];
  return addressSpace === AddressSpace.flat || addressSpace > AddressSpace.bufferStridedPointer ? MEMORIES : ['global'];
}

/** Only scratch is a lane's own. Elsewhere, one lane's next element may be what its neighbour has just stored. */
function areApartInScratch(a: MemoryOperand, b: MemoryOperand): boolean {
  if (a.addressSpace !== AddressSpace.private || b.addressSpace !== AddressSpace.private) return false;
  if (!a.base || a.base.text !== b.base?.text || a.base.text === 'stack' || !a.type || !b.type) return false;
  return 8 * a.offset + a.type.bits <= 8 * b.offset || 8 * b.offset + b.type.bits <= 8 * a.offset;
}

/** Is shown the instructions of a region in order, and says which earlier ones each must stay behind. */
export class MemoryOrder {
  private fence: Instruction | undefined = undefined;
  private sinceFence: Instruction[] = [];
  private readonly histories = new Map<Memory, History>();

  constructor(private readonly ir: IrFunction) {}

  predecessorsOf(instruction: Instruction): Instruction[] {
    const { mayLoad, mayStore, hasSideEffects } = infoOf(instruction);
    const isFence = hasSideEffects || hasOrderedAccess(instruction);
    if (!isFence && !mayLoad && !mayStore && !mayRaiseFPException(instruction)) return [];
    const earlier = this.fence ? [this.fence] : [];
    if (isFence) {
      const all = earlier.concat(this.sinceFence);
      [this.fence, this.sinceFence] = [instruction, []];
      this.histories.clear();
      return all;
    }
    this.sinceFence.push(instruction);
    for (const operand of instruction.memory) {
      const access = { instruction, operand, origins: this.originsOf(operand) };
      for (const memory of memoriesOf(operand, mayStore)) this.note(access, memory, mayStore, earlier);
    }
    return earlier;
  }

  private note(access: Access, memory: Memory, writes: boolean, earlier: Instruction[]): void {
    const history = this.histories.get(memory) ?? { floor: undefined, loads: [], stores: [] };
    const { floor, loads, stores } = history;
    const isFull = writes && stores.length >= MOST_OPEN_STORES;
    if (floor) earlier.push(floor);
    for (const other of writes ? [...stores, ...loads] : stores)
      if (isFull || this.mayAlias(access, other)) earlier.push(other.instruction);
    (writes ? stores : loads).push(access);
    this.histories.set(memory, isFull ? { floor: access.instruction, loads: [], stores: [] } : history);
  }

  private mayAlias(a: Access, b: Access): boolean {
    const { symbol } = this.ir;
    if (areApartInScratch(a.operand, b.operand)) return false;
    return !symbol || a.origins.some((one) => b.origins.some((other) => mayOverlap(symbol, one, other)));
  }

  private originsOf({ base }: MemoryOperand): Origin[] {
    const value = base && this.ir.values.get(base.text);
    const address = value?.local ?? value?.global;
    const origins = address ? originsOf(address) : [];
    return origins.length > 0 ? origins : ['anything'];
  }
}
