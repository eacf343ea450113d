// What is the same on every trip of a loop is worked out once, before it.
import type { Loop } from '../../../analysis/loops.ts';
import { fileOf, noRegisters } from '../../../analysis/pressure.ts';
import type { RegisterCounts, RegisterFile } from '../../../analysis/pressure.ts';
import type { Block } from '../../../mir/block.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import { guard } from '../../../rewrite/guards.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { firstTerminator } from '../../../target/instruction-traits.ts';
import { infoOf } from '../../../target/opcodes.ts';
import { isComputation } from '../available.ts';
import { rule } from '../context.ts';
import type { FoldContext } from '../context.ts';
import { isPure } from '../effects.ts';
import { dependsOnExec } from '../lanes.ts';
import type { Lanes } from '../lanes.ts';
import { readsFile } from '../physical.ts';

/** Each hoisted value is live through the whole loop, so an unrolled one with many constants would lose its waves. */
const MOST_HOISTED: RegisterCounts = { sgpr: 16, vgpr: 8, agpr: 0 };

interface Hoist {
  readonly loop: Loop;
  /** The one block that leads into it. */
  readonly entry: Block;
  readonly file: RegisterFile;
  /** How many registers of that file the loop would then hold for hoisted values. */
  readonly held: number;
}

/** A load might fault where its loop would not have run it, and a tuple costs nothing where it is. */
function mayRunEarly(root: Instruction, lanes: Lanes): boolean {
  if (!isComputation(root) || infoOf(root).mayLoad || root.opcode === 'REG_SEQUENCE') return false;
  return isPure(root) && !dependsOnExec(root) && !(lanes.changesMode && readsFile(root, 'mode'));
}

function entryOf(loop: Loop, lanes: Lanes): Block | undefined {
  const entries = loop.header.predecessors.filter((block) => !loop.has(block));
  return loop.isReducible && entries.length === 1 && lanes.coversExits(entries[0]) ? entries[0] : undefined;
}

function allowsHoisting(operand: Operand, loop: Loop, entry: Block): boolean {
  if (!isRegisterOperand(operand)) return true;
  const { register, isDef, isImplicit } = operand;
  if (register.isVirtual) return isDef || (!!register.definition && !loop.has(register.definition.block));
  if (!isDef) return isImplicit && (register.file === 'exec' || register.file === 'mode');
  // Even a dead write to SCC must not come between a compare and its branch.
  return loop.header.liveIns.length === 0 && (firstTerminator(entry)?.opcode ?? 'S_BRANCH') === 'S_BRANCH';
}

function hoistOf(root: Instruction, { lanes, hoisted }: FoldContext): Hoist | undefined {
  const innermost = lanes.loops.get(root.block!);
  if (!innermost || !mayRunEarly(root, lanes)) return undefined;
  let found: Pick<Hoist, 'loop' | 'entry'> | undefined;
  for (let loop: Loop | undefined = innermost; loop; loop = loop.parent) {
    const entry = entryOf(loop, lanes);
    if (!entry || !root.operands.every((operand) => allowsHoisting(operand, loop, entry))) break;
    found = { loop, entry };
  }
  const [result] = root.results;
  const file = fileOf(result);
  return (
    found && file && { ...found, file, held: (hoisted.get(found.entry)?.[file] ?? 0) + Math.ceil(result.bits / 32) }
  );
}

export const hoistRule = rule({
  id: 'fold.hoist',
  opcodes: [ANY_OPCODE],
  match: hoistOf,
  guards: [
    guard<Hoist, FoldContext>(
      ({ file, held }) => held <= MOST_HOISTED[file],
      ({ file, loop }) =>
        `The loop at ${loop.header} may hold at most ${MOST_HOISTED[file]} ${file.toUpperCase()}s for hoisted values.`,
    ),
  ],
  emit(build, { entry, file, held }, { hoisted }, root) {
    hoisted.set(entry, { ...(hoisted.get(entry) ?? noRegisters()), [file]: held });
    for (const register of [...root.results, ...root.sources]) build.prolong(register);
    build.at(entry, firstTerminator(entry)).move(root);
  },
  why: ({ loop, entry }, _context, root) =>
    `${root.register(0)} is the same on every trip of the loop at ${loop.header}, so it is made once, in ${entry}. It is then live through the whole loop.`,
});
