// GPUs: gfx90a gfx950 gfx1200
#include "device.h"

// Normalizes rows of bfloat16 in LDS of dynamic size, then applies a GELU.
extern SHARED float partial[];

INLINE float groupSum(float value) {
  barrier();
  partial[threadX()] = value;
  for (int apart = __builtin_amdgcn_workgroup_size_x() / 2; apart > 0; apart /= 2) {
    barrier();
    if (threadX() < apart) partial[threadX()] += partial[threadX() + apart];
  }
  barrier();
  return partial[0];
}

KERNEL THREADS(256) void layer_norm(__bf16 *rows, const __bf16 *gains, int width) {
  __bf16 *row = rows + (u64)groupX() * width;
  float own[8], sum = 0, squares = 0;
  UNROLL for (int at = 0; at < 8; at++) sum += own[at] = at * 256 + threadX() < width ? (float)row[at * 256 + threadX()] : 0;
  float mean = groupSum(sum) / width;
  UNROLL for (int at = 0; at < 8; at++) squares += (own[at] - mean) * (own[at] - mean);
  float scale = 1 / __builtin_sqrtf(groupSum(squares) / width + 1e-5f);
  UNROLL for (int at = 0; at < 8; at++) {
    int column = at * 256 + threadX();
    if (column >= width) break;
    float x = (own[at] - mean) * scale * (float)gains[column];
    row[column] = (__bf16)(x / (1 + __builtin_expf(-1.702f * x)));
  }
}
