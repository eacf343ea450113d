// The kernels of the example gallery. scripts/compile-example-kernels.ts turns each into a .mir file.
#define LANE __builtin_amdgcn_workitem_id_x()
#define INDEX (__builtin_amdgcn_workgroup_id_x() * 64 + LANE)
#define KERNEL __kernel __attribute__((reqd_work_group_size(64, 1, 1))) void

// Mixes two RGBA images. Each pixel is a tuple of four VGPRs, and the weight stays in an SGPR.
KERNEL blend(__global float4 *out, __global const float4 *front, __global const float4 *back, float weight) {
  out[INDEX] = front[INDEX] * weight + back[INDEX] * (1.0f - weight);
}

// Counts Collatz steps. Lanes leave the loop at different times, so it runs under the EXEC mask.
KERNEL collatz(__global unsigned *steps, __global const unsigned *start) {
  unsigned value = start[INDEX], count = 0;
  while (value > 1 && count < 100) {
    value = value & 1 ? 3 * value + 1 : value >> 1;
    count++;
  }
  steps[INDEX] = count;
}

// Multiplies two 4x4 matrices in each lane. Both are live at once, and that costs waves.
KERNEL matrices(__global float4 *out, __global const float4 *left, __global const float4 *right) {
  unsigned at = INDEX * 4;
  float4 a[4], b[4];
  for (int row = 0; row < 4; row++) a[row] = left[at + row], b[row] = right[at + row];
  for (int row = 0; row < 4; row++) out[at + row] = a[row].x * b[0] + a[row].y * b[1] + a[row].z * b[2] + a[row].w * b[3];
}
