// clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -g -fdebug-compilation-dir=. -fno-ident -S smooth.cl
static float blend(float left, float right) {
  return 0.25f * left + 0.75f * right;
}

kernel void smooth(global const float4 *in, global float *out, int rounds) {
  int item = __builtin_amdgcn_workitem_id_x();
  float4 near = in[item];
  float4 far = in[item + 64];
  float level = near.x;
  for (int round = 0; round < rounds; round++) {
    level = blend(level, near.y * far.x + near.z * far.y);
    if (level > near.w) level -= far.z * out[round];
  }
  out[item] = level * far.w;
}
