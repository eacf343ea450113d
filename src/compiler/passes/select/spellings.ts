// One instruction under several names, by its width or by the GPU's generation.
import type { MachineOpcode, OpcodeName, Stem } from '../../mir/names.ts';
import { emittedInfo } from '../../rewrite/builder.ts';
import { memoized } from '../../target/decode.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import type { Subtarget } from '../../target/subtarget.ts';

/** For a row of a table: an opcode, or how each GPU spells it. */
export type Spelling = OpcodeName | ((target: Subtarget) => OpcodeName);

export function spellingOn(target: Subtarget, spelling: Spelling): OpcodeName {
  return typeof spelling === 'string' ? spelling : spelling(target);
}

export type HalfStem = Stem<'', '_e64'> | Stem<'', '_fake16_e64'>;

const halfSpellings = memoized((stem: HalfStem) => {
  const [plain, withHalfSelects, fake, real] = ['', '_opsel', '_fake16', '_t16'].map(
    (flavour) => opcodeInfo(`${stem}${flavour}_e64`)?.name,
  );
  return { plain, withHalfSelects, fake, real };
});

/** The spelling of a 16-bit instruction that this GPU uses. */
export function halfOpcode(stem: HalfStem, target: Subtarget): OpcodeName {
  const { plain, withHalfSelects, fake, real } = halfSpellings(stem);
  const older = target.generation >= 10 ? (withHalfSelects ?? plain) : plain;
  const opcode = target.has('true16') ? (target.usesRealTrue16 ? real : fake) : older;
  if (!opcode) throw new Error(`A rule emits ${stem}, which has no spelling on ${target.name}.`);
  return opcode;
}

/** The funnel shift, which gained half selects with gfx9. */
export function alignBitOpcode(target: Subtarget): OpcodeName {
  return target.generation === 9 ? 'V_ALIGNBIT_B32_opsel_e64' : halfOpcode('V_ALIGNBIT_B32', target);
}

export type WordStem = Extract<Stem<'', '_B32'>, Stem<'', '_B64'>>;

const wordSpellings = memoized((stem: WordStem) => [emittedInfo(`${stem}_B32`), emittedInfo(`${stem}_B64`)]);

/** The form of a scalar instruction for one register or for two. */
export function wordOpcode(stem: WordStem, bits: number): OpcodeName {
  return wordSpellings(stem)[bits > 32 ? 1 : 0].name;
}

/** The scalar instruction that works on a whole lane mask. */
export function maskOpcode(stem: WordStem, target: Subtarget): OpcodeName {
  return wordOpcode(stem, target.waveSize);
}

/** Before gfx9, every vector add and subtract also writes a carry. */
export function carryless(opcode: MachineOpcode, withCarry: MachineOpcode): (target: Subtarget) => MachineOpcode {
  return (target) => (target.has('add-no-carry-insts') ? opcode : withCarry);
}

/** gfx11 must not let the result overlap a source, and has its own opcode to say so. */
export function wideMadOpcode(stem: 'V_MAD_U64_U32' | 'V_MAD_I64_I32', target: Subtarget): MachineOpcode {
  return target.has('mad-intra-fwd-bug') ? `${stem}_gfx11_e64` : `${stem}_e64`;
}
