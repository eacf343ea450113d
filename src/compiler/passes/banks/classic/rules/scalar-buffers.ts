// A scalar buffer load stays scalar only if both its descriptor and its offset are.
import { splitBufferOffset, splitConstantOffset } from '../../../../analysis/constant-offset.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf, producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import { memoryOperand, pieceOf } from '../../../../mir/memory.ts';
import type { GenericOpcode, OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, scalar as scalarOf } from '../../../../mir/types.ts';
import { on, partType } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { onBank } from '../../../../rewrite/guards.ts';
import type { Rule } from '../../../../rewrite/rule.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { bankRule, commonBank, perLaneCause } from '../bank-rule.ts';
import { loopOverLanes } from '../placement.ts';

/** Each scalar load, with the vector load that does the same. */
const VECTOR_LOADS = new Map<OpcodeName, GenericOpcode>([
  ['G_AMDGPU_S_BUFFER_LOAD', 'G_AMDGPU_BUFFER_LOAD'],
  ['G_AMDGPU_S_BUFFER_LOAD_UBYTE', 'G_AMDGPU_BUFFER_LOAD_UBYTE'],
  ['G_AMDGPU_S_BUFFER_LOAD_SBYTE', 'G_AMDGPU_BUFFER_LOAD_SBYTE'],
  ['G_AMDGPU_S_BUFFER_LOAD_USHORT', 'G_AMDGPU_BUFFER_LOAD_USHORT'],
  ['G_AMDGPU_S_BUFFER_LOAD_SSHORT', 'G_AMDGPU_BUFFER_LOAD_SSHORT'],
]);
const LOADS = [...VECTOR_LOADS.keys()];

/** The three terms that a buffer instruction adds up. `known` is their sum if that is a constant. */
interface Offsets {
  readonly perLane: Register;
  readonly uniform: Register;
  readonly immediate: number;
  readonly known?: number;
}

function distributeOffset(build: Builder, offset: Register, alignment: number): Offsets {
  const { target } = build;
  const [scalar, vector] = [on(build, 'sgpr'), on(build, 'vgpr')];
  const constant = directConstantOf(offset);
  const whole = constant === undefined ? undefined : splitBufferOffset(Number(constant) >>> 0, alignment, target);
  if (whole) {
    const { immediate, overflow } = whole;
    return {
      perLane: vector.constant(0),
      uniform: scalar.constant(overflow),
      immediate,
      known: (overflow + immediate) >>> 0,
    };
  }

  const { base, offset: added } = splitConstantOffset(offset);
  const parts = added > 0 ? splitBufferOffset(added, alignment, target) : undefined;
  if (base && parts) {
    const { immediate, overflow } = parts;
    if (bankOf(base) === 'vgpr') return { perLane: base, uniform: scalar.constant(overflow), immediate };
    if (overflow === 0) return { perLane: vector.constant(0), uniform: base, immediate };
  }

  const sum = added >= 0 ? producerThroughCopies(offset, 'G_ADD') : undefined;
  const terms = sum?.sources.map(throughCopies) ?? [];
  const [perLane, uniform] = ['vgpr', 'sgpr'].map((bank) => terms.find((term) => bankOf(term) === bank));
  if (perLane && uniform) return { perLane, uniform, immediate: 0 };
  const inVgpr = bankOf(offset) === 'vgpr' ? offset : vector.value('COPY', S32, offset);
  return { perLane: inVgpr, uniform: scalar.constant(0), immediate: 0 };
}

function loadPerLane(build: Builder, root: Instruction): void {
  const vector = on(build, 'vgpr');
  const [result, descriptor] = [root.register(0), root.register(1)];
  const count = result.bits === 256 || result.bits === 512 ? result.bits / 128 : 1;
  const type = partType(root.type(0), count);
  const {
    perLane,
    uniform,
    immediate,
    known = 0,
  } = distributeOffset(build, root.register(2), count > 1 ? 16 * count : 1);
  const accessed = scalarOf(8 * Math.ceil(type.bits / 8));
  const traits = { isLoad: true, isDereferenceable: true, isInvariant: true, type: accessed, baseAlignment: 4 };
  let access = pieceOf(memoryOperand(traits), known, accessed);
  const index = vector.constant(0);
  const loads = Array.from({ length: count }, (_, part) => {
    const sources = [descriptor, index, perLane, uniform, immediate + 16 * part, 0, 0];
    const piece = count === 1 ? result : vector.register(type);
    const load = build.emit(VECTOR_LOADS.get(root.opcode)!, [piece], sources, { memory: [access] });
    // Each memory operand lags one piece behind, and the offsets pile up, as in LLVM.
    if (part > 0) access = pieceOf(access, (known + 16 * part) >>> 0, accessed);
    return load;
  });
  if (bankOf(descriptor) !== 'sgpr') loopOverLanes(build, loads, new Set([descriptor]));
  if (count > 1)
    vector.merge(
      result,
      loads.map((load) => load.register(0)),
    );
}

export const scalarBufferRules: Rule[] = [
  bankRule({
    id: 'scalar-buffer',
    opcodes: LOADS,
    guards: [onBank(1, 'sgpr'), onBank(2, 'sgpr')],
    needs: ['sgpr'],
    why: () => 'The descriptor and the offset are both in SGPRs, so one scalar load serves the wave.',
  }),
  bankRule({
    id: 'scalar-buffer.per-lane',
    opcodes: LOADS,
    needs: (root) => [commonBank(root.sources)],
    expand: loadPerLane,
    why: (root) =>
      `${perLaneCause(root)}, so this becomes a vector buffer load${bankOf(root.register(1)) === 'sgpr' ? '' : ', in a waterfall loop over the descriptors'}.`,
  }),
  bankRule({
    id: 'scalar-buffer.prefetch',
    opcodes: ['G_AMDGPU_S_BUFFER_PREFETCH'],
    needs: ['first-lane', 'first-lane'],
    why: () => 'The scalar unit does this prefetch, so its operands are scalar.',
  }),
];
