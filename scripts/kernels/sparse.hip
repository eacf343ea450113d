// GPUs: gfx906 gfx942 gfx1100
#include "device.h"

// Multiplies by the transpose of a sparse matrix, with float atomics, and notes its longest row.
KERNEL void sparse(const int *starts, const int *columns, const float *entries, const float *x, float *y, int *longest,
                   int rows) {
  int row = globalX();
  if (row >= rows) return;
  int start = starts[row], end = starts[row + 1];
  __hip_atomic_fetch_max(longest, end - start, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  float scale = x[row];
  if (scale == 0) return;
  for (int at = start; at < end; at++)
    __hip_atomic_fetch_add(&y[columns[at]], scale * __builtin_nontemporal_load(&entries[at]), __ATOMIC_RELAXED,
                           __HIP_MEMORY_SCOPE_AGENT);
}
