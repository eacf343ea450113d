// GPUs: gfx906 gfx942 gfx1030
#include "device.h"

// A quantized convolution in one dimension: dot products of bytes, 8 channels at once, saturated back to bytes.
KERNEL THREADS(256) void convolution(const int *__restrict image, const int *__restrict weights,
                                     vec<signed char, 8> *__restrict out, int depth, float scale, short zero) {
  vec<int, 8> sums[4] = {};
  for (int layer = 0; layer < depth; layer++) {
    int pixels[6];
    UNROLL for (int at = 0; at < 6; at++) pixels[at] = image[layer * 4096 + globalX() * 4 + at];
    UNROLL for (int tap = 0; tap < 3; tap++)
      UNROLL for (int channel = 0; channel < 8; channel++)
        UNROLL for (int at = 0; at < 4; at++)
          sums[at][channel] = __builtin_amdgcn_sdot4(pixels[at + tap], weights[(layer * 3 + tap) * 8 + channel],
                                                     sums[at][channel], false);
  }
  UNROLL for (int at = 0; at < 4; at++) {
    vec<float, 8> scaled = __builtin_elementwise_rint(__builtin_convertvector(sums[at], vec<float, 8>) * scale);
    vec<int, 8> shifted = __builtin_convertvector(scaled, vec<int, 8>) + zero;
    shifted = __builtin_elementwise_max(__builtin_elementwise_min(shifted, vec<int, 8>(127)), vec<int, 8>(-128));
    out[globalX() * 4 + at] = __builtin_convertvector(shifted, vec<signed char, 8>);
  }
}
