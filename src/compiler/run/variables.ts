// Where a module's variables lie, and what its constants hold.
import { memberOf } from '../ir/constants.ts';
import type { Constant } from '../ir/constants.ts';
import type { IrGlobal } from '../ir/global.ts';
import { abiAlignment, allocationSize, bitsOf, isSized, structLayout } from '../ir/layout.ts';
import { attached } from '../ir/metadata.ts';
import { memberType } from '../ir/types.ts';
import type { MachineFunction } from '../mir/function.ts';
import { roundUp } from '../mir/rounding.ts';
import { AddressSpace } from '../mir/types.ts';
import { noiseOf } from './draws.ts';
import { notModelled } from './stops.ts';

export const symbolOf = ({ ir }: MachineFunction, name: string): IrGlobal | undefined =>
  ir.values.get(`@${name}`)?.global;

export const noiseOfText = (text: string): number => noiseOf(...Array.from(text, (each) => each.charCodeAt(0)));

const fixedAddressOf = ({ metadata }: IrGlobal): bigint | undefined =>
  attached(metadata, 'absolute_symbol')?.integer(0);
const sizeOf = ({ valueType }: IrGlobal): number => (isSized(valueType) ? allocationSize(valueType) : 0);

/** The LDS variables that the code names and that have no address yet. Like the legalizer, it starts from the end. */
export function unplacedVariablesOf(fn: MachineFunction): IrGlobal[] {
  const found = new Set<IrGlobal>();
  for (const { operands } of fn.instructions.reverse()) {
    for (const operand of operands) {
      const symbol = operand.kind === 'global' ? symbolOf(fn, operand.name) : undefined;
      if (symbol?.type.addressSpace === AddressSpace.local && fixedAddressOf(symbol) === undefined) found.add(symbol);
    }
  }
  return [...found];
}

/** With more variables than this, there are too many orders to try. */
export const MOST_VARIABLES_TO_ORDER = 4;

export function* ordersOf<Item>(items: readonly Item[]): Generator<Item[]> {
  if (items.length <= 1) yield [...items];
  else
    for (const first of items)
      for (const rest of ordersOf(items.filter((each) => each !== first))) yield [first, ...rest];
}

/** Each symbol outside LDS has a region of 2^28 bytes, picked by its name, and lies in the middle. */
const REGION_BITS = 28n;
const FIRST_REGION = 1 << 18;
const MIDDLE = 1 << 27;

export class Variables {
  private readonly inLds = new Map<string, number>();
  /** Where the LDS variables of known size end. */
  readonly ldsEnd: number;
  private readonly byRegion = new Map<number, { name: string; fn: MachineFunction }>();

  /** Places `unplaced` in this order, after the `reserved` bytes. Those that get their size at launch come last. */
  constructor(unplaced: readonly IrGlobal[], reserved: number) {
    const alignmentOf = (each: IrGlobal): number => each.alignment ?? abiAlignment(each.valueType);
    let end = reserved;
    for (const symbol of unplaced.filter(sizeOf)) {
      this.inLds.set(symbol.name, (end = roundUp(end, alignmentOf(symbol))));
      end += sizeOf(symbol);
    }
    const dynamic = unplaced.filter((each) => !sizeOf(each));
    this.ldsEnd = roundUp(end, Math.max(1, ...dynamic.map(alignmentOf)));
    for (const { name } of dynamic) this.inLds.set(name, this.ldsEnd);
  }

  addressOf(fn: MachineFunction, name: string): bigint {
    const symbol = symbolOf(fn, name);
    if (symbol && symbol.role !== 'variable' && symbol.role !== 'function') notModelled(`the ${symbol.role} @${name}`);
    const space = symbol?.type.addressSpace ?? AddressSpace.global;
    const mayHaveLds = fn.info.isEntryFunction || fn.ir.callingConvention.startsWith('amdgpu_');
    if (space === AddressSpace.local && !mayHaveLds && name !== 'llvm.amdgcn.module.lds')
      notModelled('an LDS variable outside a kernel');
    if (space === AddressSpace.local)
      return (
        fixedAddressOf(symbol!) ?? BigInt(this.inLds.get(symbol!.name) ?? notModelled(`the place of @${name} in LDS`))
      );
    if (![AddressSpace.flat, AddressSpace.global, AddressSpace.constant].some((each) => each === space))
      notModelled(`a variable in address space ${space}`);
    const region = FIRST_REGION + (noiseOfText(name) % FIRST_REGION);
    if ((this.byRegion.get(region)?.name ?? name) !== name) notModelled(`the place of @${name}`);
    if (!this.byRegion.has(region)) this.byRegion.set(region, { name, fn });
    return (BigInt(region) << REGION_BITS) + BigInt(MIDDLE);
  }

  /** Its entry in the global offset table, which is the start of its region. */
  tableEntryOf(fn: MachineFunction, name: string): bigint {
    return this.addressOf(fn, name) - BigInt(MIDDLE);
  }

  /** The symbol that starts exactly here. */
  nameAt(address: bigint): string | undefined {
    return address % (1n << REGION_BITS) === BigInt(MIDDLE)
      ? this.byRegion.get(Number(address >> REGION_BITS))?.name
      : undefined;
  }

  /** Undefined where the code fixes no value. A variable that is not constant may have been written since its start. */
  dwordAt(address: bigint): number | undefined {
    const owner = this.byRegion.get(Number(address >> REGION_BITS));
    if (!owner) return undefined;
    const offset = Number(address % (1n << REGION_BITS));
    if (offset < 8) return Number(BigInt.asUintN(32, this.addressOf(owner.fn, owner.name) >> BigInt(8 * offset)));
    const { isConstant, initializer } = symbolOf(owner.fn, owner.name) ?? {};
    if (!isConstant || !initializer || offset < MIDDLE || offset - MIDDLE >= allocationSize(initializer.type))
      return undefined;
    const bytes = [3, 2, 1, 0].map((byte) => this.byteOf(owner.fn, initializer, offset - MIDDLE + byte));
    return bytes.reduce((word, byte) => 256 * word + byte);
  }

  private byteOf(fn: MachineFunction, constant: Constant | undefined, offset: number): number {
    if (!constant || /^(zero|undef|poison)$/.test(constant.kind) || offset >= allocationSize(constant.type)) return 0;
    const from = (bits: bigint): number => Number((bits >> BigInt(8 * offset)) & 0xffn);
    if (constant.kind === 'integer') return from(BigInt.asUintN(constant.type.bits, constant.value));
    if (constant.kind === 'float') return from(constant.pattern);
    if (constant.kind === 'global') return from(this.addressOf(fn, constant.spelling.slice(1)));
    const { type } = constant;
    const element = memberType(type, 0);
    if (constant.kind === 'expression' || !element || (type.kind === 'vector' && bitsOf(element) % 8))
      return notModelled('this initial value of a constant');
    if (type.kind === 'struct') {
      const { offsets } = structLayout(type);
      const field = offsets.findLastIndex((start) => start <= offset);
      return this.byteOf(fn, memberOf(constant, field), offset - offsets[field]);
    }
    const stride = type.kind === 'vector' ? bitsOf(element) / 8 : allocationSize(element);
    return this.byteOf(fn, memberOf(constant, Math.floor(offset / stride)), offset % stride);
  }
}
