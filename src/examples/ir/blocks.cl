// Each lane multiplies a 2x8 block by an 8x2 one. It loads both whole, and then works out one cell after another.
__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void blocks(__global const float2 *columns, __global const float2 *rows, __global float4 *products) {
  unsigned index = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  float2 a[8], b[8];
  float4 cells = 0.0f;
#pragma unroll
  for (int k = 0; k < 8; k++) {
    a[k] = (columns + index)[k * 64];
    b[k] = (rows + index)[k * 64];
  }
#pragma unroll
  for (int k = 0; k < 8; k++) cells.x += a[k].x * b[k].x;
#pragma unroll
  for (int k = 0; k < 8; k++) cells.y += a[k].x * b[k].y;
#pragma unroll
  for (int k = 0; k < 8; k++) cells.z += a[k].y * b[k].x;
#pragma unroll
  for (int k = 0; k < 8; k++) cells.w += a[k].y * b[k].y;
  products[index] = cells;
}
