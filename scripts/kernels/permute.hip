// GPUs: gfx803 gfx942 gfx1030
#include "device.h"

// Transposes a tensor of 16-bit elements. Its shape is a struct that is passed by value.
struct Layout {
  int rank;
  u32 sizes[4];
  u64 strides[4];
  bool isFlipped;
};

KERNEL void permute(const short *from, short *to, Layout layout, u64 count) {
  for (u64 index = globalX(); index < count; index += __builtin_amdgcn_grid_size_x()) {
    u64 rest = index, source = 0;
    for (int axis = layout.rank - 1; axis >= 0; axis--) {
      source += rest % layout.sizes[axis] * layout.strides[axis];
      rest /= layout.sizes[axis];
    }
    to[layout.isFlipped ? count - 1 - index : index] = from[source];
  }
}
