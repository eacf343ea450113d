// GPUs: gfx900 gfx1030 gfx1200
#include "device.h"

// Each thread runs a program of its own on a private stack.
KERNEL THREADS(64) void bytecode(const u8 *programs, int *results, int length) {
  int stack[48] = {};
  int depth = 2;
  for (int at = 0; at < length; at++) {
    u8 code = programs[globalX() * length + at];
    if (depth < 2 || depth >= 48) {
      results[globalX()] = -at;
      return;
    }
    int top = stack[depth - 1], below = stack[depth - 2];
    switch (code & 7) {
    case 0: stack[--depth - 1] = below + top; break;
    case 1: stack[--depth - 1] = top > 0 ? below / top : 0; break;
    case 2: stack[depth - 1] = __builtin_popcount(top) - __builtin_clz(below | 1); break;
    case 3: at += top & 1 ? code >> 6 : 0; continue;
    case 4: stack[depth++] = below; [[fallthrough]];
    case 5: stack[depth - 1] ^= code; break;
    default: stack[depth++] = (signed char)code >> 3;
    }
  }
  results[globalX()] = stack[depth - 1];
}
