// GPUs: gfx900 gfx942 gfx1200
#include "device.h"

// Each thread transforms 16 complex points in registers.
struct Complex {
  float re, im;
};
INLINE Complex times(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

KERNEL THREADS(64) void fft(Complex *signal, int stride, float direction) {
  Complex points[16];
  UNROLL for (u32 at = 0; at < 16; at++) points[__builtin_bitreverse32(at) >> 28] = signal[globalX() + at * stride];
  UNROLL for (int span = 1; span < 16; span *= 2) {
    UNROLL for (int pair = 0; pair < 8; pair++) {
      int low = pair / span * 2 * span + pair % span;
      float turns = direction * (pair % span) / (2 * span);
      Complex even = points[low];
      Complex odd = times(points[low + span], {__builtin_amdgcn_cosf(turns), __builtin_amdgcn_sinf(turns)});
      points[low] = {even.re + odd.re, even.im + odd.im};
      points[low + span] = {even.re - odd.re, even.im - odd.im};
    }
  }
  UNROLL for (int at = 0; at < 16; at++) signal[globalX() + at * stride] = points[at];
}
