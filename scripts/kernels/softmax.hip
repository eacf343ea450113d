// GPUs: gfx90a gfx950 gfx1100
#include "device.h"

// Softmax of rows of halves, with a running maximum. 32 lanes share a row.
KERNEL THREADS(128) void softmax(const vec<half, 4> *__restrict rows, vec<half, 4> *__restrict out, int quads) {
  int first = globalX() / 32 * quads;
  float most = -__builtin_inff(), sum = 0;
  for (int at = threadX() % 32; at < quads; at += 32) {
    vec<float, 4> x = __builtin_convertvector(rows[first + at], vec<float, 4>);
    float next = __builtin_fmaxf(most, __builtin_reduce_max(x));
    sum *= __builtin_expf(most - next);
    UNROLL for (int part = 0; part < 4; part++) sum += __builtin_expf(x[part] - next);
    most = next;
  }
  UNROLL for (int apart = 16; apart > 0; apart /= 2) {
    float theirs = fromLane(most, laneId() ^ apart), next = __builtin_fmaxf(most, theirs);
    sum = sum * __builtin_exp2f((most - next) * 1.442695f) +
          fromLane(sum, laneId() ^ apart) * __builtin_exp2f((theirs - next) * 1.442695f);
    most = next;
  }
  for (int at = threadX() % 32; at < quads; at += 32) {
    vec<float, 4> x = __builtin_convertvector(rows[first + at], vec<float, 4>);
    out[first + at] = __builtin_convertvector(__builtin_elementwise_exp(x - most) / sum, vec<half, 4>);
  }
}
