import type { PhysicalRegister, Register } from '../mir/registers.ts';
import type { Builder, RegisterTraits } from '../rewrite/builder.ts';

/** The virtual register for a live-in, which is copied at the top of the function the first time it is needed. */
export function liveIn(build: Builder, register: PhysicalRegister, traits: RegisterTraits): Register {
  const { fn, outline, block, cursor } = build;
  const known = fn.liveIns.find((each) => each.register === register)?.virtual;
  if (known?.definition) return known;
  const virtual = known ?? build.register(traits);
  if (!known) outline.setFunctionLiveIns([...fn.liveIns, { register, virtual }]);

  const [entry] = fn.blocks;
  build.at(entry, entry.first).emit('COPY', [virtual], [register]);
  build.at(block, cursor);
  if (!entry.liveIns.some((each) => each.register === register))
    outline.setLiveIns(entry, [...entry.liveIns, { register }]);
  return virtual;
}
