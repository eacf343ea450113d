// A reduction over the wave becomes a scalar loop that takes in one active lane on each trip.
import { handOverExits } from '../../../lowering/waterfall.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Builder, Source } from '../../../rewrite/builder.ts';
import { guard } from '../../../rewrite/guards.ts';
import type { Rule } from '../../../rewrite/rule.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { bankOf, registerClass } from '../../../target/register-classes.ts';
import { subRegisterAt } from '../../../target/sub-registers.ts';
import { isSccLiveAt, join, partOf, rule, sourceAt } from '../pieces.ts';

const SGPR = registerClass('sreg_32_xm0');
const VGPR = registerClass('vgpr_32');
const SIGN_BIT = -(2 ** 31);

/** Takes the dwords of the result so far and of one lane, the lowest first. */
type Step = (build: Builder, sofar: readonly Register[], lane: readonly Register[]) => Register[];

interface Reduction {
  /** The value that changes nothing, by width. */
  readonly identity: (bits: number) => bigint;
  readonly step: Step;
}

const scalar = (build: Builder, opcode: OpcodeName, ...sources: Source[]): Register =>
  build.value(opcode, SGPR, ...sources);

/** The second opcode takes the carry. */
const byDwords =
  (low: OpcodeName, high = low): Step =>
  (build, sofar, lane) =>
    sofar.map((dword, index) => scalar(build, index === 0 ? low : high, dword, lane[index]));

const extreme =
  (name: 'MIN' | 'MAX', isSigned: boolean): Step =>
  (build, sofar, lane) => {
    if (sofar.length === 1) return [scalar(build, `S_${name}_${isSigned ? 'I' : 'U'}32`, sofar[0], lane[0])];
    // A subtraction borrows if the first is less, and flipping the sign bits makes that hold for signed numbers.
    const unsigned = ([low, high]: readonly Register[]): Register[] => [
      low,
      isSigned ? scalar(build, 'S_XOR_B32', high, SIGN_BIT) : high,
    ];
    byDwords('S_SUB_U32', 'S_SUBB_U32')(build, unsigned(sofar), unsigned(lane));
    const [ifLess, otherwise] = name === 'MIN' ? [sofar, lane] : [lane, sofar];
    return byDwords('S_CSELECT_B32')(build, ifLess, otherwise);
  };

const onVectorUnit =
  (name: 'ADD' | 'SUB' | 'MIN' | 'MAX'): Step =>
  (build, [sofar], [lane]) => {
    const result = build.value(`V_${name}_F32_e64`, VGPR, 0, sofar, 0, build.value('COPY', VGPR, lane), 0, 0);
    return [scalar(build, 'V_READFIRSTLANE_B32', result)];
  };

const [zero, ones, quietNan] = [0n, -1n, 0x7fc0_0000n].map((value) => () => value);
const signBit = (bits: number): bigint => 1n << BigInt(bits - 1);

const REDUCTIONS: Readonly<Record<string, Reduction | undefined>> = {
  UMIN: { identity: ones, step: extreme('MIN', false) },
  UMAX: { identity: zero, step: extreme('MAX', false) },
  MIN: { identity: (bits) => signBit(bits) - 1n, step: extreme('MIN', true) },
  MAX: { identity: signBit, step: extreme('MAX', true) },
  ADD: { identity: zero, step: byDwords('S_ADD_U32', 'S_ADDC_U32') },
  SUB: { identity: zero, step: byDwords('S_SUB_U32', 'S_SUBB_U32') },
  AND: { identity: ones, step: byDwords('S_AND_B32') },
  OR: { identity: zero, step: byDwords('S_OR_B32') },
  XOR: { identity: zero, step: byDwords('S_XOR_B32') },
  FADD: { identity: signBit, step: onVectorUnit('ADD') },
  FSUB: { identity: zero, step: onVectorUnit('SUB') },
  FMIN: { identity: quietNan, step: onVectorUnit('MIN') },
  FMAX: { identity: quietNan, step: onVectorUnit('MAX') },
};

const nameOf = (opcode: string): string => opcode.split('_')[2];
const bitsOf = ({ opcode }: Instruction): number => Number(opcode.slice(-2));

