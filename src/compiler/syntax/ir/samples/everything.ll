; Every kind of type, constant, global and instruction, as the printer spells it.
source_filename = "caf\C3\A9 \FF.c"
target triple = "amdgcn-amd-amdhsa"

module asm "s_nop 0"
$shared = comdat any

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x <3 x half>] }>
%"class.ns::Hidden" = type opaque

@text = private unnamed_addr addrspace(4) constant [6 x i8] c"hi\0A\22\\\00", align 1
@0 = internal addrspace(1) global %pair { i32 1, %inner <{ i8 -1, [2 x <3 x half>] zeroinitializer }> }
@tile = internal addrspace(3) global [64 x float] poison, align 16, !absolute_symbol !1
@outside = external protected addrspace(1) externally_initialized global %"class.ns::Hidden", section ".x"
@shared = linkonce_odr thread_local(localexec) global ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @0, i64 4), comdat($shared) #0
@numbers = global { double, float, bfloat, fp128, i128 } { double 1.000000e-01, float 0x3FB99999A0000000, bfloat 0xR3F80, fp128 0xL00000000000000003FFF000000000000, i128 -170141183460469231731687303715884105728 }
@places = global [2 x ptr] [ptr blockaddress(@flow, %done), ptr addrspacecast (ptr addrspace(3) @tile to ptr)]
@sum = global i64 add (i64 ptrtoint (ptr @flow to i64), i64 8)
@other = hidden alias void (i32), ptr @flow

declare noundef i32 @printf(ptr addrspace(4) readonly captures(none), ...) local_unnamed_addr #0

define <2 x float> @arithmetic(i32 %0, <2 x float> nofpclass(nan inf) %"two words", ptr %p) {
  %2 = add nuw nsw i32 %0, -1
  %3 = lshr exact i32 %2, 3
  %4 = or disjoint i32 %3, 1
  %5 = zext nneg i32 %4 to i64
  %6 = trunc nuw i64 %5 to i8
  %7 = icmp samesign ult i8 %6, 7
  %8 = fneg fast <2 x float> %"two words"
  %9 = fmul nnan contract <2 x float> %8, splat (float 2.000000e+00)
  %10 = fcmp uno <2 x float> %9, <float 0.000000e+00, float poison>
  %11 = select nsz <2 x i1> %10, <2 x float> %9, <2 x float> undef
  %12 = extractelement <2 x float> %11, i64 %5
  %13 = insertelement <2 x float> poison, float %12, i1 true
  %14 = shufflevector <2 x float> %13, <2 x float> %9, <2 x i32> <i32 3, i32 3>
  %15 = insertvalue %pair undef, i8 %6, 1, 0
  %16 = extractvalue %pair %15, 1, 1, 0
  %17 = freeze <3 x half> %16
  %18 = ptrtoaddr ptr %p to i64
  %19 = getelementptr nusw nuw %pair, ptr %p, <2 x i64> <i64 0, i64 1>, i32 1, i32 1, i8 %6
  ret <2 x float> %14
}

define amdgpu_kernel void @memory(ptr addrspace(1) noalias align 8 %p, ptr addrspace(4) byref(%pair) %q, i32 %n) #1 !dbg !4 {
entry:
  %slot = alloca %pair, align 8, addrspace(5)
    #dbg_declare(ptr addrspace(5) %slot, !6, !DIExpression(DW_OP_plus_uconst, 4), !8)
  %many = alloca i8, i32 %n, align 1, addrspace(5)
  %x = load atomic volatile i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4, !range !1, !dbg !8
    #dbg_value(!DIArgList(i32 %x, i32 %n), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !8)
  store i32 %x, ptr addrspace(5) %slot, align 4, !nontemporal !{i32 1}
  fence syncscope("workgroup") release
  %old = cmpxchg weak ptr addrspace(1) %p, i32 0, i32 %x acq_rel monotonic, align 4
  %max = atomicrmw volatile fmax ptr addrspace(1) %p, float -0.000000e+00 seq_cst, align 4
  %count = tail call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) nonnull @text, i32 %x) #0, !dbg !8
  %lane = call range(i32 0, 64) i32 asm sideeffect "v_mov_b32 $0, 0\0A", "=v,~{vcc}"() nounwind
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %p, i64 8), "cold"() ]
  %exec = call i64 @llvm.read_register.i64(metadata !{!"exec"})
  ret void
}

define internal fastcc void @flow(i32 %n) align 16 personality ptr @printf {
entry:
  switch i32 %n, label %done [ i32 0, label %loop i32 1, label %loop i32 2, label %jump ]

loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %try, !llvm.loop !9

jump:
  indirectbr ptr blockaddress(@flow, %done), [ label %done ]

try:
  invoke fastcc void @flow(i32 1) to label %done unwind label %caught

caught:
  %error = landingpad { ptr, i32 } cleanup catch ptr null
  %extra = va_arg ptr null, i32
  resume { ptr, i32 } %error

done:
  unreachable
}

attributes #0 = { nounwind "no-value" "frame-pointer"="all" }
attributes #1 = { alignstack=16 memory(read, argmem: readwrite) }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!2}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 0, i32 1}
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: FullDebug)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "memory", type: !5, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !2)
!5 = !DISubroutineType(types: !{null})
!6 = !DILocalVariable(name: "x", scope: !4, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 3, column: 9, scope: !4)
!9 = distinct !{!9}
