// Instructions that move bits about without computing on them, at any stage.
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import type { SubRegisterIndex } from '../../mir/registers.ts';
import { subRegisterIndexByNumber } from '../../target/sub-registers.ts';
import { and } from '../arithmetic/integers.ts';
import { isNonZero, joined, known, slice, split, spliced, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { shapeOf } from '../registers.ts';
import { notModelled, undefinedBehaviour } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { argumentsOf, resultOf } from './meaning.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

const isScc = (operand: Operand): boolean => operand.kind === 'register' && operand.register.name === '$scc';

function copy(wave: Wave, result: RegisterOperand, source: Operand): void {
  const isMask = (operand: Operand): boolean => operand.kind === 'register' && shapeOf(operand.register) === 'mask';
  const shape = shapeOf(result.register);
  if (isScc(result)) wave.scc = isNonZero(wave.reader(source)(wave.firstLane));
  else if (shape === 'mask') wave.writeScalar(result, wave.mask(source));
  else if (shape === 'scalar' && isMask(source) && wave.widthOf(result) > 1)
    wave.writeScalar(result, wave.mask(source));
  else if (isScc(source)) wave.write(result, () => wave.scc);
  else wave.write(result, wave.reader(source, wave.widthOf(result)));
}

const move: Meaning = (wave, instruction) => copy(wave, resultOf(instruction), argumentsOf(instruction)[0]);

const swap: Meaning = (wave, instruction) => {
  const values = argumentsOf(instruction)
    .slice(0, 2)
    .map((source) => new Map(wave.activeLanes.map((lane) => [lane, wave.reader(source)(lane)])));
  values.forEach((byLane, index) => wave.write(resultOf(instruction, index), (lane) => byLane.get(lane)!));
};

/** One result, made from the bits of the register arguments. */
function rearranging(arrange: (values: Bits[], width: number, instruction: Instruction) => Bits): Meaning {
  return (wave, instruction) => {
    const result = resultOf(instruction);
    const readers = argumentsOf(instruction).flatMap((operand) =>
      operand.kind === 'register' ? wave.reader(operand) : [],
    );
    wave.write(result, (lane) =>
      arrange(
        readers.map((read) => read(lane)),
        wave.widthOf(result),
        instruction,
      ),
    );
  };
}

const merge = rearranging((parts, width) => {
  const partWidth = width / parts.length;
  return joined(
    parts.map((part) => slice(part, 0, partWidth)),
    partWidth,
  );
});

const unmerge: Meaning = (wave, instruction) => {
  const read = wave.reader(instruction.operands[instruction.defCount]);
  for (let index = 0; index < instruction.defCount; index++) {
    const result = resultOf(instruction, index);
    const width = wave.widthOf(result);
    wave.write(result, (lane) => slice(read(lane), index * width, width));
  }
};

export function subRegisterOperand(operand: Operand): SubRegisterIndex {
  if (operand.kind === 'subRegisterIndex') return operand.index;
  const index = operand.kind === 'immediate' ? subRegisterIndexByNumber(Number(operand.value)) : undefined;
  return index ?? notModelled('this sub-register index');
}

/** Puts each (register, index) pair from operand `first` on into a tuple that starts as `base`, or undefined. */
function assembling(first: number, base?: number): Meaning {
  return (wave, instruction) => {
    const result = resultOf(instruction);
    const width = wave.widthOf(result);
    const pairs = argumentsOf(instruction).slice(first);
    const parts = Array.from({ length: pairs.length / 2 }, (_, pair) => {
      const index = subRegisterOperand(pairs[2 * pair + 1]);
      return { index, read: wave.reader(pairs[2 * pair], index.bits) };
    });
    const start = base === undefined ? () => undefinedBits(width) : wave.reader(argumentsOf(instruction)[base], width);
    wave.write(result, (lane) =>
      parts.reduce((whole, { index, read }) => spliced(whole, index.offset, index.bits, read(lane)), start(lane)),
    );
  };
}

const undefine: Meaning = (wave, instruction) => {
  const result = resultOf(instruction);
  wave.write(result, () => undefinedBits(wave.widthOf(result)));
};

/** The element's offset in bits, or undefined for an index that is out of range. */
function elementAt(index: Bits, { length, element }: ReturnType<Instruction['type']>): number | undefined {
  return index.unknown || index.value >= length ? undefined : Number(index.value) * element.bits;
}

const firstLane: Meaning = (wave, instruction) => {
  const result = resultOf(instruction);
  const value = wave.reader(argumentsOf(instruction)[0], wave.widthOf(result))(Math.max(wave.firstLane, 0));
  wave.write(result, () => value);
};

const chosenLane: Meaning = (wave, instruction) => {
  const [source, lane] = argumentsOf(instruction);
  const result = resultOf(instruction);
  const width = wave.widthOf(result);
  const { value, unknown } = slice(wave.scalar(lane, 32), 0, Math.log2(wave.size));
  wave.writeScalar(result, unknown ? undefinedBits(width) : wave.reader(source, width)(Number(value)));
};

/** The chosen lane is written even if it is off. The others keep what the last source holds. */
const intoLane: Meaning = (wave, instruction) => {
  const [source, lane, others] = argumentsOf(instruction);
  const result = resultOf(instruction);
  const width = wave.widthOf(result);
  const [written, kept] = [wave.scalar(source, width), wave.reader(others, width)];
  const { value, unknown } = slice(wave.scalar(lane, 32), 0, Math.log2(wave.size));
  const valueOf = (each: number): Bits =>
    unknown ? undefinedBits(width) : each === Number(value) ? written : kept(each);
  wave.write(result, valueOf, wave.lanesIn(-1n));
};

const activeBits = (wave: Wave, instruction: Instruction): Bits =>
  and(wave.size, wave.mask(argumentsOf(instruction)[0]), known(wave.exec, wave.size));

const nothing: Meaning = () => undefined;

const each = (names: string, meaning: Meaning): MeaningTable =>
  Object.fromEntries(names.split(' ').map((name) => [name, meaning]));

export const MOVES: MeaningTable = {
  ...each(
    'COPY G_BITCAST G_CONSTANT_FOLD_BARRIER V_ACCVGPR_READ_B32_e64 V_ACCVGPR_WRITE_B32_e64 V_ACCVGPR_MOV_B32',
    move,
  ),
  ...each('V_MOV_B64_PSEUDO AV_MOV_B32_IMM_PSEUDO AV_MOV_B64_IMM_PSEUDO', move),
  ...each('G_CONSTANT G_FCONSTANT', (wave, instruction) => {
    const result = resultOf(instruction);
    wave.write(result, wave.reader(instruction.operands[1], wave.widthOf(result)));
  }),
  ...each('G_IMPLICIT_DEF IMPLICIT_DEF', undefine),
  ...each('G_MERGE_VALUES G_BUILD_VECTOR G_BUILD_VECTOR_TRUNC G_CONCAT_VECTORS', merge),
  V_SWAP_B32: swap,
  G_UNMERGE_VALUES: unmerge,
  G_EXTRACT: rearranging(([whole], width, instruction) => slice(whole, Number(instruction.immediate(2)), width)),
  G_INSERT: rearranging(([whole, part], _, instruction) =>
    spliced(whole, Number(instruction.immediate(3)), instruction.type(2).bits, part),
  ),
  G_EXTRACT_VECTOR_ELT: rearranging(([vector, index], width, instruction) => {
    const offset = elementAt(index, instruction.type(1));
    return offset === undefined ? undefinedBits(width) : slice(vector, offset, width);
  }),
  G_INSERT_VECTOR_ELT: rearranging(([vector, element, index], width, instruction) => {
    const offset = elementAt(index, instruction.type(1));
    return offset === undefined
      ? undefinedBits(width)
      : spliced(vector, offset, instruction.type(1).element.bits, element);
  }),
  G_SHUFFLE_VECTOR: rearranging((vectors, _, instruction) => {
    const { length, element } = instruction.type(1);
    const elements = vectors.flatMap((vector) => split(vector, length, element.bits));
    const { mask } = instruction.operand(3, 'shuffleMask');
    return joined(
      mask.map((index) => elements[index] ?? undefinedBits(element.bits)),
      element.bits,
    );
  }),
  REG_SEQUENCE: assembling(0),
  INSERT_SUBREG: assembling(1, 0),
  ...each('V_READFIRSTLANE_B32 G_AMDGPU_READANYLANE llvm.amdgcn.readfirstlane', firstLane),
  ...each('V_READLANE_B32 SI_RESTORE_S32_FROM_VGPR llvm.amdgcn.readlane', chosenLane),
  ...each('V_WRITELANE_B32 SI_SPILL_S32_TO_VGPR llvm.amdgcn.writelane', intoLane),
  'llvm.amdgcn.ballot': (wave, instruction) => wave.writeScalar(resultOf(instruction), activeBits(wave, instruction)),
  G_AMDGPU_COPY_SCC_VCC: (wave, instruction) =>
    wave.writeScalar(resultOf(instruction), isNonZero(activeBits(wave, instruction))),
  WWM_COPY: (wave, instruction) =>
    wave.write(resultOf(instruction), wave.reader(instruction.operands[1]), wave.lanesIn(-1n)),
  ...each('S_BARRIER S_BARRIER_WAIT llvm.amdgcn.s.barrier llvm.amdgcn.s.barrier.wait', ({ inputs, memory }) => {
    if (inputs.hasOtherWaves) memory.barriers++;
  }),
  ...each('G_TRAP S_TRAP ENDPGM_TRAP SIMULATED_TRAP', () => undefinedBehaviour('a trap')),
};

/** With one wave that runs in order, there is nothing to wait for and no cache to tell. */
const HINTS = [
  /^(KILL|BUNDLE|G_FENCE|ATOMIC_FENCE|WAVE_BARRIER|SCHED_(GROUP_)?BARRIER|IGLP_OPT|CFI_INSTRUCTION|FAKE_USE)$/,
  /^(ADJCALLSTACK(UP|DOWN)|LIFETIME_(START|END)|SI_MASKED_UNREACHABLE|V_NOP_e(32|64))$/,
  /^S_(NOP|WAITCNT\w*|WAIT_\w+CNT\w*|BARRIER_SIGNAL_IMM|SLEEP|SETPRIO|CLAUSE|DELAY_ALU)$/,
  /^(BUFFER|GLOBAL)_(WBINVL1\w*|GL[01]_INV|INV(L2)?|WBL2|WB)$/,
  /^llvm\.amdgcn\.(s\.barrier\.signal|(wave|sched|sched\.group)\.barrier|iglp\.opt|unreachable)$/,
  /^llvm\.amdgcn\.s\.(waitcnt|wait\.\w+cnt|sleep|setprio|nop)$/,
];

export function hintMeaning(operation: string): Meaning | undefined {
  return HINTS.some((pattern) => pattern.test(operation)) ? nothing : undefined;
}
