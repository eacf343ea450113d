// LLVM's libraries give operand names as bare numbers. An instruction whose operands are known gives each its name.
import type { Dump } from './dump-types.ts';

const WITNESSES: Record<string, string> = {
  V_FMA_F32_e64: 'vdst src0_modifiers src0 src1_modifiers src1 src2_modifiers src2 clamp omod',
  V_ADD_CO_U32_e64: '_ sdst',
  S_LOAD_DWORD_SGPR_IMM: '_ sbase soffset offset cpol',
  BUFFER_LOAD_DWORD_OFFEN: 'vdata vaddr srsrc _ _ _ swz',
  BUFFER_ATOMIC_ADD_ADDR64_RTN: '_ vdata_in',
  TBUFFER_LOAD_FORMAT_X_ADDR64: '_ _ _ _ _ format',
  GLOBAL_STORE_DWORD_SADDR: '_ _ saddr',
  DS_WRITE2_B32: 'addr data0 data1 offset0 offset1 gds',
  DS_READ_I8_D16: '_ _ _ _ vdst_in',
  DS_PARAM_LOAD: '_ attr attrchan waitvdst waitvsrc',
  V_PK_FMA_F16: '_ _ _ _ _ _ _ _ op_sel op_sel_hi neg_lo neg_hi',
  IMAGE_SAMPLE_V4_V2: '_ _ _ ssamp dmask unorm _ r128 tfe lwe da d16',
  IMAGE_GATHER4H_V2_V1_gfx12: '_ vaddr0 rsrc samp _ dim _ _ _ a16',
  IMAGE_BVH64_INTERSECT_RAY_nsa_gfx10:
    '_ _ vaddr1 vaddr2 vaddr3 vaddr4 vaddr5 vaddr6 vaddr7 vaddr8 vaddr9 vaddr10 vaddr11',
  EXP: 'tgt _ _ _ src3 vm compr en',
  SI_INDIRECT_DST_V1: '_ src idx _ val',
  SI_SPILL_S32_RESTORE: 'data',
  S_ADDK_I32: '_ _ simm16',
  S_ATC_PROBE_BUFFER_IMM: 'sdata',
  S_BITSET0_B32: '_ _ sdst_in',
  S_FMAAK_F32: '_ _ _ imm',
  V_ADD3_U32_e64_dpp: '_ old _ _ _ dpp_ctrl row_mask bank_mask bound_ctrl',
  V_ADDC_U32_sdwa: '_ _ _ _ _ _ dst_sel dst_unused src0_sel src1_sel',
  V_BITOP3_B16_e64: '_ _ _ _ _ _ _ bitop3',
  V_CVT_F16_BF8_e64: '_ _ _ byte_sel',
  V_INTERP_P1LL_F16: '_ _ _ _ _ high',
  V_MFMA_F32_16X16X16BF16_1K_e64: '_ _ _ _ cbsz abid blgp',
  V_PERMLANE16_SWAP_B32_e64: '_ src0_out _ _ fi',
};

export function operandNames(dump: Dump): Map<number, string> {
  const names = new Map<number, string>();
  for (const [opcode, list] of Object.entries(WITNESSES)) {
    const { operands } = dump.opcodes.find(({ name }) => name === opcode)!;
    list.split(' ').forEach((name, index) => name === '_' || names.set(operands[index].name, name));
  }
  return names;
}
