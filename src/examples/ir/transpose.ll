; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=instruction-select %s -o -
target triple = "amdgcn-amd-amdhsa"

@transpose.tile = internal unnamed_addr addrspace(3) global [16 x [17 x float]] undef, align 4

define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef writeonly align 4 captures(none) %out, ptr addrspace(1) noundef readonly align 4 captures(none) %in) local_unnamed_addr #0 !dbg !8 !reqd_work_group_size !15 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !16
  %1 = tail call i32 @llvm.amdgcn.workitem.id.y(), !dbg !19
  %2 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !20
  %mul.i = shl i32 %2, 8, !dbg !21
  %mul1.i = shl nuw nsw i32 %1, 4, !dbg !22
  %add.i = add nuw nsw i32 %mul1.i, %0, !dbg !23
  %add2.i = add i32 %add.i, %mul.i, !dbg !24
  %idxprom.i = zext i32 %add2.i to i64, !dbg !25
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(1) %in, i64 %idxprom.i, !dbg !25
  %3 = load float, ptr addrspace(1) %arrayidx.i, align 4, !dbg !25, !amdgpu.noclobber !10
  %arrayidx4.i = getelementptr inbounds nuw [17 x float], ptr addrspace(3) @transpose.tile, i32 %1, !dbg !26
  %arrayidx6.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx4.i, i32 %0, !dbg !26
  store float %3, ptr addrspace(3) %arrayidx6.i, align 4, !dbg !27
  fence syncscope("workgroup") release, !dbg !28
  tail call void @llvm.amdgcn.s.barrier(), !dbg !29
  fence syncscope("workgroup") acquire, !dbg !30
  %arrayidx8.i = getelementptr inbounds nuw [17 x float], ptr addrspace(3) @transpose.tile, i32 %0, !dbg !31
  %arrayidx10.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx8.i, i32 %1, !dbg !31
  %4 = load float, ptr addrspace(3) %arrayidx10.i, align 4, !dbg !31
  %arrayidx12.i = getelementptr inbounds nuw float, ptr addrspace(1) %out, i64 %idxprom.i, !dbg !32
  store float %4, ptr addrspace(1) %arrayidx12.i, align 4, !dbg !33
  ret void, !dbg !34
}

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #2

declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

declare void @llvm.amdgcn.s.barrier() #3

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="256,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="256,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "transpose.cl", directory: ".", checksumkind: CSK_MD5, checksum: "b434409281de973d9ad67e7a2bfe8e0c")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 1, i32 2}
!8 = distinct !DISubprogram(name: "transpose", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!9 = !DISubroutineType(types: !10)
!10 = !{}
!11 = !{i32 1, i32 1}
!12 = !{!"none", !"none"}
!13 = !{!"float*", !"float*"}
!14 = !{!"", !"const"}
!15 = !{i32 16, i32 16, i32 1}
!16 = !DILocation(line: 6, column: 16, scope: !17, inlinedAt: !18)
!17 = distinct !DISubprogram(name: "transpose", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!18 = distinct !DILocation(line: 3, column: 63, scope: !8)
!19 = !DILocation(line: 6, column: 54, scope: !17, inlinedAt: !18)
!20 = !DILocation(line: 7, column: 17, scope: !17, inlinedAt: !18)
!21 = !DILocation(line: 7, column: 51, scope: !17, inlinedAt: !18)
!22 = !DILocation(line: 7, column: 61, scope: !17, inlinedAt: !18)
!23 = !DILocation(line: 7, column: 57, scope: !17, inlinedAt: !18)
!24 = !DILocation(line: 7, column: 66, scope: !17, inlinedAt: !18)
!25 = !DILocation(line: 8, column: 16, scope: !17, inlinedAt: !18)
!26 = !DILocation(line: 8, column: 3, scope: !17, inlinedAt: !18)
!27 = !DILocation(line: 8, column: 14, scope: !17, inlinedAt: !18)
!28 = !DILocation(line: 9, column: 26, scope: !17, inlinedAt: !18)
!29 = !DILocation(line: 10, column: 3, scope: !17, inlinedAt: !18)
!30 = !DILocation(line: 11, column: 26, scope: !17, inlinedAt: !18)
!31 = !DILocation(line: 12, column: 13, scope: !17, inlinedAt: !18)
!32 = !DILocation(line: 12, column: 3, scope: !17, inlinedAt: !18)
!33 = !DILocation(line: 12, column: 11, scope: !17, inlinedAt: !18)
!34 = !DILocation(line: 13, column: 1, scope: !8)
!35 = !DILocation(line: 6, column: 16, scope: !17)
!36 = !DILocation(line: 6, column: 54, scope: !17)
!37 = !DILocation(line: 7, column: 17, scope: !17)
!38 = !DILocation(line: 7, column: 51, scope: !17)
!39 = !DILocation(line: 7, column: 61, scope: !17)
!40 = !DILocation(line: 7, column: 57, scope: !17)
!41 = !DILocation(line: 7, column: 66, scope: !17)
!42 = !DILocation(line: 8, column: 16, scope: !17)
!43 = !DILocation(line: 8, column: 3, scope: !17)
!44 = !DILocation(line: 8, column: 14, scope: !17)
!45 = !DILocation(line: 9, column: 26, scope: !17)
!46 = !DILocation(line: 10, column: 3, scope: !17)
!47 = !DILocation(line: 11, column: 26, scope: !17)
!48 = !DILocation(line: 12, column: 13, scope: !17)
!49 = !DILocation(line: 12, column: 3, scope: !17)
!50 = !DILocation(line: 12, column: 11, scope: !17)
!51 = !DILocation(line: 13, column: 1, scope: !17)
