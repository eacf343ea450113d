// One SGPR holds the booleans of all lanes, so a phi cannot just pick one of its inputs: each path adds its own bits.
import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterClass } from '../../mir/registers.ts';
import { S1 } from '../../mir/types.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';
import { commonSubclass } from '../../target/register-classes.ts';
import { MaskVariable } from './mask-variable.ts';
import { PhiFlow } from './phi-flow.ts';
import type { Route } from './phi-flow.ts';

export const PHI_STEPS = {
  loop: 'lane-masks.phi.loop',
  merge: 'lane-masks.phi.merge',
  plain: 'lane-masks.phi.plain',
} as const;

const REMEDIES = {
  loop: 'It may be read after more trips round a loop, so each input updates only the bits of the lanes that are active.',
  merge: 'The wave may run one input after another, so the later one updates only the bits of its own lanes.',
  plain: 'All lanes come by the same path, so the masks need no merging.',
};

export function lowerPhis({ build, fn, tracer }: RuleContext, phis: readonly Instruction[]): void {
  const flow = new PhiFlow(fn);
  for (const phi of phis) {
    const [result, home] = [phi.virtual(0), phi.block!];
    const positions = phi.sources.map((_, input) => 2 * input + 1);
    const blockAt = (position: number) => phi.operand(position + 1, 'block').block;
    positions.sort((a, b) => flow.rankOf(blockAt(a)) - flow.rankOf(blockAt(b)));
    const blocks = positions.map(blockAt);
    const readers = result.users.map(({ block }) => block!);
    const loopRoute = flow.routeRoundLoop(home, blocks, readers);
    const route = loopRoute ?? flow.routeThroughBranches(home, blocks);
    const kind = loopRoute ? 'loop' : blocks.some(route.mustMerge) ? 'merge' : 'plain';
    const why = (): string =>
      `${result} is a boolean that differs by lane, so it becomes a lane mask. ${REMEDIES[kind]}`;
    tracer.rewrite({ rule: PHI_STEPS[kind], root: phi, why }, () => replacePhi(build, phi, positions, route));
  }
}

function maskClassFor(phi: Instruction, { target: { booleanClass } }: Builder): RegisterClass {
  const registerClass = commonSubclass(phi.register(0).registerClass ?? booleanClass, booleanClass);
  if (!registerClass) throw new NotModelled('a boolean phi whose class cannot hold a lane mask', phi);
  return registerClass;
}

function replacePhi(build: Builder, phi: Instruction, positions: readonly number[], route: Route): void {
  const [result, home] = [phi.virtual(0), phi.block!];
  const registerClass = maskClassFor(phi, build);
  build.setClass(result, registerClass);
  const variable = new MaskVariable(build, registerClass);
  const inputs = positions.map((position) => ({
    bits: phi.register(position),
    block: phi.operand(position + 1, 'block').block,
  }));

  for (const block of route.starts) variable.defineAsUnset(block);
  for (const { bits, block } of inputs) {
    const whole = { type: S1, registerClass: build.target.booleanClass };
    const mask = route.mustMerge(block)
      ? variable.newMask()
      : build.at(block, firstTerminator(block)).value('COPY', whole, bits);
    variable.define(block, mask);
  }
  for (const { bits, block } of inputs) if (route.mustMerge(block)) variable.update(block, bits);
  const merged = variable.onEntering(home);
  build.at(home, home.firstNonPhi).value('COPY', result, merged);
  build.erase(phi);
}
