// GPUs: gfx803 gfx90a gfx1200
#include "device.h"

// Inserts keys into a table with open addressing, and counts the collisions once for each wave.
CONSTANT const u64 PRIMES[4] = {0x9e3779b97f4a7c15, 0xd6e8feb86659fd93, 0xa0761d6478bd642f, 0xe7037ed1a0b428db};

INLINE u64 scramble(u64 key) {
  for (int round = 0; round < 3; round++) key = __builtin_rotateleft64(key * PRIMES[(key + round) & 3], 29) ^ key >> 31;
  return key;
}

KERNEL THREADS(512) void hash_table(const u64 *keys, u64 *table, u32 *collisions, u32 slots) {
  u64 key = keys[globalX()];
  u32 slot = (u64)(u32)scramble(key) * slots >> 32, tries = 0;
  for (; tries < slots && tries < 64; tries++) {
    u64 found = 0;
    if (__atomic_compare_exchange_n(&table[(slot + tries) % slots], &found, key, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED) || found == key)
      break;
  }
  u64 collided = __builtin_amdgcn_ballot_w64(tries > 0);
  if (collided && laneId() == __builtin_ctzll(collided))
    __atomic_fetch_add(collisions, __builtin_popcountll(collided), __ATOMIC_RELAXED);
}
