// As written, all sixteen samples are fetched before the first is used.
// The scheduler moves the arithmetic up among the loads, so fewer are live at once.
kernel void weigh(global const float4 *restrict samples, global float4 *restrict out, float weight) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  float4 row[16];
#pragma unroll
  for (int i = 0; i < 16; i++)
    row[i] = samples[lane * 16 + i];
  float4 sum = 0;
#pragma unroll
  for (int i = 0; i < 16; i++)
    sum = sum * weight + row[i];
  out[lane] = sum;
}
