// A phi and its operands must be one register, and so must a tied pair. Each gets stand-ins that live so briefly that
// this is always possible. The copies to and from them vanish wherever the real values can share that register too.
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { def, isRegisterOperand, use, withFlags, withRegister } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { firstTerminator, isTerminator } from '../../target/instruction-traits.ts';
import { infoOf } from '../../target/opcodes.ts';
import { copyInto } from './pieces.ts';
import { restoresLanes } from './rules/control-flow.ts';

export const ISOLATION_RULES: readonly RuleSummary[] = [
  { id: 'allocate.phi', opcodes: ['PHI'] },
  { id: 'allocate.tie', opcodes: [] },
];

const NO_TIES: readonly never[] = [];

/** The index of the def that each tied use must share a register with, by the index of the use. */
export function tiesOf(instruction: Instruction): readonly (readonly [use: number, def: number])[] {
  const [{ operands }, described] = [instruction, infoOf(instruction).operands];
  let ties: [number, number][] | undefined;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    const tiedTo = isRegisterOperand(operand) ? (operand.tiedTo ?? described[index]?.tiedTo) : undefined;
    if (tiedTo !== undefined) (ties ??= []).push([index, tiedTo]);
  }
  return ties ?? NO_TIES;
}

/** Returns the sets of registers that must share a place. */
export function isolate(context: RuleContext): VirtualRegister[][] {
  const { fn, build, tracer } = context;
  const bonds: VirtualRegister[][] = [];
  for (const block of fn.blocks) {
    const instructions = block.instructions;
    const restore = block.first?.isPhi ? instructions.findLast(restoresLanes) : undefined;
    const lastPhi = instructions.findLast(({ isPhi }) => isPhi);
    for (const root of instructions) {
      if (root.isPhi) {
        const why = (): string =>
          `No instruction can pick a value by where control came from, so each path copies its own into the one register that will be ${root.register(0)}.`;
        bonds.push(
          tracer.rewrite({ rule: 'allocate.phi', root, why }, () => isolatePhi(build, root, lastPhi!, restore)),
        );
      }
      for (const [useAt, defAt] of tiesOf(root)) {
        if (root.register(useAt) === root.register(defAt)) continue;
        const why = (): string =>
          `${root.opcode} overwrites its operand ${root.register(useAt)} with ${root.register(defAt)}, so it works on a copy, in case the old value is still needed.`;
        bonds.push(tracer.rewrite({ rule: 'allocate.tie', root, why }, () => isolateTie(build, root, useAt, defAt)));
      }
    }
  }
  return bonds;
}

function isolatePhi(
  build: Builder,
  phi: Instruction,
  lastPhi: Instruction,
  restore: Instruction | undefined,
): VirtualRegister[] {
  const result = phi.virtual(0);
  const merged = build.register(result.registerClass!);
  const operands: Operand[] = [def(merged)];
  const standIns = new Map<Block, VirtualRegister>();
  for (let index = 1; index < phi.operands.length; index += 2) {
    const source = phi.operand(index, 'register');
    const { block } = phi.operand(index + 1, 'block');
    const { definition } = source.register;
    if (definition?.block === block && isTerminator(definition))
      throw new NotModelled("a phi of a terminator's result", phi);
    if (!standIns.has(block)) {
      standIns.set(block, build.register(result.registerClass!));
      copyInto(build.at(block, firstTerminator(block)), standIns.get(block)!, source);
    }
    operands.push(use(standIns.get(block)!), phi.operands[index + 1]);
  }
  build.edit(phi, { operands });

  // A vector copy moves only the active lanes, so it waits until all that pass through the block are back.
  const awaited = result.registerClass!.file === 'sgpr' ? undefined : restore;
  const isEarly = (user: Instruction): boolean =>
    user.block === phi.block && !user.isPhi && !user.isDebug && user.block!.precedes(user, awaited!);
  if (awaited && result.users.some(isEarly))
    throw new NotModelled('a vector phi that is read before its lanes have joined', phi);
  build.after(awaited ?? lastPhi).emit('COPY', [result], [merged]);
  return [merged, ...standIns.values()];
}

function isolateTie(build: Builder, root: Instruction, useAt: number, defAt: number): VirtualRegister[] {
  const result = root.virtual(defAt);
  if (root.operand(defAt, 'register').subRegister || result.definitions.length > 1) {
    throw new NotModelled('a tied operand outside SSA form', root);
  }
  const source = root.operand(useAt, 'register');
  const standIn = build.register(result.registerClass!);
  copyInto(build.before(root), standIn, source);
  build.setOperand(root, useAt, withFlags(withRegister(source, standIn), { subRegister: undefined, isUndef: false }));
  return [result, standIn];
}
