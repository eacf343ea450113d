// Counts the steps before a point of the Mandelbrot set's plane escapes.
__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void escape(__global int *steps, __global const float2 *points, int count) {
  int index = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  // The last wave has lanes with no point.
  if (index >= count) return;
  float2 c = points[index], z = c;
  int step = 0;
  // Each lane leaves on a trip of its own.
  while (step < 100 && z.x * z.x + z.y * z.y < 4.0f) {
    z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    step++;
  }
  steps[index] = step;
}
