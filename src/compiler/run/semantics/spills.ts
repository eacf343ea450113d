// The pseudos that save a register to a stack slot and bring it back.
import { resized, undefinedBits } from '../bits.ts';
import type { Wave } from '../wave.ts';
import { namedNumber, resultOf } from './meaning.ts';
import type { Meaning } from './meaning.ts';

/** Of SGPRs, whatever EXEC is. */
function scalarSpill(isSave: boolean, width: number): Meaning {
  return (wave, instruction) => {
    const { index } = instruction.operand(1, 'frameIndex');
    const { scalarSpills } = wave.frame;
    if (!isSave) return wave.writeScalar(resultOf(instruction), scalarSpills.get(index) ?? undefinedBits(width));
    const source = instruction.operand(0, 'register');
    scalarSpills.set(index, wave.scalar(source, width));
  };
}

/** Only the active lanes are saved, except of a register that serves the whole wave. */
function vectorSpill(isSave: boolean, width: number, isWholeWave: boolean): Meaning {
  const lanesOf = (wave: Wave): readonly number[] => (isWholeWave ? wave.lanesIn(-1n) : wave.activeLanes);
  return (wave, instruction) => {
    const { isFixed, index } = instruction.operand(1, 'frameIndex');
    const address = wave.frame.addressOf({ isFixed, id: index }) + namedNumber(instruction, 'offset');
    const [register, { stack }] = [instruction.operand(0, 'register'), wave.memory];
    if (isSave) {
      const read = wave.reader(register, width);
      for (const lane of lanesOf(wave)) stack.store(address, width / 8, lane, read(lane));
    } else {
      const saved = (lane: number) => resized(stack.load(address, width / 8, lane), width, wave.widthOf(register));
      wave.write(register, saved, lanesOf(wave));
    }
  };
}

export function spillMeaning(opcode: string): Meaning | undefined {
  const [, wholeWave, file, bits, direction] = /^SI_SPILL_(WWM_)?(S|V|A|AV)(\d+)_(SAVE|RESTORE)$/.exec(opcode) ?? [];
  if (!file) return undefined;
  return (file === 'S' ? scalarSpill : vectorSpill)(direction === 'SAVE', Number(bits), Boolean(wholeWave));
}
