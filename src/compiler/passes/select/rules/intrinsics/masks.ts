// Intrinsics that turn a condition of each lane into a number with one bit for each lane, and back.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, producer } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64 } from '../../../../mir/types.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { sourceOperands } from '../../source-modifiers.ts';
import { modifiedSources } from '../float/arithmetic.ts';
import { FLOAT_CONDITIONS } from '../float/compare.ts';
import { amdgcn, HALVES } from '../float/operations.ts';
import { formRule, vectorOpcode } from '../forms.ts';
import type { Form } from '../forms.ts';
import { immediatesOf } from './arguments.ts';

const FIRST_INTEGER_PREDICATE = 32;
const INTEGER_TESTS = ['EQ_U', 'NE_U', 'GT_U', 'GE_U', 'LT_U', 'LE_U', 'GT_I', 'GE_I', 'LT_I', 'LE_I'];
/** LLVM 22 gives "ordered and not equal" the test that is true of a NaN too. */
const INTRINSIC_CONDITIONS = { ...FLOAT_CONDITIONS, one: FLOAT_CONDITIONS.une };
const COMPARES = ['G_ICMP', 'G_FCMP', 'G_AMDGPU_COPY_VCC_SCC'];

function testOf(root: Instruction): string | undefined {
  const predicate = Number(immediatesOf(root, 1)[0]);
  const condition = Object.values(INTRINSIC_CONDITIONS)[predicate];
  return condition ? `${condition}_F` : INTEGER_TESTS[predicate - FIRST_INTEGER_PREDICATE];
}

/** A compare leaves the bits of inactive lanes clear. A uniform boolean becomes a mask by a compare too. */
function isClearWhenInactive(mask: Register, block: Instruction['block']): boolean {
  const factors = new Set([mask]);
  for (const { definition, bank } of factors) {
    if (!definition || definition.block !== block) continue;
    const { opcode, sources } = definition;
    if (opcode === 'G_AND') sources.forEach((source) => factors.add(source));
    if (COMPARES.includes(opcode) || (opcode === 'COPY' && bank === 'vcc' && sources[0].bank === 'sgpr')) return true;
  }
  return false;
}

function emitBallot(build: SelectBuilder, root: Instruction, mask: Register): void {
  const { exec, waveSize, booleanClass } = build.target;
  const [condition] = root.sources;
  const constant = constantOf(condition);
  if (constant === 0n) build.emit(`S_MOV_B${waveSize}`, [mask], [0]);
  else if (constant !== undefined) build.copy(mask, exec);
  else if (isClearWhenInactive(condition, root.block)) build.copy(mask, condition);
  else build.machine(`S_AND_B${waveSize}`, [mask], [condition, exec]);
  build.constrain(mask, booleanClass);
}

const hasOneBitPerLane: SelectGuard = {
  holds: (root, { target }) => root.type(0).bits === target.waveSize,
  whyNot: (root, { target }) => `${root.register(0)} has ${root.type(0).bits} bits for ${target.waveSize} lanes.`,
};

const byWaveSize = (name: string, signature: string, stem: string): Form[] =>
  [32, 64].map((size) => [
    amdgcn(name),
    signature.replace('MASK', `s${size}`),
    `${stem}${size}`,
    (target) => target.waveSize === size,
  ]);

export const maskRules: readonly SelectRule[] = [
  rule({
    id: 'select.intrinsic.ballot',
    inheritsNothing: true,
    opcodes: [amdgcn('ballot')],
    guards: [hasOneBitPerLane],
    emit: (build, root) => emitBallot(build, root, root.register(0)),
    why: (root) =>
      `${root.register(2)} already has one bit for each lane; only the bits of inactive lanes must be clear.`,
  }),
  rule({
    id: 'select.intrinsic.ballot.wide',
    inheritsNothing: true,
    opcodes: [amdgcn('ballot')],
    guards: [typed(0, S64)],
    emit(build, root) {
      const word = registerClass('sreg_32');
      const low = build.register(word);
      emitBallot(build, root, low);
      build.regSequence(root.register(0), sideBySide([low, build.value('S_MOV_B32', word, 0)]));
    },
    why: (root) => `The wave has 32 lanes, so the top half of ${root.register(0)} is zero.`,
  }),
  rule({
    id: 'select.intrinsic.compare',
    inheritsNothing: true,
    killed: 'left alone',
    opcodes: [amdgcn('icmp'), amdgcn('fcmp')],
    shape: 'a valid predicate',
    match: testOf,
    guards: [
      onBank(0, 'sgpr'),
      hasOneBitPerLane,
      typed(2, S16, S32, S64),
      {
        holds: (root, { target }) => root.type(2) !== S16 || target.has(HALVES),
        whyNot: (_root, { target }) => `${target.name} lacks 16-bit instructions.`,
      },
    ],
    emit(build, test, { target }, root) {
      const opcode = vectorOpcode(`V_CMP_${test}${root.type(2).bits}`, target);
      const compare = build.unconstrained(opcode, root.results, sourceOperands(build, modifiedSources(root)));
      build.constrain(root.register(0), target.booleanClass);
      build.constrainOperands(compare);
    },
    why: (_test, _context, root) =>
      `A vector compare writes one bit for each lane, which is just what ${root.register(0)} is.`,
  }),
  formRule({
    id: 'intrinsic.mask',
    bank: 'vcc',
    forms: [
      ...byWaveSize('inverse.ballot', 's1 MASK', 'S_INVERSE_BALLOT_U'),
      ...byWaveSize('wqm.vote', 's1 s1', 'S_WQM_B'),
      [amdgcn('ps.live'), 's1', 'SI_PS_LIVE'],
      [amdgcn('live.mask'), 's1', 'SI_LIVE_MASK'],
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (opcode, root) => `${opcode} makes the lane mask ${root.register(0)} on the scalar unit.`,
  }),
  formRule({
    id: 'intrinsic.discard',
    forms: [
      [amdgcn('kill'), 's1', 'SI_KILL_I1_PSEUDO'],
      [amdgcn('wqm.demote'), 's1', 'SI_DEMOTE_I1'],
    ],
    emit(build, opcode, root) {
      const [condition] = root.sources;
      const flip = producer(condition, 'G_XOR');
      const isInverted = flip && constantOf(flip.register(2)) === -1n;
      build.machine(opcode, [], isInverted ? [flip.register(1), -1] : [condition, 0]);
    },
    why: (_opcode, root) => `The pixels of the lanes in which ${root.sources[0]} is false are discarded.`,
  }),
];
