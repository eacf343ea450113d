// Intrinsics, by where their instructions take each operand.
import type { Instruction } from '../../../../mir/instruction.ts';
import { AddressSpace, pointer, S32, scalar } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { typed } from '../../../../rewrite/guards.ts';
import { amdgcn } from '../../../../rewrite/operation-names.ts';
import type { Rule, RuleContext } from '../../../../rewrite/rule.ts';
import { intrinsicNames } from '../../../../target/intrinsics.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { allOn, bankAt, bankRule, endingWith, vectorOperands } from '../bank-rule.ts';
import type { Needs } from '../bank-rule.ts';
import { place } from '../placement.ts';
import type { Need } from '../placement.ts';

const matching = (pattern: RegExp): string[] =>
  intrinsicNames().filter((name) => name.startsWith('llvm.amdgcn.') && pattern.test(name.slice('llvm.amdgcn.'.length)));

/** Intrinsics that are dealt with before this pass, or not at all. */
export const UNMAPPED_INTRINSICS = [
  ...matching(/^(cluster\.(id|workgroup)|cooperative\.|work(group|item)\.id|image\.)/),
  ...amdgcn(`addrspacecast.nonnull call.whole.wave cs.chain dead dispatch.id dispatch.ptr fdiv.fast if loop
    implicit.buffer.ptr implicitarg.ptr is.private is.shared lds.kernel.id make.buffer.rsrc mfma.f32.32x32x16.bf16
    queue.ptr s.buffer.load s.buffer.prefetch.data wave.id wavefrontsize`),
];

const VECTOR_ALU = [
  ...matching(
    /^(cvt\.(?!pkrtz)|(sw|w)mm?a|[fsu]+dot|dot4|cube|(pk\.)?add\.m|ashr\.pk|perm(\.|$)|m?q?sad\.|sat\.|mul(hi)?\.|mbcnt|frexp|interp\.(inreg|p\d+\.rtz))/,
  ),
  ...amdgcn(`alignbyte bitop3 cos sin tanh div.fixup div.fmas div.scale class fma.legacy fmad.ftz fmed3 fmul.legacy fract
    lerp log.clamp prng.b32 rcp.legacy rsq.clamp rsq.legacy sffbh trig.preop`),
];

const CROSS_LANE = amdgcn(`mov.dpp mov.dpp8 update.dpp permlane64 permlane16.var permlanex16.var permlane16.swap
  permlane32.swap ds.permute ds.bpermute ds.bpermute.fi.b32 ds.swizzle wave.shuffle set.inactive set.inactive.chain.arg
  wqm softwqm wwm strict.wwm strict.wqm`);

const VECTOR_MEMORY = [
  ...matching(/^(ds\.(atomic|bvh|load|read|(add|sub)\.gs)|(flat|global)\.(atomic|load\.(monitor|tr)|prefetch))/),
  ...amdgcn('exp exp.compr'),
];

const FIRST: Need = 'first-lane';

