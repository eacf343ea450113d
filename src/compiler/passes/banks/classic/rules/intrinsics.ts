// Intrinsics, by where their instructions take each operand.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { IntrinsicName, Operation } from '../../../../mir/names.ts';
import { AddressSpace, pointer, S32, scalar } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { typed } from '../../../../rewrite/guards.ts';
import type { Rule, RuleContext } from '../../../../rewrite/rule.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { allOn, bankAt, bankRule, endingWith, vectorOperands } from '../bank-rule.ts';
import type { Needs } from '../bank-rule.ts';
import { isGreedy } from '../greedy.ts';
import { place } from '../placement.ts';
import type { Need } from '../placement.ts';

const matching = (pattern: RegExp): IntrinsicName[] =>
  intrinsicNames().filter((name) => name.startsWith('llvm.amdgcn.') && pattern.test(name.slice('llvm.amdgcn.'.length)));

/** Intrinsics that are dealt with before this pass, or not at all. */
export const UNMAPPED_INTRINSICS: readonly Operation[] = [
  ...matching(/^(cluster\.(id|workgroup)|cooperative\.|work(group|item)\.id|image\.)/),
  'llvm.amdgcn.addrspacecast.nonnull',
  'llvm.amdgcn.call.whole.wave',
  'llvm.amdgcn.cs.chain',
  'llvm.amdgcn.dead',
  'llvm.amdgcn.dispatch.id',
  'llvm.amdgcn.dispatch.ptr',
  'llvm.amdgcn.fdiv.fast',
  'llvm.amdgcn.if',
  'llvm.amdgcn.loop',
  'llvm.amdgcn.implicit.buffer.ptr',
  'llvm.amdgcn.implicitarg.ptr',
  'llvm.amdgcn.is.private',
  'llvm.amdgcn.is.shared',
  'llvm.amdgcn.lds.kernel.id',
  'llvm.amdgcn.make.buffer.rsrc',
  'llvm.amdgcn.mfma.f32.32x32x16.bf16',
  'llvm.amdgcn.queue.ptr',
  'llvm.amdgcn.s.buffer.load',
  'llvm.amdgcn.s.buffer.prefetch.data',
  'llvm.amdgcn.wave.id',
  'llvm.amdgcn.wavefrontsize',
];

const VECTOR_ALU: readonly Operation[] = [
  ...matching(
    /^(cvt\.(?!pkrtz)|(sw|w)mm?a|[fsu]+dot|dot4|cube|(pk\.)?add\.m|ashr\.pk|perm(\.|$)|m?q?sad\.|sat\.|mul(hi)?\.|mbcnt|frexp|interp\.(inreg|p\d+\.rtz))/,
  ),
  'llvm.amdgcn.alignbyte',
  'llvm.amdgcn.bitop3',
  'llvm.amdgcn.cos',
  'llvm.amdgcn.sin',
  'llvm.amdgcn.tanh',
  'llvm.amdgcn.div.fixup',
  'llvm.amdgcn.div.fmas',
  'llvm.amdgcn.div.scale',
  'llvm.amdgcn.class',
  'llvm.amdgcn.fma.legacy',
  'llvm.amdgcn.fmad.ftz',
  'llvm.amdgcn.fmed3',
  'llvm.amdgcn.fmul.legacy',
  'llvm.amdgcn.fract',
  'llvm.amdgcn.lerp',
  'llvm.amdgcn.log.clamp',
  'llvm.amdgcn.prng.b32',
  'llvm.amdgcn.rcp.legacy',
  'llvm.amdgcn.rsq.clamp',
  'llvm.amdgcn.rsq.legacy',
  'llvm.amdgcn.sffbh',
  'llvm.amdgcn.trig.preop',
];

const CROSS_LANE: readonly Operation[] = [
  'llvm.amdgcn.mov.dpp',
  'llvm.amdgcn.mov.dpp8',
  'llvm.amdgcn.update.dpp',
  'llvm.amdgcn.permlane64',
  'llvm.amdgcn.permlane16.var',
  'llvm.amdgcn.permlanex16.var',
  'llvm.amdgcn.permlane16.swap',
  'llvm.amdgcn.permlane32.swap',
  'llvm.amdgcn.ds.permute',
  'llvm.amdgcn.ds.bpermute',
  'llvm.amdgcn.ds.bpermute.fi.b32',
  'llvm.amdgcn.ds.swizzle',
  'llvm.amdgcn.wave.shuffle',
  'llvm.amdgcn.set.inactive',
  'llvm.amdgcn.set.inactive.chain.arg',
  'llvm.amdgcn.wqm',
  'llvm.amdgcn.softwqm',
  'llvm.amdgcn.wwm',
  'llvm.amdgcn.strict.wwm',
  'llvm.amdgcn.strict.wqm',
];

