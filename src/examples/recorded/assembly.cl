// Each lane sums the pull of all bodies on its own.
kernel void pull(global const float4 *bodies, global float4 *forces, int count) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  float4 own = bodies[lane];
  float3 force = 0;
  for (int i = 0; i < count; i++) {
    float4 other = bodies[i];
    float3 gap = other.xyz - own.xyz;
    float square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + 0.01f;
    float inverse = __builtin_amdgcn_rsqf(square);
    force += gap * (other.w * inverse * inverse * inverse);
  }
  forces[lane] = (float4)(force, 0);
}
