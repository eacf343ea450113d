// GPUs: gfx906 gfx90a gfx1100
#include "device.h"

// A product of matrices of doubles, with a 4x4 tile for each thread.
KERNEL THREADS(64) void doubles(const double *__restrict a, const double *__restrict b, double *__restrict c, int size) {
  int row = groupY() * 32 + threadX() / 8 * 4, column = groupX() * 32 + threadX() % 8 * 4;
  double tile[4][4] = {};
  for (int depth = 0; depth < size; depth += 4)
    UNROLL for (int i = 0; i < 4; i++)
      UNROLL for (int j = 0; j < 4; j++)
        UNROLL for (int k = 0; k < 4; k++) tile[i][j] += a[(row + i) * size + depth + k] * b[(depth + k) * size + column + j];
  UNROLL for (int cell = 0; cell < 16; cell++) c[(row + cell / 4) * size + column + cell % 4] = tile[cell / 4][cell % 4];
}
