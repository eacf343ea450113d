// A phi's inputs are converted at the ends of the blocks that they come from, and its result after the last phi.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import { S1, S128, S16, S32, S64, scalar, V2S16, V4S16, vector } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { firstTerminator } from '../../../target/instruction-traits.ts';
import { joinVectorPieces, padResult, padSource, vectorPieces } from '../actions/elements.ts';
import { convertResult, convertSource, sourcePositions } from '../actions/operands.ts';
import { either, isPointer, typeInContext, typeIs } from '../conditions.ts';
import { isClassType } from '../register-types.ts';
import { clamp, legal, padSmallOddVector, piecesUpTo, scalarize, toPowerOfTwo } from '../rows.ts';
import { giveUp, table } from '../table.ts';

/** Calls `convert` for each input, with the builder at the end of the block that it comes from. */
function forEachInput<Result>(build: CseBuilder, phi: Instruction, convert: (position: number) => Result): Result[] {
  return sourcePositions(phi).map((position) => {
    const { block } = phi.operand(position + 1, 'block');
    build.at(block, firstTerminator(block));
    return convert(position);
  });
}

function atLastPhi(build: CseBuilder, { block }: Instruction): CseBuilder {
  return build.before(block!.firstNonPhi?.previous ?? block!.last!);
}

/** Makes one phi for each piece that `cut` gives, and leaves the builder after the phis. */
function phisOfPieces(build: CseBuilder, phi: Instruction, cut: (input: Register) => Register[]): Register[] {
  const inputs = forEachInput(build, phi, (position) => cut(phi.register(position)));
  if (inputs.length === 0) throw new NotModelled('a G_PHI of an illegal type with no inputs');
  build.before(phi);
  const pieces = inputs[0].map(({ type }, at) =>
    build.value('G_PHI', type!, ...inputs.flatMap((input, edge) => [input[at], phi.operands[2 * edge + 2]])),
  );
  build.at(build.block, build.block.firstNonPhi);
  return pieces;
}

const isTuple = typeInContext(
  0,
  'a tuple of 32- or 64-bit elements',
  (type) => type.isVector && [S32, S64].includes(type.element) && isClassType(type, false),
);

export const phiRules = table({
  family: 'phi',
  opcodes: ['G_PHI'],
  widen(build, phi, type) {
    forEachInput(build, phi, (position) => convertSource(build, phi, position, type, 'G_ANYEXT'));
    convertResult(atLastPhi(build, phi), phi, 0, type);
  },
  pad(build, phi, { length }) {
    forEachInput(build, phi, (position) => padSource(build, phi, position, length));
    padResult(atLastPhi(build, phi), phi, 0, length);
  },
  narrow(build, phi, part) {
    if (phi.type(0).bits % part.bits !== 0) giveUp(phi, `on ${phi.type(0)}, which is no multiple of ${part}`);
    build.merge(
      phi.register(0),
      phisOfPieces(build, phi, (input) => build.unmergeAfresh(part, input)),
    );
  },
  split(build, phi, { length }) {
    joinVectorPieces(
      build,
      phi.register(0),
      phisOfPieces(build, phi, (input) => vectorPieces(build, input, length)),
    );
  },
  rows: [
    legal(either(typeIs(0, S1, S16, S32, S64, S128, scalar(256), V2S16, V4S16), isPointer(0), isTuple)),
    clamp(0, S16, scalar(256)),
    toPowerOfTwo(0, 32),
    piecesUpTo(0, vector(16, S32)),
    padSmallOddVector(0),
    scalarize(0),
  ],
});