const VECTOR_MEMORY: readonly Operation[] = [
  ...matching(/^(ds\.(atomic|bvh|load|read|(add|sub)\.gs)|(flat|global)\.(atomic|load\.(monitor|tr)|prefetch))/),
  'llvm.amdgcn.exp',
  'llvm.amdgcn.exp.compr',
];

const FIRST: Need = 'first-lane';

interface Family {
  readonly id: string;
  /** Completes a sentence that starts with the intrinsic's name. */
  readonly why: string;
  readonly forms: Readonly<Record<string, readonly [names: readonly Operation[], needs: Needs]>>;
}

/** Before gfx90a a matrix result must be in AGPRs. Since then it goes there only if the function may use enough. */
function matrixNeeds(root: Instruction, { fn, target }: RuleContext): Need[] {
  const allowance = fn.ir.attributes.get('amdgpu-agpr-alloc');
  if (allowance !== undefined && !/^\d+(,\d+)?$/.test(allowance))
    throw new NotModelled(`"amdgpu-agpr-alloc"="${allowance}"`);
  const hasRoom = allowance === undefined || parseInt(allowance) >= root.register(0).bits / 32;
  const accumulator = !target.has('gfx90a-insts') || hasRoom ? 'agpr' : 'vgpr';
  return [accumulator, 'vgpr', 'vgpr', accumulator, 'vgpr', 'vgpr'];
}

const FAMILIES: readonly Family[] = [
  { id: 'vector', why: 'exists only on the vector ALU', forms: { alu: [VECTOR_ALU, vectorOperands] } },
  {
    id: 'cross-lane',
    why: 'works on the lanes of VGPRs, and any choice of lane is scalar',
    forms: {
      values: [CROSS_LANE, allOn('vgpr')],
      'write-lane': [['llvm.amdgcn.writelane'], ['vgpr', FIRST, FIRST, 'vgpr']],
    },
  },
  {
    id: 'to-scalar',
    why: 'makes one scalar value out of what the lanes hold',
    forms: {
      'read-lane': [
        ['llvm.amdgcn.readfirstlane', 'llvm.amdgcn.readlane'],
        ['sgpr', 'vgpr', FIRST],
      ],
      compare: [
        ['llvm.amdgcn.icmp', 'llvm.amdgcn.fcmp'],
        ['sgpr', 'vgpr', 'vgpr'],
      ],
      ballot: [['llvm.amdgcn.ballot'], ['sgpr', 'vcc']],
      reduce: [matching(/^wave\.reduce\./), ['sgpr']],
    },
  },
  {
    id: 'lane-mask',
    why: 'deals in lane masks, which have a bit for each lane',
    forms: {
      masks: [
        [
          'llvm.amdgcn.kill',
          'llvm.amdgcn.wqm.demote',
          'llvm.amdgcn.wqm.vote',
          'llvm.amdgcn.live.mask',
          'llvm.amdgcn.ps.live',
          'llvm.amdgcn.init.whole.wave',
        ],
        allOn('vcc'),
      ],
      'inverse-ballot': [['llvm.amdgcn.inverse.ballot'], ['vcc', FIRST]],
      else: [['llvm.amdgcn.else'], ['vcc', 'sgpr', 'sgpr']],
      'if-break': [['llvm.amdgcn.if.break'], ['sgpr', 'vcc', 'sgpr']],
      'saved-mask': [['llvm.amdgcn.end.cf', 'llvm.amdgcn.init.exec.from.input'], ['sgpr']],
    },
  },
  {
    id: 'scalar',
    why: 'runs on the scalar unit, once for the wave',
    forms: {
      value: [
        [
          'llvm.amdgcn.groupstaticsize',
          'llvm.amdgcn.kernarg.segment.ptr',
          'llvm.amdgcn.pops.exiting.wave.id',
          'llvm.amdgcn.reloc.constant',
          'llvm.amdgcn.s.barrier.signal.isfirst',
          'llvm.amdgcn.s.get.waveid.in.workgroup',
          'llvm.amdgcn.s.getpc',
          'llvm.amdgcn.s.getreg',
          'llvm.amdgcn.s.memrealtime',
          'llvm.amdgcn.s.memtime',
          'llvm.amdgcn.s.sendmsg.rtn',
          'llvm.amdgcn.s.bitreplicate',
          'llvm.amdgcn.s.quadmask',
          'llvm.amdgcn.s.wqm',
          'llvm.amdgcn.s.get.barrier.state',
          'llvm.amdgcn.s.get.named.barrier.state',
        ],
        ['sgpr', FIRST],
      ],
      operands: [
        [
          'llvm.amdgcn.s.sendmsg',
          'llvm.amdgcn.s.sendmsghalt',
          'llvm.amdgcn.s.setreg',
          'llvm.amdgcn.s.sleep.var',
          'llvm.amdgcn.s.ttracedata',
          'llvm.amdgcn.s.barrier.join',
          'llvm.amdgcn.s.barrier.init',
          'llvm.amdgcn.s.barrier.signal.var',
          'llvm.amdgcn.s.wakeup.barrier',
          'llvm.amdgcn.ds.gws.sema.p',
          'llvm.amdgcn.ds.gws.sema.v',
          'llvm.amdgcn.ds.gws.sema.release.all',
          ...matching(/^tensor\./),
        ],
        [FIRST, FIRST, FIRST, FIRST],
      ],
    },
  },
  {
    id: 'memory',
    why: 'moves data for each lane, which is in VGPRs',
    forms: {
      vector: [VECTOR_MEMORY, allOn('vgpr')],
      async: [matching(/^global\.(load|store)\.async\./), ['vgpr']],
    },
  },
  {
    id: 'scalar-control',
    why: "takes each lane's values from VGPRs, and what all lanes share from M0 or other SGPRs",
    forms: {
      'last-operand': [
        [
          ...matching(/^cluster\.load\.b/),
          'llvm.amdgcn.ds.append',
          'llvm.amdgcn.ds.consume',
          'llvm.amdgcn.ds.gws.barrier',
          'llvm.amdgcn.ds.gws.init',
          'llvm.amdgcn.ds.gws.sema.br',
          'llvm.amdgcn.global.load.lds',
          'llvm.amdgcn.load.to.lds',
          'llvm.amdgcn.exp.row',
          'llvm.amdgcn.interp.mov',
          'llvm.amdgcn.interp.p1',
          'llvm.amdgcn.interp.p1.f16',
          'llvm.amdgcn.interp.p2',
          'llvm.amdgcn.interp.p2.f16',
          'llvm.amdgcn.lds.direct.load',
          'llvm.amdgcn.lds.param.load',
        ],
        (root) => endingWith(root, [FIRST]),
      ],
      'cluster-async': [matching(/^cluster\.load\.async/), ['vgpr', 'any', FIRST]],
      ordered: [
        ['llvm.amdgcn.ds.ordered.add', 'llvm.amdgcn.ds.ordered.swap'],
        ['vgpr', FIRST, 'vgpr'],
      ],
      'raw-to-lds': [
        ['llvm.amdgcn.raw.buffer.load.lds', 'llvm.amdgcn.raw.ptr.buffer.load.lds'],
        [FIRST, FIRST, 'vgpr', FIRST],
      ],
      'struct-to-lds': [
        ['llvm.amdgcn.struct.buffer.load.lds', 'llvm.amdgcn.struct.ptr.buffer.load.lds'],
        [FIRST, FIRST, 'vgpr', 'vgpr', FIRST],
      ],
    },
  },
  {
    id: 'matrix',
    why: 'multiplies matrices held in VGPRs, and accumulates in AGPRs unless the function is to do without them',
    forms: { multiply: [matching(/^s?mfmac?\./).filter((name) => !UNMAPPED_INTRINSICS.includes(name)), matrixNeeds] },
  },
];

