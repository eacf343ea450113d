// `memset`, `memcpy` and `memmove`, before they are turned into loads and stores.
import type { Instruction } from '../../mir/instruction.ts';
import { add } from '../arithmetic/integers.ts';
import { joined, known } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled, undefinedBehaviour } from '../stops.ts';
import type { Wave } from '../wave.ts';
import { pointerAt } from './accesses.ts';
import type { Meaning, MeaningTable } from './meaning.ts';

const MOST_BYTES = 0x4000;
const PIECE = 16;

/** All is read before anything is written. */
function fill(wave: Wave, instruction: Instruction, dataAt: (lane: number, offset: Bits, bytes: number) => Bits): void {
  const { space, address } = pointerAt(wave, instruction, 0);
  const lengths = wave.activeLanes.map(wave.reader(instruction.operands[2]));
  if (lengths.some(({ unknown }) => unknown)) undefinedBehaviour('an undefined length');
  if (lengths.some(({ value }) => value !== lengths[0].value || value > MOST_BYTES))
    notModelled(`a ${instruction.opcode} whose length varies, or is over ${MOST_BYTES} bytes`);
  const length = Number(lengths[0]?.value ?? 0);
  const pieces = Array.from({ length: Math.ceil(length / PIECE) }, (_, index) => {
    const [offset, bytes] = [known(PIECE * index, 64), Math.min(PIECE, length - PIECE * index)];
    const stores = wave.activeLanes.map((lane) => ({
      lane,
      address: add(64, address(lane), offset),
      data: dataAt(lane, offset, bytes),
    }));
    return { stores, bytes };
  });
  for (const { stores, bytes } of pieces) wave.memory.store(space, stores, bytes, instruction);
}

const copy: Meaning = (wave, instruction) => {
  const { space, address } = pointerAt(wave, instruction, 1);
  fill(wave, instruction, (lane, offset, bytes) =>
    wave.memory.load(space, add(64, address(lane), offset), bytes, lane),
  );
};

export const BLOCKS_OF_MEMORY: MeaningTable = {
  G_MEMCPY: copy,
  G_MEMCPY_INLINE: copy,
  G_MEMMOVE: copy,
  G_MEMSET: (wave, instruction) => {
    const byte = wave.reader(instruction.operands[1], 8);
    fill(wave, instruction, (lane, _, bytes) => joined(new Array<Bits>(bytes).fill(byte(lane)), 8));
  },
};
