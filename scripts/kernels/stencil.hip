// GPUs: gfx900 gfx942 gfx1100
#include "device.h"

// One step of heat diffusion, with a halo in LDS and clamped edges.
INLINE int clampTo(int value, int size) { return value < 0 ? 0 : value >= size ? size - 1 : value; }

KERNEL THREADS(256) void stencil(const float *__restrict from, float *__restrict to, int width, int height, float rate) {
  SHARED float tile[18][18];
  int left = groupX() * 16, top = groupY() * 16;
  for (int cell = threadY() * 16 + threadX(); cell < 18 * 18; cell += 256)
    tile[cell / 18][cell % 18] = from[clampTo(top + cell / 18 - 1, height) * width + clampTo(left + cell % 18 - 1, width)];
  barrier();
  int x = threadX() + 1, y = threadY() + 1;
  if (left + x > width || top + y > height) return;
  float sides = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
  float corners = tile[y - 1][x - 1] + tile[y - 1][x + 1] + tile[y + 1][x - 1] + tile[y + 1][x + 1];
  to[(top + y - 1) * width + left + x - 1] = tile[y][x] + rate * (4 * sides + corners - 20 * tile[y][x]) / 6;
}