function familyRules({ id, why, forms }: Family): Rule[] {
  return Object.entries(forms).map(([form, [opcodes, needs]]) =>
    bankRule({ id: `intrinsic.${id}.${form}`, opcodes, needs, why: (root) => `${root.operation} ${why}.` }),
  );
}

/** The pattern operands of a permute are scalar. LLVM first copies each to its neighbour's bank, to no purpose. */
function placePermute(build: Builder, root: Instruction): void {
  const neighbours = [bankAt(root, 3), bankAt(root, 4)];
  place(build, root, ['any', 'vgpr', 'vgpr']);
  [scalar(root.type(0).bits), S32].forEach((type, position) => {
    const [pattern, bank] = [root.register(4 + position), neighbours[position]];
    if (bankOf(pattern) === bank) return;
    if (bank === 'sgpr' && isGreedy(build))
      throw new NotModelled(`-regbankselect-greedy on ${root.operation} with a pattern in VGPRs`);
    on(build, bank).value('COPY', type, pattern);
  });
  place(build, root, ['any', 'any', 'any', FIRST, FIRST]);
}

export const intrinsicRules: Rule[] = [
  ...FAMILIES.flatMap(familyRules),
  bankRule({
    id: 'intrinsic.permute',
    opcodes: ['llvm.amdgcn.permlane16', 'llvm.amdgcn.permlanex16'],
    needs: ['vgpr'],
    adjust: placePermute,
    why: (root) => `${root.operation} moves values between the lanes of VGPRs, by a pattern that must be scalar.`,
  }),
  bankRule({
    id: 'intrinsic.prefetch',
    opcodes: ['llvm.amdgcn.s.prefetch.data'],
    guards: [typed(1, ...[AddressSpace.flat, AddressSpace.global, AddressSpace.constant].map(pointer))],
    needs: [FIRST, FIRST],
    why: () => 'The scalar unit does this prefetch, so its operands are scalar.',
  }),
];
