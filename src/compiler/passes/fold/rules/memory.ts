// Accesses to neighbouring dwords become one wider access.
import type { Instruction } from '../../../mir/instruction.ts';
import { alignmentAt, alignmentOf } from '../../../mir/memory.ts';
import type { MemoryOperand } from '../../../mir/memory.ts';
import type { OpcodeName, OperandName } from '../../../mir/names.ts';
import { def, immediate, isRegisterOperand, use, withFlags } from '../../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../../mir/operands.ts';
import type { SubRegisterIndex } from '../../../mir/registers.ts';
import { scalar } from '../../../mir/types.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { holdsOffset, LDS_OFFSET, pairedLdsOffsetField } from '../../../target/memory-offsets.ts';
import { isAvailable, opcodeInfo, operandClass } from '../../../target/opcodes.ts';
import { classOnBank, commonSubclass, registerClass, vgprClassFor } from '../../../target/register-classes.ts';
import { subRegisterAt } from '../../../target/sub-registers.ts';
import { accessOf, areAlike, isBlockedBy, offsetUnit } from '../accesses.ts';
import type { Access, Unit } from '../accesses.ts';
import type { FoldBuilder } from '../builder.ts';
import { rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { formOf, named } from '../forms.ts';
import { knownAlignment, knownSpacing } from '../low-bits.ts';
import { constantIn, isSameValue, isValue, nameOf } from '../origins.ts';
import { neighboursOf } from '../physical.ts';

/** A load that comes this many instructions early holds its registers for long enough. */
const FARTHEST_MERGE = 128;
/** How many are looked at together. Loads of several runs may be interleaved. */
const [MOST_LOADS, MOST_STORES] = [32, 4];

/** In bytes, the best first. */
const WIDTHS: Readonly<Record<Unit, readonly number[]>> = { scalar: [32, 16, 8], global: [16, 12, 8], lds: [16, 8] };

interface Merge {
  /** By address. */
  readonly run: readonly Access[];
  readonly bytes: number;
  readonly opcode: OpcodeName;
}

/** The accesses that fill these bytes exactly, each at a multiple of its own size. */
function runOf(accesses: readonly Access[], start: number, bytes: number): Access[] | undefined {
  const run: Access[] = [];
  for (let filled = 0; filled < bytes; filled += run.at(-1)!.bytes) {
    const next = accesses.find((each) => each.offset === start + filled && filled + each.bytes <= bytes);
    if (!next || filled % next.bytes !== 0) return undefined;
    run.push(next);
  }
  return run.length > 1 ? run : undefined;
}

function addressOf({ instruction }: Access): RegisterOperand {
  const form = formOf(instruction);
  return (named(form, 'addr') ?? named(form, 'vaddr') ?? named(form, 'sbase')) as RegisterOperand;
}

function alignmentOfAccess(access: Access): number {
  const stated = alignmentOf(access.memory);
  return access.unit === 'lds'
    ? Math.max(stated, alignmentAt(knownAlignment(addressOf(access)), access.offset))
    : stated;
}

/** The size's part of the opcode. */
function sizeName(run: readonly Access[], bytes: number): string | undefined {
  const [first] = run;
  const alignment = alignmentOfAccess(first);
  if (first.unit !== 'lds') return alignment >= 4 ? `_DWORDX${bytes / 4}` : undefined;
  if (alignment >= bytes) return `_B${8 * bytes}`;
  const isPair = run.length === 2 && first.bytes === bytes / 2 && alignment >= first.bytes;
  return isPair && holdsOffset(pairedLdsOffsetField(first.bytes), BigInt(first.offset)) ? `2_B${4 * bytes}` : undefined;
}

function mergeOf(run: readonly Access[] | undefined, bytes: number, { target }: FoldContext): Merge | undefined {
  const size = run && sizeName(run, bytes);
  if (!size) return undefined;
  const [first] = run;
  // A load that is replayed after a fault must not have overwritten its address.
  const keepsAddress = first.unit === 'scalar' && target.allowsForXnack && alignmentOf(first.memory) < bytes;
  const opcode = opcodeInfo(first.family.replace('_*', size) + (keepsAddress ? '_ec' : ''))?.name;
  return opcode && isAvailable(opcode, target) ? { run, bytes, opcode } : undefined;
}

/** The root, and the later accesses like it that nothing in between keeps apart from it. */
function companionsOf(root: Instruction, isLoad: boolean, { target }: FoldContext): Access[] {
  const first = accessOf(root, target);
  if (first?.memory.isLoad !== isLoad) return [];
  const [found, address] = [[first], addressOf(first)];
  if (!isValue(address)) return [];
  for (const other of neighboursOf(root, 'next', FARTHEST_MERGE)) {
    const access = other.operands.some((each) => isSameValue(address, each)) && accessOf(other, target);
    if (access && areAlike(first, access)) found.push(access);
    else if (isBlockedBy(first, other)) break;
    if (found.length === (isLoad ? MOST_LOADS : MOST_STORES)) break;
  }
  return found;
}

function loadsToMerge(root: Instruction, context: FoldContext): Merge | undefined {
  const loads = companionsOf(root, true, context);
  if (loads.length < 2) return undefined;
  const [first] = loads;
  for (const bytes of WIDTHS[first.unit]) {
    for (let start = first.offset; start + bytes >= first.offset + first.bytes; start -= 4) {
      const merge = mergeOf(runOf(loads, start, bytes), bytes, context);
      if (merge?.run.includes(first)) return merge;
    }
  }
  return undefined;
}

/** Only stores that follow one another, since one lane's may overwrite another lane's. */
function storesToMerge(root: Instruction, context: FoldContext): Merge | undefined {
  const stores = companionsOf(root, false, context);
  if (stores.length < 2) return undefined;
  const spacing = knownSpacing(addressOf(stores[0]), root, context.lanes);
  for (let count = stores.length; count > 1; count--) {
    const group = stores.slice(0, count);
    const bytes = group.reduce((sum, each) => sum + each.bytes, 0);
    if (!WIDTHS[group[0].unit].includes(bytes)) continue;
    const run = runOf(group, Math.min(...group.map(({ offset }) => offset)), bytes);
    // Within one store, the lanes must not overlap in part.
    const merge = run && Math.max(spacing, alignmentOfAccess(run[0])) >= bytes && mergeOf(run, bytes, context);
    if (merge) return merge;
  }
  return undefined;
}

function memoryOf({ run, bytes }: Merge): MemoryOperand {
  const [first] = run;
  const isDereferenceable = run.every(({ memory }) => memory.isDereferenceable);
  const merged = { ...first.memory, type: scalar(8 * bytes), isDereferenceable, metadata: {} };
  // In LDS, one address register may serve several variables.
  return first.unit === 'lds'
    ? { ...merged, base: undefined, offset: 0, baseAlignment: alignmentOfAccess(first) }
    : merged;
}

function insertAccess(build: FoldBuilder, merge: Merge, data: Partial<Record<OperandName, Operand>>): void {
  const [first] = merge.run;
  const form = formOf(first.instruction);
  const fields: Partial<Record<OperandName, Operand>> = {
    ...data,
    offset: immediate(first.offset / offsetUnit(first.unit, build.target)),
    offset0: immediate(Math.floor(first.offset / first.bytes)),
    offset1: immediate(Math.floor(first.offset / first.bytes) + 1),
  };
  const explicit = opcodeInfo(merge.opcode)!.operandNames.map((name) => fields[name!] ?? named(form, name!)!);
  const operands = [...explicit, ...form.operands.slice(form.info.operands.length)].map((operand) => {
    if (!isRegisterOperand(operand) || operand.isDef) return operand;
    build.prolong(operand.register);
    return withFlags(operand, { isKill: false });
  });
  build.insert(merge.opcode, operands, 0, [memoryOf(merge)]);
}

function placeOf({ run: [first] }: Merge, { offset, bytes }: Access): SubRegisterIndex {
  return subRegisterAt((offset - first.offset) / 4, bytes / 4);
}

function describe({ run, bytes, opcode }: Merge, verb: string): string {
  const from = nameOf(addressOf(run[0]));
  return `These ${run.length} ${verb}s cover ${bytes} adjacent bytes at offset ${run[0].offset} from ${from}, and nothing between them has to keep its order with them, so one ${opcode} does for all.`;
}

export const mergeRules: readonly FoldRule[] = [
  rule({
    id: 'fold.merge.loads',
    opcodes: [ANY_OPCODE],
    match: loadsToMerge,
    emit(build, merge, { target }) {
      const info = opcodeInfo(merge.opcode)!;
      const bank = merge.run[0].unit === 'scalar' ? 'sgpr' : 'vgpr';
      const tuple = build.register(
        commonSubclass(classOnBank(bank, 8 * merge.bytes, target)!, operandClass(info, 0, target)!)!,
      );
      const result = def(tuple, { isEarlyClobber: info.operands[0].isEarlyClobber });
      insertAccess(build, merge, { sdst: result, vdst: result });
      for (const load of merge.run) {
        build
          .before(load.instruction)
          .emit('COPY', [load.data.register], [use(tuple, { subRegister: placeOf(merge, load) })]);
        build.erase(load.instruction);
      }
    },
    why: (merge) => describe(merge, 'load'),
  }),
  rule({
    id: 'fold.merge.stores',
    opcodes: [ANY_OPCODE],
    match: storesToMerge,
    emit(build, merge, { target }) {
      const { run, bytes, opcode } = merge;
      const last = run.map(({ instruction }) => instruction).reduce((a, b) => (a.block!.precedes(a, b) ? b : a));
      for (const { data } of run) build.prolong(data.register);
      const parts = run.map(({ data }) => withFlags(data, { isKill: false }));
      build.before(last);
      if (opcodeInfo(opcode)!.operandNames.includes('data1'))
        insertAccess(build, merge, { data0: parts[0], data1: parts[1] });
      else {
        const places = run.map((store): Operand => ({ kind: 'subRegisterIndex', index: placeOf(merge, store) }));
        const sources = parts.flatMap((part, index) => [part, places[index]]);
        const tuple = use(build.value('REG_SEQUENCE', vgprClassFor(8 * bytes, target)!, ...sources));
        insertAccess(build, merge, { vdata: tuple, data0: tuple });
      }
      for (const { instruction } of run) build.erase(instruction);
    },
    why: (merge) => describe(merge, 'store'),
  }),
];

export const fixedAddressRule: FoldRule = rule({
  id: 'fold.constant.address',
  opcodes: [ANY_OPCODE],
  match(root, { target }) {
    const access = accessOf(root, target);
    const base = access?.unit === 'lds' ? constantIn(addressOf(access)) : undefined;
    const offset = base && base + BigInt(access!.offset);
    return offset && holdsOffset(LDS_OFFSET, offset) ? offset : undefined;
  },
  emit(build, offset, _context, root) {
    const { info, operands } = formOf(root);
    const zero = use(build.value('V_MOV_B32_e32', registerClass('vgpr_32'), 0));
    const fields: Partial<Record<OperandName, Operand>> = { addr: zero, offset: immediate(offset) };
    build.reform(
      root,
      operands.map((operand, index) => fields[info.operandNames[index]!] ?? operand),
    );
  },
  why: (offset) =>
    `The address is always ${offset}, which fits in the offset field, so accesses like this can share one VGPR that holds 0.`,
});
