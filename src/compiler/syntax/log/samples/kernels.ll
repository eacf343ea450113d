; The source of the logs beside it, which scripts/record-logs.ts writes.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [4096 x float] undef, align 4

define internal float @ratio(float %a, float %b) noinline norecurse #0 {
  %q = fdiv float %a, %b
  ret float %q
}

; LDS limits its waves.
define amdgpu_kernel void @tiled(ptr addrspace(1) %out, i32 %n) #1 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %lane
  %x = load volatile float, ptr addrspace(3) %slot
  %y = call float @ratio(float %x, float 3.0)
  store float %y, ptr addrspace(1) %out
  ret void
}

; It holds more values in its loop than it has VGPRs.
define amdgpu_kernel void @crowded(ptr addrspace(1) %data, i32 %n) #2 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x float>, ptr addrspace(1) %data, i32 %lane
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p0 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 0
  %v0 = load volatile <4 x float>, ptr addrspace(1) %p0
  %p1 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 64
  %v1 = load volatile <4 x float>, ptr addrspace(1) %p1
  %p2 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 128
  %v2 = load volatile <4 x float>, ptr addrspace(1) %p2
  %p3 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 192
  %v3 = load volatile <4 x float>, ptr addrspace(1) %p3
  %p4 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 256
  %v4 = load volatile <4 x float>, ptr addrspace(1) %p4
  %p5 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 320
  %v5 = load volatile <4 x float>, ptr addrspace(1) %p5
  %p6 = getelementptr <4 x float>, ptr addrspace(1) %own, i32 384
  %v6 = load volatile <4 x float>, ptr addrspace(1) %p6
  store volatile <4 x float> %v0, ptr addrspace(1) %own
  store volatile <4 x float> %v1, ptr addrspace(1) %own
  store volatile <4 x float> %v2, ptr addrspace(1) %own
  store volatile <4 x float> %v3, ptr addrspace(1) %own
  store volatile <4 x float> %v4, ptr addrspace(1) %own
  store volatile <4 x float> %v5, ptr addrspace(1) %own
  store volatile <4 x float> %v6, ptr addrspace(1) %own
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "target-cpu"="gfx900" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
attributes #1 = { "target-cpu"="gfx900" "amdgpu-flat-work-group-size"="256,256" }
attributes #2 = { "target-cpu"="gfx900" "amdgpu-flat-work-group-size"="64,64" "amdgpu-waves-per-eu"="10,10" }
