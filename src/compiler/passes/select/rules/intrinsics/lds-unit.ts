// What the LDS unit does beyond plain accesses: transposes, the stack of a ray's traversal, and stream-out counters.
import { S16, S32, S64, V2S32, V4S32, pointer, AddressSpace, vector } from '../../../../mir/types.ts';
import { targetHas } from '../../../../rewrite/guards.ts';
import { dwordsOf } from '../../builder.ts';
import { VGPR_32, VREG_64 } from '../../classes.ts';
import type { SelectRule } from '../../context.ts';
import { formRules } from '../forms.ts';
import { ldsAddress } from '../memory/lds.ts';
import { argumentsOf } from './arguments.ts';

const LOCAL = pointer(AddressSpace.local);
const IS_GENERATION_11 = targetHas('the LDS instructions of generation 11', ({ generation }) => generation === 11);

export const ldsUnitRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.intrinsic.transposed-read',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.ds.read.tr4.b64', [V2S32, LOCAL], 'DS_READ_B64_TR_B4', 'gfx950-insts'],
      ['llvm.amdgcn.ds.read.tr6.b96', [vector(3, S32), LOCAL], 'DS_READ_B96_TR_B6', 'gfx950-insts'],
      ['llvm.amdgcn.ds.read.tr8.b64', [V2S32, LOCAL], 'DS_READ_B64_TR_B8', 'gfx950-insts'],
      ['llvm.amdgcn.ds.read.tr16.b64', [vector(4, S16), LOCAL], 'DS_READ_B64_TR_B16', 'gfx950-insts'],
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, { ...ldsAddress(root.sources[0], build.target) }),
    why: (opcode) => `${opcode} transposes the elements between lanes as it reads them, ready for a matrix multiply.`,
  }),
  ...formRules({
    id: 'select.intrinsic.ray-stack',
    forms: [['llvm.amdgcn.ds.bvh.stack.rtn', [S32, S32, S32, S32, V4S32], 'DS_BVH_STACK_RTN_B32', IS_GENERATION_11]],
    emit: (build, opcode, root) => build.machine(opcode, root.results, argumentsOf(root)),
    why: () => 'One instruction pushes the nodes that a ray has yet to visit on its stack in LDS, and pops the next.',
  }),
  ...formRules({
    id: 'select.intrinsic.stream-out',
    forms: [
      ['llvm.amdgcn.ds.add.gs.reg.rtn', [S32, S32], 'DS_ADD_GS_REG_RTN'],
      ['llvm.amdgcn.ds.add.gs.reg.rtn', [S64, S32], 'DS_ADD_GS_REG_RTN'],
      ['llvm.amdgcn.ds.sub.gs.reg.rtn', [S32, S32], 'DS_SUB_GS_REG_RTN'],
      ['llvm.amdgcn.ds.sub.gs.reg.rtn', [S64, S32], 'DS_SUB_GS_REG_RTN'],
    ],
    guards: [IS_GENERATION_11],
    emit(build, opcode, root) {
      const [result] = root.results;
      const written = build.machine(opcode, [result.bits === 64 ? result : VREG_64], argumentsOf(root)).register(0);
      if (written === result) return;
      build.copy(result, dwordsOf(build.copy(VREG_64, written), 0));
      build.constrain(result, VGPR_32);
    },
    why: (opcode) => `${opcode} changes a stream-out counter, and always returns 64 bits of its old value.`,
  }),
];
