// GPUs: gfx90a gfx950 gfx1200
#include "device.h"

// Normalizes rows of bfloat16 in LDS of dynamic size, then applies a GELU.
extern SHARED float partial[];

// GlobalISel in LLVM 22 cannot translate the type __bf16, so the conversions are written out.
using bf16 = unsigned short;
INLINE float widen(bf16 value) { return __builtin_bit_cast(float, (u32)value << 16); }
INLINE bf16 narrow(float value) {
  u32 bits = __builtin_bit_cast(u32, value);
  return value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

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

KERNEL THREADS(256) void layer_norm(bf16 *rows, const bf16 *gains, int width) {
  bf16 *row = rows + (u64)groupX() * width;
  float own[8], sum = 0, squares = 0;
  UNROLL for (int at = 0; at < 8; at++) sum += own[at] = at * 256 + threadX() < width ? widen(row[at * 256 + threadX()]) : 0;
  float mean = groupSum(sum) / width;
  UNROLL for (int at = 0; at < 8; at++) squares += (own[at] - mean) * (own[at] - mean);
  float scale = 1 / __builtin_sqrtf(groupSum(squares) / width + 1e-5f);
  UNROLL for (int at = 0; at < 8; at++) {
    int column = at * 256 + threadX();
    if (column >= width) break;
    float x = (own[at] - mean) * scale * widen(gains[column]);
    row[column] = narrow(x / (1 + __builtin_expf(-1.702f * x)));
  }
}