interface Family {
  readonly id: string;
  /** Completes a sentence that starts with the intrinsic's name. */
  readonly why: string;
  readonly forms: readonly (readonly [names: readonly string[], needs: Needs])[];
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
  { id: 'vector', why: 'exists only on the vector ALU', forms: [[VECTOR_ALU, vectorOperands]] },
  {
    id: 'cross-lane',
    why: 'works on the lanes of VGPRs, and any choice of lane is scalar',
    forms: [
      [CROSS_LANE, allOn('vgpr')],
      [amdgcn('writelane'), ['vgpr', FIRST, FIRST, 'vgpr']],
    ],
  },
  {
    id: 'to-scalar',
    why: 'makes one scalar value out of what the lanes hold',
    forms: [
      [amdgcn('readfirstlane readlane'), ['sgpr', 'vgpr', FIRST]],
      [amdgcn('icmp fcmp'), ['sgpr', 'vgpr', 'vgpr']],
      [amdgcn('ballot'), ['sgpr', 'vcc']],
      [matching(/^wave\.reduce\./), ['sgpr']],
    ],
  },
  {
    id: 'lane-mask',
    why: 'deals in lane masks, which have a bit for each lane',
    forms: [
      [amdgcn('kill wqm.demote wqm.vote live.mask ps.live init.whole.wave'), allOn('vcc')],
      [amdgcn('inverse.ballot'), ['vcc', FIRST]],
      [amdgcn('else'), ['vcc', 'sgpr', 'sgpr']],
      [amdgcn('if.break'), ['sgpr', 'vcc', 'sgpr']],
      [amdgcn('end.cf init.exec.from.input'), ['sgpr']],
    ],
  },
  {
    id: 'scalar',
    why: 'runs on the scalar unit, once for the wave',
    forms: [
      [
        amdgcn(`groupstaticsize kernarg.segment.ptr pops.exiting.wave.id reloc.constant s.barrier.signal.isfirst
          s.get.waveid.in.workgroup s.getpc s.getreg s.memrealtime s.memtime s.sendmsg.rtn s.bitreplicate s.quadmask
          s.wqm s.get.barrier.state s.get.named.barrier.state`),
        ['sgpr', FIRST],
      ],
      [
        [
          ...amdgcn(`s.sendmsg s.sendmsghalt s.setreg s.sleep.var s.ttracedata s.barrier.join s.barrier.init
            s.barrier.signal.var s.wakeup.barrier ds.gws.sema.p ds.gws.sema.v ds.gws.sema.release.all`),
          ...matching(/^tensor\./),
        ],
        [FIRST, FIRST, FIRST, FIRST],
      ],
    ],
  },
  {
    id: 'memory',
    why: 'moves data for each lane, which is in VGPRs',
    forms: [
      [VECTOR_MEMORY, allOn('vgpr')],
      [matching(/^global\.(load|store)\.async\./), ['vgpr']],
    ],
  },
  {
    id: 'scalar-control',
    why: "takes each lane's values from VGPRs, and what all lanes share from M0 or other SGPRs",
    forms: [
      [
        [
          ...matching(/^cluster\.load\.b/),
          ...amdgcn(`ds.append ds.consume ds.gws.barrier ds.gws.init ds.gws.sema.br global.load.lds load.to.lds exp.row
            interp.mov interp.p1 interp.p1.f16 interp.p2 interp.p2.f16 lds.direct.load lds.param.load`),
        ],
        (root) => endingWith(root, [FIRST]),
      ],
      [matching(/^cluster\.load\.async/), ['vgpr', 'any', FIRST]],
      [amdgcn('ds.ordered.add ds.ordered.swap'), ['vgpr', FIRST, 'vgpr']],
      [amdgcn('raw.buffer.load.lds raw.ptr.buffer.load.lds'), [FIRST, FIRST, 'vgpr', FIRST]],
      [amdgcn('struct.buffer.load.lds struct.ptr.buffer.load.lds'), [FIRST, FIRST, 'vgpr', 'vgpr', FIRST]],
    ],
  },
  {
    id: 'matrix',
    why: 'multiplies matrices held in VGPRs, and accumulates in AGPRs unless the function is to do without them',
    forms: [[matching(/^s?mfmac?\./).filter((name) => !UNMAPPED_INTRINSICS.includes(name)), matrixNeeds]],
  },
];

function familyRule({ id, why, forms }: Family): Rule {
  const needsByName = new Map(forms.flatMap(([names, needs]) => names.map((name) => [name, needs])));
  return bankRule({
    id: `intrinsic.${id}`,
    opcodes: [...needsByName.keys()],
    needs(root, context) {
      const needs = needsByName.get(root.operation)!;
      return typeof needs === 'function' ? needs(root, context) : needs;
    },
    why: (root) => `${root.operation} ${why}.`,
  });
}

/** The pattern operands of a permute are scalar. LLVM first copies each to its neighbour's bank, to no purpose. */
function placePermute(build: Builder, root: Instruction): void {
  const neighbours = [bankAt(root, 3), bankAt(root, 4)];
  place(build, root, ['any', 'vgpr', 'vgpr']);
  [scalar(root.type(0).bits), S32].forEach((type, position) => {
    const [pattern, bank] = [root.register(4 + position), neighbours[position]];
    if (bankOf(pattern) !== bank) on(build, bank).value('COPY', type, pattern);
  });
  place(build, root, ['any', 'any', 'any', FIRST, FIRST]);
}

export const intrinsicRules: Rule[] = [
  ...FAMILIES.map(familyRule),
  bankRule({
    id: 'intrinsic.permute',
    opcodes: amdgcn('permlane16 permlanex16'),
    needs: ['vgpr'],
    adjust: placePermute,
    why: (root) => `${root.operation} moves values between the lanes of VGPRs, by a pattern that must be scalar.`,
  }),
  bankRule({
    id: 'intrinsic.prefetch',
    opcodes: amdgcn('s.prefetch.data'),
    guards: [typed(1, ...[AddressSpace.flat, AddressSpace.global, AddressSpace.constant].map(pointer))],
    needs: [FIRST, FIRST],
    why: () => 'The scalar unit does this prefetch, so its operands are scalar.',
  }),
];
