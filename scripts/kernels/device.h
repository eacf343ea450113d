// What these kernels use of HIP, written on clang's builtins so that no ROCm is needed.
#define KERNEL extern "C" __attribute__((global))
#define DEVICE static __attribute__((device))
#define INLINE DEVICE inline __attribute__((always_inline))
#define SHARED __attribute__((shared))
#define CONSTANT __attribute__((constant))
#define THREADS(most) __attribute__((amdgpu_flat_work_group_size(1, most)))
#define UNROLL _Pragma("unroll")

using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long long;
using half = _Float16;
template <typename T, int N> using vec = T __attribute__((ext_vector_type(N)));

INLINE int threadX() { return __builtin_amdgcn_workitem_id_x(); }
INLINE int threadY() { return __builtin_amdgcn_workitem_id_y(); }
INLINE int groupX() { return __builtin_amdgcn_workgroup_id_x(); }
INLINE int groupY() { return __builtin_amdgcn_workgroup_id_y(); }
INLINE int globalX() { return groupX() * __builtin_amdgcn_workgroup_size_x() + threadX(); }
INLINE int laneId() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
  __builtin_amdgcn_s_barrier();
}

template <typename T> INLINE T fromLane(T value, int lane) {
  return __builtin_bit_cast(T, __builtin_amdgcn_ds_bpermute(4 * lane, __builtin_bit_cast(int, value)));
}
