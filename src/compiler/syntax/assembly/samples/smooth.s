	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 6
	.text
	.protected	smooth                  ; -- Begin function smooth
	.globl	smooth
	.p2align	8
	.type	smooth,@function
smooth:                                 ; @smooth
.Lfunc_begin0:
	.file	0 "." "smooth.cl" md5 0x906fd7424d234559a43b81b3611dcdb2
	.cfi_sections .debug_frame
	.cfi_startproc
; %bb.0:
	.loc	0 7 14 prologue_end             ; smooth.cl:7:14 @[ smooth.cl:6:76 ]
	s_load_dwordx4 s[4:7], s[0:1], 0x0
	s_load_dword s8, s[0:1], 0x10
	;DEBUG_VALUE: smooth:rounds <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
.Ltmp0:
	;DEBUG_VALUE: smooth:rounds <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: smooth:in <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: smooth:in <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: smooth:out <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: smooth:out <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: smooth:item <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr0
	.loc	0 8 17                          ; smooth.cl:8:17 @[ smooth.cl:6:76 ]
	v_lshlrev_b32_e32 v1, 4, v0
	s_waitcnt lgkmcnt(0)
	global_load_dwordx4 v[2:5], v1, s[4:5]
.Ltmp1:
	;DEBUG_VALUE: smooth:near <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2_vgpr3_vgpr4_vgpr5
	.loc	0 9 16                          ; smooth.cl:9:16 @[ smooth.cl:6:76 ]
	global_load_dwordx4 v[6:9], v1, s[4:5] offset:1024
.Ltmp2:
	;DEBUG_VALUE: smooth:far <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr6_vgpr7_vgpr8_vgpr9
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: round <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] 0
	.loc	0 11 29                         ; smooth.cl:11:29 @[ smooth.cl:6:76 ]
	s_cmp_lt_i32 s8, 1
.Ltmp3:
	.loc	0 11 3 is_stmt 0                ; smooth.cl:11:3 @[ smooth.cl:6:76 ]
	s_cbranch_scc1 .LBB0_5
.Ltmp4:
; %bb.1:
	;DEBUG_VALUE: round <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] 0
	;DEBUG_VALUE: smooth:far <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr6_vgpr7_vgpr8_vgpr9
	;DEBUG_VALUE: smooth:near <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2_vgpr3_vgpr4_vgpr5
	;DEBUG_VALUE: smooth:item <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr0
	.loc	0 0 3                           ; smooth.cl:0:3
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v1, v4, v7
	v_fmac_f32_e32 v1, v3, v6
	v_mul_f32_e32 v1, 0x3f400000, v1
	s_mov_b64 s[0:1], s[6:7]
	s_branch .LBB0_3
.Ltmp5:
.LBB0_2:                                ;   in Loop: Header=BB0_3 Depth=1
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
	;DEBUG_VALUE: smooth:far <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr6_vgpr7_vgpr8_vgpr9
	;DEBUG_VALUE: smooth:item <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr0
	s_or_b64 exec, exec, s[2:3]
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
.Ltmp6:
	;DEBUG_VALUE: round <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	.loc	0 11 29 is_stmt 1               ; smooth.cl:11:29 @[ smooth.cl:6:76 ]
	s_add_i32 s8, s8, -1
	s_add_u32 s0, s0, 4
	s_addc_u32 s1, s1, 0
	s_cmp_lg_u32 s8, 0
.Ltmp7:
	.loc	0 11 3 is_stmt 0                ; smooth.cl:11:3 @[ smooth.cl:6:76 ]
	s_cbranch_scc0 .LBB0_5
.Ltmp8:
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	;DEBUG_VALUE: smooth:far <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr6_vgpr7_vgpr8_vgpr9
	;DEBUG_VALUE: smooth:item <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr0
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
	;DEBUG_VALUE: round <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	;DEBUG_VALUE: blend:left <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
	.loc	0 3 23 is_stmt 1                ; smooth.cl:3:23 @[ smooth.cl:12:13 @[ smooth.cl:6:76 ] ]
	v_fmamk_f32 v2, v2, 0x3e800000, v1
.Ltmp9:
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
	.loc	0 13 15                         ; smooth.cl:13:15 @[ smooth.cl:6:76 ]
	v_cmp_gt_f32_e32 vcc, v2, v5
	;DEBUG_VALUE: blend:right <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] undef
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB0_2
.Ltmp10:
; %bb.4:                                ;   in Loop: Header=BB0_3 Depth=1
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
	;DEBUG_VALUE: smooth:far <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr6_vgpr7_vgpr8_vgpr9
	;DEBUG_VALUE: smooth:item <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr0
	.loc	0 13 42 is_stmt 0               ; smooth.cl:13:42 @[ smooth.cl:6:76 ]
	s_load_dword s4, s[0:1], 0x0
	.loc	0 13 31                         ; smooth.cl:13:31 @[ smooth.cl:6:76 ]
	s_waitcnt lgkmcnt(0)
	v_fma_f32 v2, -v8, s4, v2
.Ltmp11:
	;DEBUG_VALUE: smooth:level <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr2
	.loc	0 0 31                          ; smooth.cl:0:31
	s_branch .LBB0_2
.Ltmp12:
.LBB0_5:
	;DEBUG_VALUE: smooth:far <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr6_vgpr7_vgpr8_vgpr9
	;DEBUG_VALUE: smooth:item <- [DW_OP_constu 5, DW_OP_swap, DW_OP_xderef] $vgpr0
	.loc	0 15 21 is_stmt 1               ; smooth.cl:15:21 @[ smooth.cl:6:76 ]
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v1, v9, v2
	.loc	0 15 3 is_stmt 0                ; smooth.cl:15:3 @[ smooth.cl:6:76 ]
	v_lshlrev_b32_e32 v0, 2, v0
.Ltmp13:
	.loc	0 15 13                         ; smooth.cl:15:13 @[ smooth.cl:6:76 ]
	global_store_dword v0, v1, s[6:7]
.Ltmp14:
	.loc	0 16 1 is_stmt 1                ; smooth.cl:16:1
	s_endpgm
.Ltmp15:
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel smooth
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 20
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 10
		.amdhsa_next_free_sgpr 9
		.amdhsa_accum_offset 12
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_tg_split 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	smooth, .Lfunc_end0-smooth
	.cfi_endproc
                                        ; -- End function
	.set smooth.num_vgpr, 10
	.set smooth.num_agpr, 0
	.set smooth.numbered_sgpr, 9
	.set smooth.num_named_barrier, 0
	.set smooth.private_seg_size, 0
	.set smooth.uses_vcc, 1
	.set smooth.uses_flat_scratch, 0
	.set smooth.has_dyn_sized_stack, 0
	.set smooth.has_recursion, 0
	.set smooth.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 168
; TotalNumSgprs: 15
; NumVgprs: 10
; NumAgprs: 0
; TotalNumVgprs: 10
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 15
; NumVGPRsForWavesPerEU: 10
; AccumOffset: 12
; Occupancy: 8
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 2
; COMPUTE_PGM_RSRC3_GFX90A:TG_SPLIT: 0
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .address_space:  global
        .is_const:       true
        .offset:         0
        .size:           8
        .type_name:      'float4*'
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         8
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .offset:         16
        .size:           4
        .type_name:      int
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 20
    .language:       OpenCL C
    .language_version:
      - 1
      - 2
    .max_flat_workgroup_size: 256
    .name:           smooth
    .private_segment_fixed_size: 0
    .sgpr_count:     15
    .sgpr_spill_count: 0
    .symbol:         smooth.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     10
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
