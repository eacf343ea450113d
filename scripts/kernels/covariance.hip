// GPUs: gfx900 gfx90a gfx1030
#include "device.h"

// Sums the products of 12 features in doubles. 78 sums need more registers than 1,024 threads leave each other.
KERNEL THREADS(1024) void covariance(const float *__restrict samples, double *__restrict sums, int count) {
  double sum[12][12] = {};
  for (int sample = threadX(); sample < count; sample += 1024) {
    double feature[12];
    UNROLL for (int at = 0; at < 12; at++) feature[at] = samples[sample * 12 + at];
    UNROLL for (int row = 0; row < 12; row++)
      UNROLL for (int column = 0; column <= row; column++) sum[row][column] += feature[row] * feature[column];
  }
  UNROLL for (int row = 0; row < 12; row++)
    UNROLL for (int column = 0; column <= row; column++) sums[(row * 12 + column) * 1024 + threadX()] = sum[row][column];
}
