// GPUs: gfx900 gfx90a gfx1100
#include "device.h"

// Bitonic sort of 512 keys of 64 bits, each with a byte beside it.
template <typename T> INLINE void exchange(T &a, T &b) {
  T held = a;
  a = b;
  b = held;
}

KERNEL THREADS(256) void sort(u64 *keys, u8 *tags, bool isDescending) {
  SHARED u64 key[512];
  SHARED u8 tag[512];
  for (int at = threadX(); at < 512; at += 256) {
    key[at] = keys[groupX() * 512 + at];
    tag[at] = tags[groupX() * 512 + at];
  }
  for (int run = 2; run <= 512; run *= 2)
    for (int apart = run / 2; apart > 0; apart /= 2) {
      barrier();
      int low = 2 * threadX() - (threadX() & (apart - 1)), high = low + apart;
      if ((key[low] > key[high]) == (((low & run) == 0) != isDescending)) {
        exchange(key[low], key[high]);
        exchange(tag[low], tag[high]);
      }
    }
  barrier();
  for (int at = threadX(); at < 512; at += 256) {
    keys[groupX() * 512 + at] = key[at];
    tags[groupX() * 512 + at] = tag[at];
  }
}
