// Evaluates one polynomial at a point for each lane, by Horner's rule.
__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void polynomial(__global float *values, __constant float *coefficients, unsigned count) {
  unsigned index = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  float x = values[index], sum = 0.0f;
  // All lanes make the same trips, and read the same coefficient on each.
  for (unsigned term = 0; term < count; term++)
    sum = sum * x + coefficients[term];
  values[index] = sum;
}
