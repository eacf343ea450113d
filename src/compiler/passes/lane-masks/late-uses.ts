// A value that is read after a loop must be each lane's own last one, not that of the wave's last iteration.
import { findExecMasks } from '../../analysis/exec-masks.ts';
import type { Loop } from '../../analysis/loops.ts';
import type { LateUse, Uniformity } from '../../analysis/uniformity.ts';
import { use } from '../../mir/operands.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { S1 } from '../../mir/types.ts';
import { redirect, standAfter } from '../../rewrite/after-definition.ts';
import type { Builder } from '../../rewrite/builder.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { inTableOrder } from './boolean-order.ts';
import { MaskVariable } from './mask-variable.ts';

export const LATE_USE_STEPS = { value: 'lane-masks.late-use.value', boolean: 'lane-masks.late-use.boolean' } as const;

export function lowerLateUses({ build, fn, tracer }: RuleContext, uniformity: Uniformity): void {
  if (uniformity.lateUses.length === 0) return;
  const execMasks = findExecMasks(fn);
  const usesByRegister = new Map<VirtualRegister, LateUse[]>();
  for (const late of uniformity.lateUses) {
    if (!usesByRegister.get(late.register)?.push(late)) usesByRegister.set(late.register, [late]);
  }
  const widestLoopOf = (register: VirtualRegister): Loop =>
    usesByRegister.get(register)!.reduce((widest, each) => (each.loop.depth < widest.loop.depth ? each : widest)).loop;
  const registers = [...usesByRegister.keys()].filter(({ type }) => type);
  const values = registers.filter((each) => each.type !== S1 && !uniformity.isDivergent(each) && !execMasks.has(each));
  const booleans = inTableOrder(
    registers.filter(({ type }) => type === S1),
    widestLoopOf,
  );

  for (const register of [...values, ...booleans]) {
    const uses = usesByRegister.get(register)!;
    const loop = widestLoopOf(register);
    const isBoolean = register.type === S1;
    const remedy = isBoolean
      ? 'each iteration merges the bits of the lanes that are still active into a lane mask'
      : 'each iteration copies it to a VGPR, where a lane that has left keeps its own last value';
    const cause = {
      rule: LATE_USE_STEPS[isBoolean ? 'boolean' : 'value'],
      root: register.definition,
      why: () =>
        `${register} is read after the loop at ${loop.header}, which lanes leave at different times, so ${remedy}.`,
    };
    tracer.rewrite(cause, () => {
      const kept = isBoolean ? accumulateMask(build, register, loop) : copyForActiveLanes(build, register);
      for (const { user } of uses) redirect(build, user, register, kept);
    });
  }
}

function copyForActiveLanes(build: Builder, register: VirtualRegister): Register {
  const implicit = [use(build.target.exec, { isImplicit: true })];
  return standAfter(build, register.definition).emit('COPY', [register.type!], [register], { implicit }).register(0);
}

function accumulateMask(build: Builder, register: VirtualRegister, loop: Loop): Register {
  const variable = new MaskVariable(build, build.target.booleanClass);
  const block = register.definition!.block!;
  const merged = variable.define(block, variable.newMask());
  for (const from of loop.header.predecessors) if (!loop.has(from)) variable.defineAsUnset(from);
  variable.update(block, register);
  return merged;
}
