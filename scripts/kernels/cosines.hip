// GPUs: gfx900 gfx90a gfx1030
#include "device.h"

// Each thread multiplies an 8x8 block by a matrix of cosines, column by column.
KERNEL THREADS(128) void cosines(const float *__restrict from, float *__restrict to, const float *__restrict basis) {
  const float *own = from + globalX() * 64;
  float block[8][8];
  UNROLL for (int cell = 0; cell < 64; cell++) block[cell / 8][cell % 8] = own[cell] - 128;
  UNROLL for (int column = 0; column < 8; column++)
    UNROLL for (int row = 0; row < 8; row++) {
      float sum = 0;
      UNROLL for (int k = 0; k < 8; k++) sum += basis[row * 8 + k] * block[k][column];
      to[globalX() * 64 + row * 8 + column] = sum;
    }
}
