// GPUs: gfx906 gfx1030 gfx1200
#include "device.h"

// Stream compaction: a prefix sum within each wave, then across the group, then one atomic for its place.
KERNEL THREADS(256) void scan(const int *values, int *kept, u32 *total, int count, int least) {
  SHARED u32 sums[9];
  int size = __builtin_amdgcn_wavefrontsize(), lane = laneId(), wave = threadX() / size, index = globalX();
  int value = index < count ? values[index] : least - 1;
  u32 sum = value >= least;
  for (int step = 1; step < size; step *= 2) {
    u32 below = fromLane(sum, lane - step);
    if (lane >= step) sum += below;
  }
  if (lane == size - 1) sums[wave] = sum;
  barrier();
  if (threadX() == 0) {
    u32 running = 0;
    for (int each = 0; each < 256 / size; each++) {
      u32 own = sums[each];
      sums[each] = running;
      running += own;
    }
    sums[8] = __atomic_fetch_add(total, running, __ATOMIC_RELAXED);
  }
  barrier();
  if (value >= least) kept[sums[8] + sums[wave] + sum - 1] = value;
}
