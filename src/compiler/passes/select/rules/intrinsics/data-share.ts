// Counters, semaphores and pixel parameters in LDS and GDS. Each finds its place through $m0.
import { splitConstantOffset } from '../../../../analysis/constant-offset.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { producerThroughCopies } from '../../../../mir/look.ts';
import type { IntrinsicName, MachineOpcode } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace, S32 } from '../../../../mir/types.ts';
import { FatalError, NotModelled } from '../../../../rewrite/failures.ts';
import { since, withFeature } from '../../../../rewrite/guards.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { undefinedValue } from '../../sequences.ts';
import { formRules, noFormRule, operationsOf, unary } from '../forms.ts';
import type { Form } from '../forms.ts';
import { ldsAddress } from '../memory/lds.ts';
import { immediatesOf } from './arguments.ts';

const AV_32 = registerClass('av_32');

function setM0(build: SelectBuilder, value: Register): void {
  build.copy(M0, value);
  build.constrain(value, SREG_32);
}

const COUNTERS = [
  ['append', 'DS_APPEND'],
  ['consume', 'DS_CONSUME'],
] as const;

const counterRules = COUNTERS.map(([name, opcode]) =>
  rule({
    id: `select.intrinsic.counter.${name}`,
    killed: 'left alone',
    opcodes: [`llvm.amdgcn.ds.${name}`],
    emit(build, root, { target }) {
      const [pointer] = root.sources;
      const { addr, offset } = ldsAddress(pointer, target);
      const gds = pointer.type!.addressSpace === AddressSpace.region ? -1 : 0;
      setM0(build, addr);
      build.machine(opcode, root.results, [offset, gds], { flags: 0 });
    },
    why: (root) => `The counter at ${root.sources[0]} moves by the number of active lanes, and $m0 holds its address.`,
  }),
);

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
  opcodes: ['llvm.amdgcn.ds.ordered.add', 'llvm.amdgcn.ds.ordered.swap'],
  emit(build, root, context) {
    const [pointer, value] = root.sources;
    const settings = orderedSettings(root, context);
    setM0(build, pointer);
    build.machine('DS_ORDERED_COUNT', root.results, [value, settings], { flags: 0 });
  },
  why: (root) =>
    `Waves reach the counter in the order of their launch; $m0 holds ${root.sources[0]}, and the offset field the settings.`,
});

type WaveSync = readonly [name: string, intrinsic: IntrinsicName, opcode: MachineOpcode, ...needs: SelectGuard[]];

const WAVE_SYNCS: readonly WaveSync[] = [
  ['init', 'llvm.amdgcn.ds.gws.init', 'DS_GWS_INIT'],
  ['barrier', 'llvm.amdgcn.ds.gws.barrier', 'DS_GWS_BARRIER'],
  ['signal', 'llvm.amdgcn.ds.gws.sema.v', 'DS_GWS_SEMA_V'],
  ['signal-many', 'llvm.amdgcn.ds.gws.sema.br', 'DS_GWS_SEMA_BR'],
  ['wait', 'llvm.amdgcn.ds.gws.sema.p', 'DS_GWS_SEMA_P'],
  [
    'release-all',
    'llvm.amdgcn.ds.gws.sema.release.all',
    'DS_GWS_SEMA_RELEASE_ALL',
    since(7, 'a release of all waves at once'),
  ],
];

const resourceOf = (root: Instruction): Register => root.sources.at(-1)!;

/** Bank selection may have put a read of the first lane in the way. The constant is taken out ahead of that. */
function resourceParts(root: Instruction, target: Subtarget) {
  const laneRead = producerThroughCopies(resourceOf(root), 'V_READFIRSTLANE_B32');
  const { base, offset } = splitConstantOffset(laneRead?.register(1) ?? resourceOf(root), { knownBitsOn: target });
  return { laneRead, base, offset: offset >>> 0 };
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

const resourceIsUniform: SelectGuard = {
  holds: (root) => bankOf(resourceOf(root)) === 'sgpr',
  whyNot: (root) => `${resourceOf(root)} is not in an SGPR.`,
};

const resourceIsConstant: SelectGuard = {
  holds: (root, { target }) => !resourceParts(root, target).base,
  whyNot: (root) => `${resourceOf(root)} is not a constant.`,
};

const waveSyncRules = WAVE_SYNCS.flatMap(([name, intrinsic, opcode, ...needs]) => {
  const guards = [withFeature('gws', 'global wave synchronization'), ...needs, resourceIsUniform];
  const emitSync = (build: SelectBuilder, root: Instruction, offset: number): void => {
    const data = root.sources.slice(0, -1).map((value) => evenlyPlaced(build, value));
    build.unconstrained(opcode, [], [...data, offset], { memory: root.memory });
  };
  return [
    rule({
      id: `select.intrinsic.wave-sync.${name}.constant`,
      inheritsNothing: true,
      opcodes: [intrinsic],
      guards: [...guards, resourceIsConstant],
      emit(build, root, { target }) {
        build.unconstrained('S_MOV_B32', [M0], [0]);
        emitSync(build, root, resourceParts(root, target).offset);
      },
      why: (root) =>
        `${resourceOf(root)} names a barrier or semaphore: as a constant it goes in the offset, and $m0 is 0.`,
    }),
    rule({
      id: `select.intrinsic.wave-sync.${name}`,
      inheritsNothing: true,
      opcodes: [intrinsic],
      guards,
      emit(build, root, { target }) {
        const { laneRead, base, offset } = resourceParts(root, target);
        build.constrain(base!, laneRead ? VGPR_32 : SREG_32);
        if (laneRead) build.setOperand(laneRead, 1, base!);
        build.copy(M0, build.unconstrained('S_LSHL_B32', [SREG_32], [laneRead?.register(0) ?? base!, 16]).register(0));
        emitSync(build, root, offset);
      },
      why: (root) =>
        `${resourceOf(root)} names a barrier or semaphore: its constant part goes in the offset, and the rest in $m0.`,
    }),
  ];
});

const PARAMETER_FORMS: readonly Form[] = [
  ['llvm.amdgcn.lds.direct.load', unary(S32), 'DS_DIRECT_LOAD', since(12, 'DS_DIRECT_LOAD')],
  ['llvm.amdgcn.lds.direct.load', unary(S32), 'LDS_DIRECT_LOAD', since(11, 'LDS_DIRECT_LOAD')],
  ['llvm.amdgcn.lds.param.load', unary(S32), 'DS_PARAM_LOAD', since(12, 'DS_PARAM_LOAD')],
  ['llvm.amdgcn.lds.param.load', unary(S32), 'LDS_PARAM_LOAD', since(11, 'LDS_PARAM_LOAD')],
];

const parameterRules = formRules({
  id: 'select.intrinsic.lds-direct',
  forms: PARAMETER_FORMS,
  bank: 'vgpr',
  emit(build, opcode, root) {
    const [attrchan, attr] = immediatesOf(root);
    build.copy(M0, root.sources[0]);
    build.machine(opcode, root.results, { attr, attrchan, waitvsrc: 1 });
  },
  why: (opcode, root) => `${opcode} needs no address in a VGPR: it reads LDS at ${root.sources[0]}, by way of $m0.`,
});

export const dataShareRules: readonly SelectRule[] = [
  ...counterRules,
  orderedRule,
  ...waveSyncRules,
  ...parameterRules,
  noFormRule('intrinsic.data-share.unsupported', [
    ...WAVE_SYNCS.map(([, intrinsic]) => intrinsic),
    ...operationsOf(PARAMETER_FORMS),
  ]),
];
