// Addition and subtraction, plain or with a carry or overflow bit.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../../mir/types.ts';
import { widenAll } from '../../actions/operands.ts';
import { cutIntoParts, joinParts } from '../../actions/parts.ts';
import { gpuHas, pairOf } from '../../conditions.ts';
import { atMost, clamp, legal, legalFor, lower, scalarize, unsupported, when } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion, Retype } from '../../table.ts';
import { arithmeticWidths } from './widths.ts';

const isSubtraction = ({ opcode }: Instruction): boolean => opcode.includes('SUB');
const plainOpcode = (root: Instruction): OpcodeName => (isSubtraction(root) ? 'G_SUB' : 'G_ADD');
const carryOpcode = (root: Instruction, suffix: 'O' | 'E'): OpcodeName =>
  `G_U${isSubtraction(root) ? 'SUB' : 'ADD'}${suffix}`;

const addByParts: Retype = (build, root, part) => {
  const [result, carryOut] = root.results;
  const [left, right, carryIn] = root.sources;
  const [lefts, rights] = [left, right].map((source) => cutIntoParts(build, source, part));
  let carry: Register | undefined = carryIn;
  const sums = lefts.map((_, at) => {
    const isLast = at === lefts.length - 1;
    const opcode = isLast && /^G_S(ADD|SUB)E/.test(root.opcode) ? root.opcode : carryOpcode(root, carry ? 'E' : 'O');
    const sum = build.emit(
      opcode,
      [lefts[at].type!, (isLast && carryOut) || S1],
      [lefts[at], rights[at], ...(carry ? [carry] : [])],
    );
    carry = sum.register(1);
    return sum.register(0);
  });
  joinParts(build, result, sums);
};

/** The narrow sum overflowed if the wide one does not survive truncation. */
const addWithRoomToSpare: Retype = (build, root, type) => {
  const [result, carryOut] = root.results;
  const [left, right, carryIn] = root.sources;
  const extension = root.opcode.startsWith('G_S') ? 'G_SEXT' : 'G_ZEXT';
  const terms = [left, right].map((source) => build.value(extension, type, source));
  const sum = carryIn
    ? build.emit(carryOpcode(root, 'E'), [type, carryOut.type!], [...terms, carryIn]).register(0)
    : build.value(plainOpcode(root), type, ...terms);
  build.compare('ne', carryOut, sum, build.value(extension, type, build.value('G_TRUNC', result.type!, sum)));
  build.value('G_TRUNC', result, sum);
};

const overflowBySigns: Expansion = (build, root) => {
  const [result, overflow] = root.results;
  const [left, right] = root.sources;
  const sum = build.value(plainOpcode(root), build.register(result.type!), left, right);
  const zero = build.constant(result.type!, 0);
  const wentDown = build.compare('slt', overflow.type!, sum, left);
  const shouldGoDown = build.compare(isSubtraction(root) ? 'sgt' : 'slt', overflow.type!, right, zero);
  build.value('G_XOR', overflow, shouldGoDown, wentDown);
  build.value('COPY', result, sum);
};

export const addRules = [
  ...table({
    family: 'add',
    opcodes: ['G_ADD', 'G_SUB'],
    widen: widenAll('G_ANYEXT'),
    narrow: addByParts,
    notes: {
      widen: 'and the extra high bits of the result are ignored',
      narrow: 'with a carry from each part to the next',
    },
    rows: [
      when(
        gpuHas('64-bit scalar addition', (target) => target.generation >= 12),
        legalFor(S64),
      ),
      arithmeticWidths,
      atMost(0, S32),
      unsupported(),
    ],
  }),
  ...table({
    family: 'carry',
    opcodes: ['G_UADDO', 'G_USUBO', 'G_UADDE', 'G_USUBE', 'G_SADDE', 'G_SSUBE'],
    widen: addWithRoomToSpare,
    notes: { widen: 'where an overflow shows in the extra bits', narrow: 'with a carry from each part to the next' },
    narrow: addByParts,
    rows: [legal(pairOf([S32, S1], [S32, S32])), clamp(0, S32, S32), scalarize(0), unsupported()],
  }),
  ...table({
    family: 'signed-overflow',
    opcodes: ['G_SADDO', 'G_SSUBO'],
    rows: lower(
      'by-signs',
      'finds overflow by checking that the result moved the way its second operand says',
      overflowBySigns,
    ),
  }),
];
