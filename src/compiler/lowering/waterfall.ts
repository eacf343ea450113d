// A loop that runs instructions once for each distinct value that lanes hold in operands that must be scalar.
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import { intPredicate, intrinsic, use } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import { S1, S32, S64, scalar } from '../mir/types.ts';
import { bankOf } from '../target/register-classes.ts';
import { on } from './banked.ts';
import type { Builder } from '../rewrite/builder.ts';
import { NotModelled } from '../rewrite/failures.ts';

export interface Waterfall {
  /** Consecutive instructions. */
  readonly body: readonly Instruction[];
  readonly divergent: ReadonlySet<Register>;
  /** Emits the reading of the first active lane of a VGPR value into SGPRs. */
  readFirstLane(value: Register): Register;
  /** The classic pass carries the saved mask round the loop in a phi that nothing reads. */
  readonly hasMaskPhi: boolean;
}

/** Each loop moves the rest of its block into a new one, which would be slow without a limit. */
const MAX_BLOCKS = 8000;

/** Leaves the builder at the start of the block that follows the loop. */
export function emitWaterfall(build: Builder, waterfall: Waterfall): void {
  const { body, hasMaskPhi } = waterfall;
  if (build.fn.blocks.length > MAX_BLOCKS)
    throw new NotModelled(`a waterfall loop in a function of more than ${MAX_BLOCKS} blocks`);
  const { laneMaskClass, waveSize, exec } = build.target;
  const entry = body[0].block!;
  const initialMask = build.before(body[0]).value('IMPLICIT_DEF', laneMaskClass);
  const { header, bodyBlock, restore, remainder } = splitAround(build, body);

  const loopMask = build.register(laneMaskClass);
  if (hasMaskPhi) build.at(header).value('PHI', laneMaskClass, initialMask, entry, loopMask, bodyBlock);
  const agrees = readAndCompare(build, waterfall, entry, header);
  const ballot = build.register({ type: scalar(waveSize), registerClass: laneMaskClass });
  build.at(header).value('G_INTRINSIC_CONVERGENT', ballot, intrinsic('llvm.amdgcn.ballot'), agrees);
  build.value(`S_AND_SAVEEXEC_B${waveSize}`, loopMask, use(ballot, { isKill: true }));

  build.at(bodyBlock).value(`S_XOR_B${waveSize}_term`, exec, exec, loopMask);
  build.emit('SI_WATERFALL_LOOP', [], [header]);
  const savedMask = build.at(entry).value(`S_MOV_B${waveSize}`, laneMaskClass, exec);
  build.at(restore).value(`S_MOV_B${waveSize}_term`, exec, savedMask);
  build.at(remainder, remainder.first);
}

/** For a block that is split: `to` takes over its successors, whose phis then name `to`. */
export function handOverExits(build: Builder, from: Block, to: Block, exits = from.edges): void {
  build.outline.connect(to, exits);
  for (const { block } of exits) {
    for (let phi = block.first; phi?.isPhi; phi = phi.next) {
      const index = phi.operands.findIndex((operand) => operand.kind === 'block' && operand.block === from);
      if (index >= 0) build.setOperand(phi, index, to);
    }
  }
}

type LoopBlocks = Record<'header' | 'bodyBlock' | 'restore' | 'remainder', Block>;

function splitAround(build: Builder, body: readonly Instruction[]): LoopBlocks {
  const { outline } = build;
  const entry = body[0].block!;
  const header = outline.addBlock(entry);
  const bodyBlock = outline.addBlock(header);
  const restore = outline.addBlock(bodyBlock);
  const remainder = outline.addBlock(restore);

  outline.moveRest(body.at(-1)!, remainder);
  for (const instruction of body) build.at(bodyBlock).move(instruction);

  const exits = entry.edges;
  outline.connect(entry, [{ block: header }]);
  outline.connect(header, [{ block: bodyBlock }]);
  outline.connect(bodyBlock, [{ block: restore }, { block: header }]);
  outline.connect(restore, [{ block: remainder }]);
  handOverExits(build, entry, remainder, exits);
  return { header, bodyBlock, restore, remainder };
}

/** Gives the body one lane's values, and returns the mask of the lanes that hold the same. */
function readAndCompare(build: Builder, waterfall: Waterfall, entry: Block, header: Block): Register {
  const masks = on(build, 'vcc');
  const scalars = new Map<Register, Register>();
  let agrees: Register | undefined;

  const scalarize = (operand: Register): Register => {
    build.at(entry);
    const value = bankOf(operand) === 'vgpr' ? operand : on(build, 'vgpr').value('COPY', operand.type!, operand);
    build.at(header);
    const lane = waterfall.readFirstLane(value);
    const part = value.bits % 64 === 0 ? S64 : S32;
    const isWhole = part.bits === value.bits;
    const valueParts = isWhole ? [value] : on(build, 'vgpr').unmerge(value, part);
    const laneParts = isWhole ? [lane] : on(build, 'sgpr').unmerge(lane, part);
    laneParts.forEach((lanePart, index) => {
      const isEqual = masks.value('G_ICMP', S1, intPredicate('eq'), lanePart, valueParts[index]);
      agrees = agrees ? masks.value('G_AND', S1, agrees, isEqual) : isEqual;
    });
    scalars.set(operand, lane);
    return lane;
  };

  for (const instruction of waterfall.body) {
    instruction.operands.forEach((operand, index) => {
      if (operand.kind !== 'register' || operand.isDef || !waterfall.divergent.has(operand.register)) return;
      build.setOperand(instruction, index, scalars.get(operand.register) ?? scalarize(operand.register));
    });
  }
  return agrees!;
}
