; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=instruction-select %s -o -
target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @blocks(ptr addrspace(1) noundef readonly align 8 captures(none) %columns, ptr addrspace(1) noundef readonly align 8 captures(none) %rows, ptr addrspace(1) noundef writeonly align 16 captures(none) %products) local_unnamed_addr #0 !dbg !8 !reqd_work_group_size !16 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !17
  %mul.i = shl i32 %0, 6, !dbg !20
  %1 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !21
  %add.i = add i32 %mul.i, %1, !dbg !22
  %idx.ext.i = zext i32 %add.i to i64
  %add.ptr.i = getelementptr inbounds nuw <2 x float>, ptr addrspace(1) %columns, i64 %idx.ext.i
  %add.ptr5.i = getelementptr inbounds nuw <2 x float>, ptr addrspace(1) %rows, i64 %idx.ext.i
  %2 = load <2 x float>, ptr addrspace(1) %add.ptr.i, align 8, !dbg !23, !amdgpu.noclobber !10
  %3 = load <2 x float>, ptr addrspace(1) %add.ptr5.i, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.1 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 512, !dbg !23
  %4 = load <2 x float>, ptr addrspace(1) %arrayidx.i.1, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.1 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 512, !dbg !24
  %5 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.1, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.2 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 1024, !dbg !23
  %6 = load <2 x float>, ptr addrspace(1) %arrayidx.i.2, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.2 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 1024, !dbg !24
  %7 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.2, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.3 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 1536, !dbg !23
  %8 = load <2 x float>, ptr addrspace(1) %arrayidx.i.3, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.3 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 1536, !dbg !24
  %9 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.3, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.4 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 2048, !dbg !23
  %10 = load <2 x float>, ptr addrspace(1) %arrayidx.i.4, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.4 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 2048, !dbg !24
  %11 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.4, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.5 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 2560, !dbg !23
  %12 = load <2 x float>, ptr addrspace(1) %arrayidx.i.5, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.5 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 2560, !dbg !24
  %13 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.5, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.6 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 3072, !dbg !23
  %14 = load <2 x float>, ptr addrspace(1) %arrayidx.i.6, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.6 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 3072, !dbg !24
  %15 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.6, align 8, !dbg !24, !amdgpu.noclobber !10
  %arrayidx.i.7 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr.i, i64 3584, !dbg !23
  %16 = load <2 x float>, ptr addrspace(1) %arrayidx.i.7, align 8, !dbg !23, !amdgpu.noclobber !10
  %arrayidx8.i.7 = getelementptr inbounds nuw i8, ptr addrspace(1) %add.ptr5.i, i64 3584, !dbg !24
  %17 = load <2 x float>, ptr addrspace(1) %arrayidx8.i.7, align 8, !dbg !24, !amdgpu.noclobber !10
  %18 = extractelement <2 x float> %2, i64 0, !dbg !25
  %19 = extractelement <2 x float> %3, i64 0, !dbg !26
  %20 = tail call float @llvm.fmuladd.f32(float %18, float %19, float 0.000000e+00), !dbg !27
  %21 = extractelement <2 x float> %4, i64 0, !dbg !25
  %22 = extractelement <2 x float> %5, i64 0, !dbg !26
  %23 = tail call float @llvm.fmuladd.f32(float %21, float %22, float %20), !dbg !27
  %24 = extractelement <2 x float> %6, i64 0, !dbg !25
  %25 = extractelement <2 x float> %7, i64 0, !dbg !26
  %26 = tail call float @llvm.fmuladd.f32(float %24, float %25, float %23), !dbg !27
  %27 = extractelement <2 x float> %8, i64 0, !dbg !25
  %28 = extractelement <2 x float> %9, i64 0, !dbg !26
  %29 = tail call float @llvm.fmuladd.f32(float %27, float %28, float %26), !dbg !27
  %30 = extractelement <2 x float> %10, i64 0, !dbg !25
  %31 = extractelement <2 x float> %11, i64 0, !dbg !26
  %32 = tail call float @llvm.fmuladd.f32(float %30, float %31, float %29), !dbg !27
  %33 = extractelement <2 x float> %12, i64 0, !dbg !25
  %34 = extractelement <2 x float> %13, i64 0, !dbg !26
  %35 = tail call float @llvm.fmuladd.f32(float %33, float %34, float %32), !dbg !27
  %36 = extractelement <2 x float> %14, i64 0, !dbg !25
  %37 = extractelement <2 x float> %15, i64 0, !dbg !26
  %38 = tail call float @llvm.fmuladd.f32(float %36, float %37, float %35), !dbg !27
  %39 = extractelement <2 x float> %16, i64 0, !dbg !25
  %40 = extractelement <2 x float> %17, i64 0, !dbg !26
  %41 = tail call float @llvm.fmuladd.f32(float %39, float %40, float %38), !dbg !27
  %42 = insertelement <4 x float> poison, float %41, i64 0, !dbg !27
  %43 = extractelement <2 x float> %3, i64 1, !dbg !28
  %44 = tail call float @llvm.fmuladd.f32(float %18, float %43, float 0.000000e+00), !dbg !29
  %45 = extractelement <2 x float> %5, i64 1, !dbg !28
  %46 = tail call float @llvm.fmuladd.f32(float %21, float %45, float %44), !dbg !29
  %47 = extractelement <2 x float> %7, i64 1, !dbg !28
  %48 = tail call float @llvm.fmuladd.f32(float %24, float %47, float %46), !dbg !29
  %49 = extractelement <2 x float> %9, i64 1, !dbg !28
  %50 = tail call float @llvm.fmuladd.f32(float %27, float %49, float %48), !dbg !29
  %51 = extractelement <2 x float> %11, i64 1, !dbg !28
  %52 = tail call float @llvm.fmuladd.f32(float %30, float %51, float %50), !dbg !29
  %53 = extractelement <2 x float> %13, i64 1, !dbg !28
  %54 = tail call float @llvm.fmuladd.f32(float %33, float %53, float %52), !dbg !29
  %55 = extractelement <2 x float> %15, i64 1, !dbg !28
  %56 = tail call float @llvm.fmuladd.f32(float %36, float %55, float %54), !dbg !29
  %57 = extractelement <2 x float> %17, i64 1, !dbg !28
  %58 = tail call float @llvm.fmuladd.f32(float %39, float %57, float %56), !dbg !29
  %59 = insertelement <4 x float> %42, float %58, i64 1, !dbg !29
  %60 = extractelement <2 x float> %2, i64 1, !dbg !30
  %61 = tail call float @llvm.fmuladd.f32(float %60, float %19, float 0.000000e+00), !dbg !31
  %62 = extractelement <2 x float> %4, i64 1, !dbg !30
  %63 = tail call float @llvm.fmuladd.f32(float %62, float %22, float %61), !dbg !31
  %64 = extractelement <2 x float> %6, i64 1, !dbg !30
  %65 = tail call float @llvm.fmuladd.f32(float %64, float %25, float %63), !dbg !31
  %66 = extractelement <2 x float> %8, i64 1, !dbg !30
  %67 = tail call float @llvm.fmuladd.f32(float %66, float %28, float %65), !dbg !31
  %68 = extractelement <2 x float> %10, i64 1, !dbg !30
  %69 = tail call float @llvm.fmuladd.f32(float %68, float %31, float %67), !dbg !31
  %70 = extractelement <2 x float> %12, i64 1, !dbg !30
  %71 = tail call float @llvm.fmuladd.f32(float %70, float %34, float %69), !dbg !31
  %72 = extractelement <2 x float> %14, i64 1, !dbg !30
  %73 = tail call float @llvm.fmuladd.f32(float %72, float %37, float %71), !dbg !31
  %74 = extractelement <2 x float> %16, i64 1, !dbg !30
  %75 = tail call float @llvm.fmuladd.f32(float %74, float %40, float %73), !dbg !31
  %76 = insertelement <4 x float> %59, float %75, i64 2, !dbg !31
  %77 = tail call float @llvm.fmuladd.f32(float %60, float %43, float 0.000000e+00), !dbg !32
  %78 = tail call float @llvm.fmuladd.f32(float %62, float %45, float %77), !dbg !32
  %79 = tail call float @llvm.fmuladd.f32(float %64, float %47, float %78), !dbg !32
  %80 = tail call float @llvm.fmuladd.f32(float %66, float %49, float %79), !dbg !32
  %81 = tail call float @llvm.fmuladd.f32(float %68, float %51, float %80), !dbg !32
  %82 = tail call float @llvm.fmuladd.f32(float %70, float %53, float %81), !dbg !32
  %83 = tail call float @llvm.fmuladd.f32(float %72, float %55, float %82), !dbg !32
  %84 = tail call float @llvm.fmuladd.f32(float %74, float %57, float %83), !dbg !32
  %85 = insertelement <4 x float> %76, float %84, i64 3, !dbg !32
  %arrayidx64.i = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %products, i64 %idx.ext.i, !dbg !33
  store <4 x float> %85, ptr addrspace(1) %arrayidx64.i, align 16, !dbg !34
  ret void, !dbg !35
}

declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

declare float @llvm.fmuladd.f32(float, float, float) #3

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "blocks.cl", directory: ".", checksumkind: CSK_MD5, checksum: "23dc87b86ae0b0e9b9d7c5dbef05f2f1")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 1, i32 2}
!8 = distinct !DISubprogram(name: "blocks", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!9 = !DISubroutineType(types: !10)
!10 = !{}
!11 = !{i32 1, i32 1, i32 1}
!12 = !{!"none", !"none", !"none"}
!13 = !{!"float2*", !"float2*", !"float4*"}
!14 = !{!"float __attribute__((ext_vector_type(2)))*", !"float __attribute__((ext_vector_type(2)))*", !"float __attribute__((ext_vector_type(4)))*"}
!15 = !{!"const", !"const", !""}
!16 = !{i32 64, i32 1, i32 1}
!17 = !DILocation(line: 4, column: 20, scope: !18, inlinedAt: !19)
!18 = distinct !DISubprogram(name: "blocks", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!19 = distinct !DILocation(line: 3, column: 101, scope: !8)
!20 = !DILocation(line: 4, column: 54, scope: !18, inlinedAt: !19)
!21 = !DILocation(line: 4, column: 61, scope: !18, inlinedAt: !19)
!22 = !DILocation(line: 4, column: 59, scope: !18, inlinedAt: !19)
!23 = !DILocation(line: 9, column: 12, scope: !18, inlinedAt: !19)
!24 = !DILocation(line: 10, column: 12, scope: !18, inlinedAt: !19)
!25 = !DILocation(line: 13, column: 42, scope: !18, inlinedAt: !19)
!26 = !DILocation(line: 13, column: 51, scope: !18, inlinedAt: !19)
!27 = !DILocation(line: 13, column: 39, scope: !18, inlinedAt: !19)
!28 = !DILocation(line: 15, column: 51, scope: !18, inlinedAt: !19)
!29 = !DILocation(line: 15, column: 39, scope: !18, inlinedAt: !19)
!30 = !DILocation(line: 17, column: 42, scope: !18, inlinedAt: !19)
!31 = !DILocation(line: 17, column: 39, scope: !18, inlinedAt: !19)
!32 = !DILocation(line: 19, column: 39, scope: !18, inlinedAt: !19)
!33 = !DILocation(line: 20, column: 3, scope: !18, inlinedAt: !19)
!34 = !DILocation(line: 20, column: 19, scope: !18, inlinedAt: !19)
!35 = !DILocation(line: 21, column: 1, scope: !8)
!36 = !DILocation(line: 4, column: 20, scope: !18)
!37 = !DILocation(line: 4, column: 54, scope: !18)
!38 = !DILocation(line: 4, column: 61, scope: !18)
!39 = !DILocation(line: 4, column: 59, scope: !18)
!40 = !DILocation(line: 9, column: 12, scope: !18)
!41 = !DILocation(line: 10, column: 12, scope: !18)
!42 = !DILocation(line: 13, column: 42, scope: !18)
!43 = !DILocation(line: 13, column: 51, scope: !18)
!44 = !DILocation(line: 13, column: 39, scope: !18)
!45 = !DILocation(line: 15, column: 51, scope: !18)
!46 = !DILocation(line: 15, column: 39, scope: !18)
!47 = !DILocation(line: 17, column: 42, scope: !18)
!48 = !DILocation(line: 17, column: 39, scope: !18)
!49 = !DILocation(line: 19, column: 39, scope: !18)
!50 = !DILocation(line: 20, column: 3, scope: !18)
!51 = !DILocation(line: 20, column: 19, scope: !18)
!52 = !DILocation(line: 21, column: 1, scope: !18)
