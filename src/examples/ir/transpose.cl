// Transposes 16x16 tiles through LDS, so that both the load and the store go along rows.
__kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void transpose(__global float *out, __global const float *in) {
  // The spare column spreads a column's elements over the banks of LDS.
  __local float tile[16][17];
  unsigned x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
  unsigned at = __builtin_amdgcn_workgroup_id_x() * 256 + y * 16 + x;
  tile[y][x] = in[at];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  out[at] = tile[x][y];
}
