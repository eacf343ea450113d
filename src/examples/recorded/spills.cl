// Asking for ten waves leaves 24 VGPRs, and the state alone needs 24.
__attribute__((amdgpu_waves_per_eu(10, 10)))
kernel void stir(global float4 *cells, int rounds) {
  global float4 *own = cells + 6 * __builtin_amdgcn_workitem_id_x();
  float4 state[6];
#pragma unroll
  for (int i = 0; i < 6; i++)
    state[i] = own[i];
#pragma nounroll
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int i = 0; i < 6; i++)
      state[i] += state[(i + 1) % 6].yzwx * state[(i + 3) % 6];
  }
#pragma unroll
  for (int i = 0; i < 6; i++)
    own[i] = state[i];
}
