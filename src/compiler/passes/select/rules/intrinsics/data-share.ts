// Counters, semaphores and pixel parameters in LDS and GDS. Each finds its place through $m0.
import type { Instruction } from '../../../../mir/instruction.ts';
import { producerThroughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import { FatalError, NotModelled } from '../../../../rewrite/failures.ts';
import { targetHas } from '../../../../rewrite/guards.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectRule } from '../../context.ts';
import { undefinedValue } from '../../sequences.ts';
import { splitIndex } from '../../split-index.ts';
import { amdgcn } from '../float/operations.ts';
import { formRule, noFormRule, operationsOf, since } from '../forms.ts';
import type { Form } from '../forms.ts';
import { ldsAddress } from '../memory/lds.ts';
import { immediatesOf } from './arguments.ts';

const AV_32 = registerClass('av_32');

const namesake = (name: string): string => name.replace('llvm.amdgcn.', '').toUpperCase().replaceAll('.', '_');

function setM0(build: SelectBuilder, value: Register): void {
  build.copy(M0, value);
  build.constrain(value, SREG_32);
}

const counterRule = rule({
  id: 'select.intrinsic.counter',
  killed: 'left alone',
  opcodes: [amdgcn('ds.append'), amdgcn('ds.consume')],
  emit(build, root, { target }) {
    const [pointer] = root.sources;
    const { addr, offset } = ldsAddress(pointer, target);
    const gds = pointer.type!.addressSpace === AddressSpace.region ? -1 : 0;
    setM0(build, addr);
    build.machine(namesake(root.operation), root.results, [offset, gds], { flags: 0 });
  },
  why: (root) => `The counter at ${root.sources[0]} moves by the number of active lanes, and $m0 holds its address.`,
});

const SHADER_CODES: Readonly<Record<string, number>> = { amdgpu_ps: 1, amdgpu_vs: 2, amdgpu_gs: 3 };

/** The offset of an ordered operation is no address, but all its settings. */
function orderedSettings(root: Instruction, { fn, target }: SelectContext): number {
  const [index, releases, isDone] = immediatesOf(root, 6).slice(-3).map(Number);
  const dwords = target.generation >= 10 ? index >>> 24 : 1;
  const strayBits = index & (target.generation >= 10 ? 0xffffc0 : ~0x3f);
  if (isDone && !releases) throw new FatalError('An ordered operation that ends the wave must also release it.');
  if (strayBits || dwords < 1 || dwords > 4) throw new FatalError(`${index} is no index of an ordered counter.`);
  const { callingConvention } = fn.ir;
  if (/^amdgpu_[hle]s$/.test(callingConvention)) throw new NotModelled(`ordered counters in ${callingConvention}`);
  const shader = target.generation < 11 ? (SHADER_CODES[callingConvention] ?? 0) : 0;
  const swaps = root.operation.endsWith('swap');
  const fields = [
    [index & 0x3f, 2],
    [releases && 1, 8],
    [isDone && 1, 9],
    [shader, 10],
    [Number(swaps), 12],
    [dwords - 1, 14],
  ];
  return fields.reduce((settings, [value, shift]) => settings | (value << shift), 0);
}

const orderedRule = rule({
  id: 'select.intrinsic.ordered-counter',
  killed: 'left alone',
  opcodes: [amdgcn('ds.ordered.add'), amdgcn('ds.ordered.swap')],
  emit(build, root, context) {
    const [pointer, value] = root.sources;
    const settings = orderedSettings(root, context);
    setM0(build, pointer);
    build.machine('DS_ORDERED_COUNT', root.results, [value, settings], { flags: 0 });
  },
  why: (root) =>
    `Waves reach the counter in the order of their launch; $m0 holds ${root.sources[0]}, and the offset field the settings.`,
});

const WAVE_SYNCS = ['init', 'barrier', 'sema.v', 'sema.br', 'sema.p', 'sema.release.all'].map((name) =>
  amdgcn(`ds.gws.${name}`),
);

/** Puts the variable part of a resource's number in the high half of $m0, and returns the constant part. */
function chooseResource(build: SelectBuilder, resource: Register): bigint {
  // Bank selection may have put a read of the first lane in the way. The constant is taken out ahead of that.
  const laneRead = producerThroughCopies(resource, 'V_READFIRSTLANE_B32');
  const number = laneRead?.register(1) ?? resource;
  const [base, offset] = splitIndex(number, build.target);
  if (producerThroughCopies(number, 'G_CONSTANT')) build.unconstrained('S_MOV_B32', [M0], [0]);
  else {
    build.constrain(base, laneRead ? VGPR_32 : SREG_32);
    if (laneRead) build.setOperand(laneRead, 1, base);
    build.copy(M0, build.unconstrained('S_LSHL_B32', [SREG_32], [laneRead?.register(0) ?? base, 16]).register(0));
  }
  return BigInt.asUintN(32, offset);
}

/** Where tuples are aligned, this one dword must be in an even register too. So it becomes half of a pair. */
function evenlyPlaced(build: SelectBuilder, value: Register): Register {
  if (!build.target.needsAlignedVgprs) {
    build.constrain(value, VGPR_32);
    return value;
  }
  if (value.isVirtual && (value.bank === 'vgpr' || value.bank === 'agpr')) build.setClass(value, AV_32);
  else build.constrain(value, AV_32);
  const padding = undefinedValue(build, AV_32);
  return build.regSequence(registerClass('av_64_align2'), sideBySide([value, padding])).register(0);
}

const waveSyncRule = rule({
  id: 'select.intrinsic.wave-sync',
  inheritsNothing: true,
  opcodes: WAVE_SYNCS,
  guards: [
    targetHas('global wave synchronization', (target) => target.has('gws')),
    {
      holds: (root, { target }) => target.generation > 6 || !root.operation.endsWith('release.all'),
      whyNot: (_root, { target }) => `${target.name} cannot release all waves at once.`,
    },
    {
      holds: (root) => bankOf(root.sources.at(-1)!) === 'sgpr',
      whyNot: (root) => `${root.sources.at(-1)} is not in an SGPR.`,
    },
  ],
  emit(build, root) {
    const offset = chooseResource(build, root.sources.at(-1)!);
    const data = root.sources.slice(0, -1).map((value) => evenlyPlaced(build, value));
    build.unconstrained(namesake(root.operation), [], [...data, offset], { memory: root.memory });
  },
  why: (root) =>
    `${root.sources.at(-1)} names a barrier or semaphore: its constant part goes in the offset, and the rest in $m0.`,
});

const PARAMETER_FORMS: readonly Form[] = ['direct', 'param'].flatMap((kind): Form[] => [
  [amdgcn(`lds.${kind}.load`), 's32 s32', `DS_${kind.toUpperCase()}_LOAD`, since(12)],
  [amdgcn(`lds.${kind}.load`), 's32 s32', `LDS_${kind.toUpperCase()}_LOAD`, since(11)],
]);

const parameterRule = formRule({
  id: 'intrinsic.lds-direct',
  forms: PARAMETER_FORMS,
  bank: 'vgpr',
  emit(build, opcode, root) {
    const waits = opcode.startsWith('DS_') ? [0, 1] : [0];
    build.copy(M0, root.sources[0]);
    build.machine(opcode, root.results, [...immediatesOf(root).reverse(), ...waits]);
  },
  why: (opcode, root) => `${opcode} needs no address in a VGPR: it reads LDS at ${root.sources[0]}, by way of $m0.`,
});

export const dataShareRules: readonly SelectRule[] = [
  counterRule,
  orderedRule,
  waveSyncRule,
  parameterRule,
  noFormRule('intrinsic.data-share.unsupported', [...WAVE_SYNCS, ...operationsOf(PARAMETER_FORMS)]),
];
