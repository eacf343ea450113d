; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=instruction-select %s -o -
target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @polynomial(ptr addrspace(1) noundef align 4 captures(none) %values, ptr addrspace(4) noundef readonly align 4 captures(none) %coefficients, i32 noundef %count) local_unnamed_addr #0 !dbg !8 !reqd_work_group_size !15 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !16
  %mul.i = shl i32 %0, 6, !dbg !19
  %1 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !20
  %add.i = add i32 %mul.i, %1, !dbg !21
  %idxprom.i = zext i32 %add.i to i64, !dbg !22
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(1) %values, i64 %idxprom.i, !dbg !22
  %2 = load float, ptr addrspace(1) %arrayidx.i, align 4, !dbg !22, !amdgpu.noclobber !10
  %cmp.i1.not = icmp eq i32 %count, 0, !dbg !23
  br i1 %cmp.i1.not, label %__clang_ocl_kern_imp_polynomial.exit, label %for.body.i, !dbg !24

for.body.i:                                       ; preds = %entry, %for.body.i
  %term.0.i3 = phi i32 [ %inc.i, %for.body.i ], [ 0, %entry ]
  %sum.0.i2 = phi float [ %4, %for.body.i ], [ 0.000000e+00, %entry ]
  %idxprom2.i = zext i32 %term.0.i3 to i64, !dbg !25
  %arrayidx3.i = getelementptr inbounds nuw float, ptr addrspace(4) %coefficients, i64 %idxprom2.i, !dbg !25
  %3 = load float, ptr addrspace(4) %arrayidx3.i, align 4, !dbg !25, !amdgpu.noclobber !10
  %4 = tail call float @llvm.fmuladd.f32(float %sum.0.i2, float %2, float %3), !dbg !26
  %inc.i = add nuw i32 %term.0.i3, 1, !dbg !27
  %exitcond.not = icmp eq i32 %inc.i, %count, !dbg !23
  br i1 %exitcond.not, label %__clang_ocl_kern_imp_polynomial.exit, label %for.body.i, !dbg !24, !llvm.loop !28

__clang_ocl_kern_imp_polynomial.exit:             ; preds = %for.body.i, %entry
  %sum.0.i.lcssa = phi float [ 0.000000e+00, %entry ], [ %4, %for.body.i ], !dbg !31
  store float %sum.0.i.lcssa, ptr addrspace(1) %arrayidx.i, align 4, !dbg !32
  ret void, !dbg !33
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
!1 = !DIFile(filename: "polynomial.cl", directory: ".", checksumkind: CSK_MD5, checksum: "d365a9207594ba89207d0417000eac1d")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 1, i32 2}
!8 = distinct !DISubprogram(name: "polynomial", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!9 = !DISubroutineType(types: !10)
!10 = !{}
!11 = !{i32 1, i32 2, i32 0}
!12 = !{!"none", !"none", !"none"}
!13 = !{!"float*", !"float*", !"uint"}
!14 = !{!"", !"const", !""}
!15 = !{i32 64, i32 1, i32 1}
!16 = !DILocation(line: 4, column: 20, scope: !17, inlinedAt: !18)
!17 = distinct !DISubprogram(name: "polynomial", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!18 = distinct !DILocation(line: 3, column: 89, scope: !8)
!19 = !DILocation(line: 4, column: 54, scope: !17, inlinedAt: !18)
!20 = !DILocation(line: 4, column: 61, scope: !17, inlinedAt: !18)
!21 = !DILocation(line: 4, column: 59, scope: !17, inlinedAt: !18)
!22 = !DILocation(line: 5, column: 13, scope: !17, inlinedAt: !18)
!23 = !DILocation(line: 7, column: 32, scope: !17, inlinedAt: !18)
!24 = !DILocation(line: 7, column: 3, scope: !17, inlinedAt: !18)
!25 = !DILocation(line: 8, column: 21, scope: !17, inlinedAt: !18)
!26 = !DILocation(line: 8, column: 19, scope: !17, inlinedAt: !18)
!27 = !DILocation(line: 7, column: 45, scope: !17, inlinedAt: !18)
!28 = distinct !{!28, !24, !29, !30}
!29 = !DILocation(line: 8, column: 38, scope: !17, inlinedAt: !18)
!30 = !{!"llvm.loop.unroll.disable"}
!31 = !DILocation(line: 0, scope: !17, inlinedAt: !18)
!32 = !DILocation(line: 9, column: 17, scope: !17, inlinedAt: !18)
!33 = !DILocation(line: 10, column: 1, scope: !8)
!34 = !DILocation(line: 4, column: 20, scope: !17)
!35 = !DILocation(line: 4, column: 54, scope: !17)
!36 = !DILocation(line: 4, column: 61, scope: !17)
!37 = !DILocation(line: 4, column: 59, scope: !17)
!38 = !DILocation(line: 5, column: 13, scope: !17)
!39 = !DILocation(line: 7, column: 32, scope: !17)
!40 = !DILocation(line: 7, column: 3, scope: !17)
!41 = !DILocation(line: 0, scope: !17)
!42 = !DILocation(line: 9, column: 17, scope: !17)
!43 = !DILocation(line: 10, column: 1, scope: !17)
!44 = !DILocation(line: 8, column: 21, scope: !17)
!45 = !DILocation(line: 8, column: 19, scope: !17)
!46 = !DILocation(line: 7, column: 45, scope: !17)
!47 = distinct !{!47, !40, !48, !30}
!48 = !DILocation(line: 8, column: 38, scope: !17)