const OPCODES = (
  [
    ...['UMIN_PSEUDO_U32', 'UMAX_PSEUDO_U32', 'MIN_PSEUDO_I32', 'MAX_PSEUDO_I32', 'ADD_PSEUDO_I32', 'SUB_PSEUDO_I32'],
    ...['UMIN_PSEUDO_U64', 'UMAX_PSEUDO_U64', 'MIN_PSEUDO_I64', 'MAX_PSEUDO_I64', 'ADD_PSEUDO_U64', 'SUB_PSEUDO_U64'],
    ...['AND_PSEUDO_B32', 'OR_PSEUDO_B32', 'XOR_PSEUDO_B32', 'AND_PSEUDO_B64', 'OR_PSEUDO_B64', 'XOR_PSEUDO_B64'],
    ...['FADD_PSEUDO_F32', 'FSUB_PSEUDO_F32', 'FMIN_PSEUDO_F32', 'FMAX_PSEUDO_F32'],
  ] as const
).map((name) => `WAVE_REDUCE_${name}` as const);

function emitLoop(build: Builder, root: Instruction): void {
  if (root.next && isSccLiveAt(root.next)) throw new NotModelled('a wave reduction while SCC is live', root);
  const { outline, target } = build;
  const { exec, laneMaskClass, waveSize } = target;
  const { identity, step } = REDUCTIONS[nameOf(root.opcode)]!;
  const dwords = bitsOf(root) === 64 ? [0, 1] : [0];
  const dwordOf = (value: bigint, dword: number): Register =>
    scalar(build, 'S_MOV_B32', BigInt.asIntN(32, value >> BigInt(32 * dword)));
  const starts = dwords.map((dword) => dwordOf(identity(bitsOf(root)), dword));
  const allLanes = build.value(`S_MOV_B${waveSize}`, laneMaskClass, exec);

  const entry = root.block!;
  const loop = outline.addBlock(entry);
  const rest = outline.addBlock(loop);
  outline.moveRest(root, rest);
  handOverExits(build, entry, rest);
  outline.connect(entry, [{ block: loop }]);
  outline.connect(loop, [{ block: loop }, { block: rest }]);

  const [sofar, lanes] = [dwords.map(() => build.register(SGPR)), build.register(laneMaskClass)];
  const index = scalar(build.at(loop), `S_FF1_I32_B${waveSize}`, lanes);
  const fromLane = dwords.map((dword) => {
    if (!isRegisterOperand(root.operands[1])) return dwordOf(root.immediate(1), dword);
    const part = dwords.length === 1 ? sourceAt(root, 1) : partOf(sourceAt(root, 1), subRegisterAt(dword));
    return bankOf(part.register) === 'sgpr'
      ? scalar(build, 'COPY', part)
      : scalar(build, 'V_READLANE_B32', part, index);
  });
  const next = step(build, sofar, fromLane);
  const left = build.value(`S_BITSET0_B${waveSize}`, laneMaskClass, index, lanes);
  // Before gfx8 there is no 64-bit compare, but any logic sets SCC if its result is not 0.
  build.value(`S_OR_B${waveSize}`, laneMaskClass, left, 0);
  build.emit('S_CBRANCH_SCC1', [], [loop]);

  build.at(loop, loop.first).emit('PHI', [lanes], [allLanes, entry, left, loop]);
  for (const dword of dwords) build.emit('PHI', [sofar[dword]], [starts[dword], entry, next[dword], loop]);
  build.at(rest, rest.first);
  if (dwords.length === 1) build.emit('COPY', [root.register(0)], next);
  else join(build, root, next);
}

export const reductionRules: readonly Rule[] = [
  rule({
    id: 'allocate.reduce.uniform',
    opcodes: OPCODES.filter((opcode) => /^(U?MIN|U?MAX|AND|OR)$/.test(nameOf(opcode))),
    guards: [
      guard<Instruction>(
        ({ operands: [, source] }) => isRegisterOperand(source) && bankOf(source.register) === 'sgpr',
        () => 'The value is not in SGPRs.',
      ),
    ],
    emit: (build, root) => void build.emit('COPY', [root.register(0)], [sourceAt(root, 1)]),
    why: (root) => `Every lane has the same ${root.register(1)}, which is then also the result.`,
  }),
  rule({
    id: 'allocate.reduce.loop',
    opcodes: OPCODES,
    emit: emitLoop,
    why: (root) =>
      `No instruction combines all lanes, so a scalar loop takes the active lanes into ${root.register(0)} one by one.`,
  }),
];
