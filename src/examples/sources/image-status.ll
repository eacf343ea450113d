; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -global-isel -stop-after=legalizer %s -o -
; With TFE the load also returns a status word, in one more register. The dmask of 5 asks for red and blue only, so the third half of the result is undefined.
define amdgpu_ps <3 x half> @texel_with_status(<8 x i32> inreg %image, i32 %x, i32 %y, ptr addrspace(1) %log) {
  %both = call { <3 x half>, i32 } @llvm.amdgcn.image.load.2d.sl_v3f16i32s.i32(i32 5, i32 %x, i32 %y, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue { <3 x half>, i32 } %both, 0
  %status = extractvalue { <3 x half>, i32 } %both, 1
  store i32 %status, ptr addrspace(1) %log
  ret <3 x half> %texel
}
