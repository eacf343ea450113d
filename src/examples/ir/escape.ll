; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=instruction-select %s -o -
target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @escape(ptr addrspace(1) noundef writeonly align 4 captures(none) %steps, ptr addrspace(1) noundef readonly align 8 captures(none) %points, i32 noundef %count) local_unnamed_addr #0 !dbg !8 !reqd_work_group_size !16 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !17
  %mul.i = shl i32 %0, 6, !dbg !20
  %1 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !21
  %add.i = add i32 %mul.i, %1, !dbg !22
  %cmp.not.i = icmp slt i32 %add.i, %count, !dbg !23
  br i1 %cmp.not.i, label %if.end.i, label %__clang_ocl_kern_imp_escape.exit, !dbg !23

if.end.i:                                         ; preds = %entry
  %idxprom.i = sext i32 %add.i to i64, !dbg !24
  %arrayidx.i = getelementptr inbounds <2 x float>, ptr addrspace(1) %points, i64 %idxprom.i, !dbg !24
  %2 = load <2 x float>, ptr addrspace(1) %arrayidx.i, align 8, !dbg !24, !amdgpu.noclobber !10
  br label %land.rhs.i, !dbg !25

land.rhs.i:                                       ; preds = %if.end.i, %while.body.i
  %step.0.i2 = phi i32 [ 0, %if.end.i ], [ %inc.i, %while.body.i ]
  %z.0.i1 = phi <2 x float> [ %2, %if.end.i ], [ %add10.i, %while.body.i ]
  %3 = extractelement <2 x float> %z.0.i1, i64 0, !dbg !26
  %4 = extractelement <2 x float> %z.0.i1, i64 1, !dbg !27
  %mul3.i = fmul float %4, %4, !dbg !28
  %5 = tail call float @llvm.fmuladd.f32(float %3, float %3, float %mul3.i), !dbg !29
  %cmp4.i = fcmp olt float %5, 4.000000e+00, !dbg !30
  br i1 %cmp4.i, label %while.body.i, label %while.end.i, !dbg !31

while.body.i:                                     ; preds = %land.rhs.i
  %neg.i = fneg float %mul3.i, !dbg !32
  %6 = tail call float @llvm.fmuladd.f32(float %3, float %3, float %neg.i), !dbg !32
  %vecinit.i = insertelement <2 x float> poison, float %6, i64 0, !dbg !33
  %mul7.i = fmul float %3, 2.000000e+00, !dbg !34
  %mul8.i = fmul float %4, %mul7.i, !dbg !35
  %vecinit9.i = insertelement <2 x float> %vecinit.i, float %mul8.i, i64 1, !dbg !33
  %add10.i = fadd <2 x float> %2, %vecinit9.i, !dbg !36
  %inc.i = add nuw nsw i32 %step.0.i2, 1, !dbg !37
  %exitcond.not = icmp eq i32 %inc.i, 100, !dbg !38
  br i1 %exitcond.not, label %while.end.i, label %land.rhs.i, !dbg !25, !llvm.loop !39

while.end.i:                                      ; preds = %land.rhs.i, %while.body.i
  %step.0.i.lcssa = phi i32 [ %step.0.i2, %land.rhs.i ], [ 100, %while.body.i ], !dbg !42
  %arrayidx12.i = getelementptr inbounds i32, ptr addrspace(1) %steps, i64 %idxprom.i, !dbg !43
  store i32 %step.0.i.lcssa, ptr addrspace(1) %arrayidx12.i, align 4, !dbg !44
  br label %__clang_ocl_kern_imp_escape.exit, !dbg !45

__clang_ocl_kern_imp_escape.exit:                 ; preds = %entry, %while.end.i
  ret void, !dbg !46
}

declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

