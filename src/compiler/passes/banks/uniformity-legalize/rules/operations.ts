// Methods that keep the instruction, and only fit its operands to it.
import type { Instruction } from '../../../../mir/instruction.ts';
import { intrinsic } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace, S1, S32 } from '../../../../mir/types.ts';
import { standAfter } from '../../../../rewrite/after-definition.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { extensionFor } from '../../../../lowering/packed-halves.ts';
import { emitWaterfall } from '../../../../lowering/waterfall.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { describeCase } from '../methods.ts';
import type { Method } from '../methods.ts';
import {
  convertSources,
  readLane,
  readResultBack,
  sourcesToVector,
  toCondition,
  toVector,
  widenResult,
} from '../operands.ts';

const SHIFT = /^G_(SHL|LSHR|ASHR)$/;

function refuseRegroupedBooleans(root: Instruction): void {
  const isRegrouping = /^G_(BUILD_VECTOR|(UN)?MERGE_VALUES)$/.test(root.opcode);
  if (isRegrouping && (root.type(0) === S1 || root.type(1) === S1)) throw new NotModelled(`${root.opcode} of booleans`);
}

function widenBooleans(build: Builder, root: Instruction): void {
  refuseRegroupedBooleans(root);
  root.results.forEach(({ type }, index) => type === S1 && widenResult(build, root, index));
  convertSources(build, root, (source) => (source.type === S1 ? toCondition(build, source) : source));
}

function widenOperands(build: Builder, root: Instruction): void {
  widenResult(build, root, 0);
  convertSources(build, root, (source, position) => {
    const isAmount = position === 1 && SHIFT.test(root.opcode);
    return on(build, 'sgpr').value(isAmount ? 'G_ZEXT' : extensionFor(root.opcode), S32, source);
  });
}

function widenPhi(build: Builder, phi: Instruction): void {
  const onSgpr = on(build, 'sgpr');
  const [result, wide] = [phi.register(0), onSgpr.register(S32)];
  build.setOperand(phi, 0, wide);
  standAfter(build, phi).value('G_TRUNC', result, wide);
  for (let index = 1; index < phi.operands.length; index += 2) {
    standAfter(build, phi.register(index).definition);
    build.setOperand(phi, index, onSgpr.value('G_ANYEXT', S32, phi.register(index)));
  }
}

/** A buffer instruction's last four registers are its descriptor, index, offset and scalar offset. */
function isScalarInBuffer(root: Instruction, position: number): boolean {
  return [1, 4].includes(root.sources.length - position);
}

function placeBufferLoad(build: Builder, root: Instruction): void {
  if (bankOf(root.register(0)) === 'sgpr') readResultBack(build, root);
  convertSources(build, root, (source, position) =>
    isScalarInBuffer(root, position) ? source : toVector(build, source),
  );
  const divergent = root.sources.filter(
    (source, position) => isScalarInBuffer(root, position) && bankOf(source) !== 'sgpr',
  );
  if (divergent.length === 0) return;
  const readFirstLane = (value: Register): Register =>
    readLane(build, value, value.type!, (result, dword) =>
      on(build, 'sgpr').value('G_INTRINSIC_CONVERGENT', result, intrinsic('llvm.amdgcn.readfirstlane'), dword),
    );
  emitWaterfall(build, { body: [root], divergent: new Set(divergent), readFirstLane, hasMaskPhi: false });
}

function placeStore(build: Builder, root: Instruction): void {
  const staysScalar = (source: Register, position: number): boolean =>
    root.opcode === 'G_STORE'
      ? position === 1 && source.type!.addressSpace === AddressSpace.global
      : isScalarInBuffer(root, position);
  if (!root.sources.every(({ type }) => type)) throw new NotModelled(`${root.opcode} with an untyped operand`);
  convertSources(build, root, (source, position) => (staysScalar(source, position) ? source : toVector(build, source)));
}

export const accept: Method = {
  name: 'accept',
  why: (root, context) => `As ${describeCase(root, context)}, it needs no change.`,
};

export const scalar: Method = {
  name: 'scalar',
  place: widenBooleans,
  why: (root, context) => `The scalar ALU can do ${describeCase(root, context)}, holding any boolean as 32 bits.`,
};

export const widen: Method = {
  name: 'widen',
  place: widenOperands,
  why: (root) =>
    `${root.register(0)} is uniform, but the scalar ALU has no ${root.type(0)} form, so it works in 32 bits.`,
};

export const widenConstant: Method = {
  name: 'widen-constant',
  place(build, root) {
    widenResult(build, root, 0);
    if (root.opcode !== 'G_CONSTANT') return;
    on(build.before(root), 'sgpr').constant(root.immediate(1) & 1n, root.register(0));
    build.erase(root);
  },
  why: (root) => `${root.register(0)} is a uniform boolean, which is held as 32 bits in an SGPR.`,
};

export const widenInputs: Method = {
  name: 'widen-inputs',
  place: widenPhi,
  why: (phi) => `${phi.register(0)} is a uniform boolean, so the phi and its inputs are held as 32 bits in SGPRs.`,
};

export const vector: Method = {
  name: 'vector',
  place(build, root) {
    refuseRegroupedBooleans(root);
    sourcesToVector(build, root);
  },
  why: (root, context) =>
    `The vector ALU does ${describeCase(root, context)}, so scalar inputs are copied to VGPRs or made into lane masks.`,
};

export const readBack: Method = {
  name: 'read-back',
  place(build, root) {
    readResultBack(build, root);
    sourcesToVector(build, root);
  },
  why: (root, { target }) =>
    `${root.register(0)} is uniform, but the scalar ALU of ${target.name} cannot compute it, so the vector ALU does and any one lane is read back.`,
};

export const gatherLanes: Method = {
  name: 'gather-lanes',
  place: (build, root) =>
    convertSources(build, root, (source, position) => (position === 0 ? toVector(build, source) : source)),
  why: () => 'This adds the lanes that leave the loop to a scalar set, so its condition must be a lane mask.',
};

export const store: Method = {
  name: 'store',
  place: placeStore,
  why: () => 'Stores go through the vector unit, which takes its data from VGPRs.',
};

export const bufferLoad: Method = {
  name: 'buffer-load',
  place: placeBufferLoad,
  why: () =>
    'A buffer load fills VGPRs and needs a scalar descriptor and offset: a uniform result is read back, and a divergent descriptor takes a waterfall loop.',
};
