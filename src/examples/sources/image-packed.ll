; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tonga -global-isel -stop-after=legalizer %s -o -
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -global-isel -stop-after=legalizer %s -o -
; Four 16-bit channels of one texel. tonga returns each in a register of its own, to be packed afterwards; gfx900 returns them two to a register.
define amdgpu_ps <4 x half> @texel_rgba(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %texel = call <4 x half> @llvm.amdgcn.image.load.2d.v4f16.i32(i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret <4 x half> %texel
}
