// GPUs: gfx900 gfx942 gfx1100
#include "device.h"

// Finds each ray's nearest sphere, through a call that takes and returns structs.
struct Point {
  float x, y, z;
};
struct Sphere {
  Point centre;
  float radius;
};
struct Hit {
  float distance;
  bool isInside;
};
INLINE float dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DEVICE __attribute__((noinline)) Hit meet(Point direction, const Sphere &sphere) {
  float along = dot(direction, sphere.centre);
  float square = along * along - dot(sphere.centre, sphere.centre) + sphere.radius * sphere.radius;
  if (square < 0) return {__builtin_inff(), false};
  float reach = __builtin_sqrtf(square);
  return along > reach ? Hit{along - reach, false} : Hit{along + reach, true};
}

KERNEL THREADS(128) void rays(const Point *directions, const Sphere *spheres, int *nearest, int count) {
  Point direction = directions[globalX()];
  float best = 1e30f;
  int found = -1;
  for (int each = 0; each < count; each++) {
    Hit hit = meet(direction, spheres[each]);
    if (hit.distance <= 0 || hit.distance >= best) continue;
    best = hit.distance;
    found = each;
    if (hit.isInside) break;
  }
  nearest[globalX()] = found;
}
