// A uniform load is scalar if the scalar unit may do it. If not, the vector unit does it and one lane is read back.
import { LOADS } from '../../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { AddressSpace, S16, S32, V2S16 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { partType } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { sized } from '../../../../rewrite/guards.ts';
import { loadInPieces, loadWholeDword, loadWidenedTo128, twoThirdsAndRest } from '../../../../lowering/load-pieces.ts';
import {
  alignedTo16,
  lacksThreeDwords,
  needsWholeDword,
  SCALAR_ACCESS,
} from '../../../../lowering/scalar-load-guards.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { isUniform, methodRule, UNIFORM } from '../methods.ts';
import type { BankContext, BankGuard, BankRule, Method } from '../methods.ts';
import { readResultBack, sourcesToVector, widenResult } from '../operands.ts';

const { flat, global, local, constant, private: scratch } = AddressSpace;

const isFromGlobal = (root: Instruction): boolean =>
  [global, constant].some((space) => space === root.type(1).addressSpace);

/** The sizes that LLVM has rules for, by address space. */
const isSupported: BankGuard = {
  holds(root, { target }) {
    const type = root.type(0);
    if (![flat, global, local, constant, scratch].some((space) => space === root.type(1).addressSpace)) return false;
    if (root.opcode !== 'G_LOAD') return type === S32;
    if (type === S16) return target.usesRealTrue16;
    return [32, 64, 96, 128].includes(type.bits) || (isFromGlobal(root) && [256, 512].includes(type.bits));
  },
  whyNot: (root) => `LLVM 22 has no rule here for ${root.opcode} of ${root.type(0)} through ${root.type(1)}.`,
};

const SCALAR_LOAD: readonly BankGuard[] = [
  isSupported,
  UNIFORM,
  { holds: isFromGlobal, whyNot: () => 'Scalar loads reach only global and constant memory.' },
  ...SCALAR_ACCESS,
];

const dwordOf = (type: LowLevelType): LowLevelType => (type.element === S16 ? V2S16 : S32);

function placeVectorLoad(build: Builder, root: Instruction): void {
  const isReadBack = bankOf(root.register(0)) === 'sgpr';
  if (isReadBack) readResultBack(build, root);
  // LLVM's rule for a uniform 16-bit LDS load leaves the address in an SGPR too.
  const keepsAddress = isReadBack && (isFromGlobal(root) || root.type(0) === S16);
  if (!keepsAddress) sourcesToVector(build, root);
}

function explainVectorLoad(root: Instruction, context: BankContext): string {
  if (!isUniform(root, context.uniformity))
    return `${root.register(0)} is divergent, so each lane loads its own into VGPRs.`;
  const obstacle = SCALAR_LOAD.find((guard) => !guard.holds(root, context, root))!;
  return `${obstacle.whyNot(root, context, root)} So the vector unit loads this uniform value, and any one lane is read back.`;
}

function loadRule(
  name: string,
  guards: readonly BankGuard[],
  steps: Pick<Method, 'place' | 'expand'>,
  why: Method['why'],
): BankRule {
  return methodRule('load', LOADS, { name, guards, ...steps, why });
}

function widenShort(build: Builder, root: Instruction): void {
  if (root.type(0) === S16) widenResult(build, root, 0);
}

export const loadRules: BankRule[] = [
  loadRule(
    'scalar-dword',
    [...SCALAR_LOAD, sized(0, 16, 32), needsWholeDword],
    { place: widenShort, expand: loadWholeDword },
    () => 'The load can be scalar, but scalar loads fetch whole dwords, so it reads 32 bits.',
  ),
  loadRule(
    'scalar-widen',
    [...SCALAR_LOAD, sized(0, 96), lacksThreeDwords, alignedTo16],
    { expand: (build, root) => loadWidenedTo128(build, root, dwordOf(root.type(0))) },
    (_root, { target }) =>
      `${target.name} has no scalar load of three dwords, but the alignment makes four safe to read.`,
  ),
  loadRule(
    'scalar-split',
    [...SCALAR_LOAD, sized(0, 96), lacksThreeDwords],
    {
      expand: (build, root) =>
        loadInPieces(build, root, twoThirdsAndRest(root.type(0)), {
          pointers: 'sgpr',
          values: 'sgpr',
          unit: dwordOf(root.type(0)),
        }),
    },
    (_root, { target }) => `${target.name} has no scalar load of three dwords, so it loads two and then one.`,
  ),
  loadRule(
    'scalar',
    SCALAR_LOAD,
    { place: widenShort },
    () =>
      'The address is uniform, nothing writes this memory, and the memory operand names a uniform pointer, so one scalar load serves the wave.',
  ),
  loadRule(
    'vector-split',
    [isSupported, sized(0, 256, 512)],
    {
      place: placeVectorLoad,
      expand(build, root) {
        if (root.type(0).isVector && root.type(0).element.bits > 64) throw new NotModelled(`a load of ${root.type(0)}`);
        const count = root.type(0).bits / 128;
        const unit = partType(root.type(0), count);
        loadInPieces(build, root, Array(count).fill(unit), {
          pointers: bankOf(root.register(1))!,
          values: 'vgpr',
          unit,
        });
      },
    },
    (root, context) => `${explainVectorLoad(root, context)} Vector loads fetch at most 128 bits, so it is split.`,
  ),
  loadRule('vector', [isSupported], { place: placeVectorLoad }, explainVectorLoad),
];