declare float @llvm.fmuladd.f32(float, float, float) #3

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "escape.cl", directory: ".", checksumkind: CSK_MD5, checksum: "1676ec65775bc4b27eef36077750f0b2")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 1, i32 2}
!8 = distinct !DISubprogram(name: "escape", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!9 = !DISubroutineType(types: !10)
!10 = !{}
!11 = !{i32 1, i32 1, i32 0}
!12 = !{!"none", !"none", !"none"}
!13 = !{!"int*", !"float2*", !"int"}
!14 = !{!"int*", !"float __attribute__((ext_vector_type(2)))*", !"int"}
!15 = !{!"", !"const", !""}
!16 = !{i32 64, i32 1, i32 1}
!17 = !DILocation(line: 4, column: 15, scope: !18, inlinedAt: !19)
!18 = distinct !DISubprogram(name: "escape", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!19 = distinct !DILocation(line: 3, column: 76, scope: !8)
!20 = !DILocation(line: 4, column: 49, scope: !18, inlinedAt: !19)
!21 = !DILocation(line: 4, column: 56, scope: !18, inlinedAt: !19)
!22 = !DILocation(line: 4, column: 54, scope: !18, inlinedAt: !19)
!23 = !DILocation(line: 6, column: 13, scope: !18, inlinedAt: !19)
!24 = !DILocation(line: 7, column: 14, scope: !18, inlinedAt: !19)
!25 = !DILocation(line: 10, column: 21, scope: !18, inlinedAt: !19)
!26 = !DILocation(line: 10, column: 24, scope: !18, inlinedAt: !19)
!27 = !DILocation(line: 10, column: 36, scope: !18, inlinedAt: !19)
!28 = !DILocation(line: 10, column: 40, scope: !18, inlinedAt: !19)
!29 = !DILocation(line: 10, column: 34, scope: !18, inlinedAt: !19)
!30 = !DILocation(line: 10, column: 46, scope: !18, inlinedAt: !19)
!31 = !DILocation(line: 10, column: 3, scope: !18, inlinedAt: !19)
!32 = !DILocation(line: 11, column: 28, scope: !18, inlinedAt: !19)
!33 = !DILocation(line: 11, column: 17, scope: !18, inlinedAt: !19)
!34 = !DILocation(line: 11, column: 46, scope: !18, inlinedAt: !19)
!35 = !DILocation(line: 11, column: 52, scope: !18, inlinedAt: !19)
!36 = !DILocation(line: 11, column: 59, scope: !18, inlinedAt: !19)
!37 = !DILocation(line: 12, column: 9, scope: !18, inlinedAt: !19)
!38 = !DILocation(line: 10, column: 15, scope: !18, inlinedAt: !19)
!39 = distinct !{!39, !31, !40, !41}
!40 = !DILocation(line: 13, column: 3, scope: !18, inlinedAt: !19)
!41 = !{!"llvm.loop.unroll.disable"}
!42 = !DILocation(line: 0, scope: !18, inlinedAt: !19)
!43 = !DILocation(line: 14, column: 3, scope: !18, inlinedAt: !19)
!44 = !DILocation(line: 14, column: 16, scope: !18, inlinedAt: !19)
!45 = !DILocation(line: 15, column: 1, scope: !18, inlinedAt: !19)
!46 = !DILocation(line: 15, column: 1, scope: !8)
!47 = !DILocation(line: 4, column: 15, scope: !18)
!48 = !DILocation(line: 4, column: 49, scope: !18)
!49 = !DILocation(line: 4, column: 56, scope: !18)
!50 = !DILocation(line: 4, column: 54, scope: !18)
!51 = !DILocation(line: 6, column: 13, scope: !18)
!52 = !DILocation(line: 7, column: 14, scope: !18)
!53 = !DILocation(line: 10, column: 21, scope: !18)
!54 = !DILocation(line: 10, column: 24, scope: !18)
!55 = !DILocation(line: 10, column: 36, scope: !18)
!56 = !DILocation(line: 10, column: 40, scope: !18)
!57 = !DILocation(line: 10, column: 34, scope: !18)
!58 = !DILocation(line: 10, column: 46, scope: !18)
!59 = !DILocation(line: 10, column: 3, scope: !18)
!60 = !DILocation(line: 11, column: 28, scope: !18)
!61 = !DILocation(line: 11, column: 17, scope: !18)
!62 = !DILocation(line: 11, column: 46, scope: !18)
!63 = !DILocation(line: 11, column: 52, scope: !18)
!64 = !DILocation(line: 11, column: 59, scope: !18)
!65 = !DILocation(line: 12, column: 9, scope: !18)
!66 = !DILocation(line: 10, column: 15, scope: !18)
!67 = distinct !{!67, !59, !68, !41}
!68 = !DILocation(line: 13, column: 3, scope: !18)
!69 = !DILocation(line: 0, scope: !18)
!70 = !DILocation(line: 14, column: 3, scope: !18)
!71 = !DILocation(line: 14, column: 16, scope: !18)
!72 = !DILocation(line: 15, column: 1, scope: !18)
