// GPUs: gfx900 gfx908 gfx942
#include "device.h"

// Four outputs of a filter with 48 taps, from a window that is read whole before the first product.
KERNEL THREADS(256) void filter(const int *__restrict signal, const int *__restrict taps, vec<int, 4> *__restrict out) {
  const int *own = signal + globalX() * 4;
  int window[51];
  UNROLL for (int at = 0; at < 51; at++) window[at] = own[at];
  vec<int, 4> sums = 0;
  UNROLL for (int output = 0; output < 4; output++)
    UNROLL for (int tap = 0; tap < 48; tap++) sums[output] += (window[output + tap] * taps[tap]) >> 8;
  out[globalX()] = sums;
}
