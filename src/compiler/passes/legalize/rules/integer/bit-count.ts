// Counting ones, and leading and trailing zeros. Type 0 is the count's, and type 1 the value's.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { GenericOpcode, OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult } from '../../actions/operands.ts';
import { narrowerThan, pairOf } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atMost, clamp, legal, lower, scalarize, toPowerOfTwo } from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype, Rows } from '../../table.ts';

const isLeading = ({ opcode }: Instruction): boolean => opcode.startsWith('G_CTLZ');

const widenCount: Retype = (build, root, type, index) => {
  if (index === 0) return convertResult(build, root, 0, type);
  const math = new Calculator(build, type);
  const { bits } = root.type(1);
  const value = math.op(root.opcode.startsWith('G_CTTZ') ? 'G_ANYEXT' : 'G_ZEXT', root.register(1));
  const counts = new Map<OpcodeName, () => Register>([
    // A one just above the value ends the count there.
    ['G_CTTZ', () => math.op('G_CTTZ_ZERO_UNDEF', math.op('G_OR', value, 1n << BigInt(bits)))],
    ['G_CTLZ', () => math.op('G_SUB', math.op('G_CTLZ', value), type.bits - bits)],
    ['G_CTLZ_ZERO_UNDEF', () => math.op(root.opcode, math.op('G_SHL', value, type.bits - bits))],
  ]);
  build.resize('G_ZEXT', root.register(0), counts.get(root.opcode)?.() ?? math.op(root.opcode, value));
};

const narrowCount: Retype = (build, root, half, index) => {
  if (index === 0) return convertResult(build, root, 0, half, 'G_ZEXT');
  if (root.type(1).bits !== 2 * half.bits) giveUp(root, `on ${root.type(1)}, which is not two halves of ${half}`);
  const math = new Calculator(build, root.type(0));
  const halves = build.unmerge(half, root.register(1));
  if (root.opcode === 'G_CTPOP') {
    return void math.into(root.register(0), 'G_ADD', ...halves.map((each) => math.op('G_CTPOP', each)).reverse());
  }
  const [near, far] = isLeading(root) ? halves.toReversed() : halves;
  const isNearZero = new Calculator(build, half).test('eq', near, 0);
  const pastNear = math.op('G_ADD', math.op(root.opcode, far), half.bits);
  const withinNear = math.op(isLeading(root) ? 'G_CTLZ_ZERO_UNDEF' : 'G_CTTZ_ZERO_UNDEF', near);
  math.into(root.register(0), 'G_SELECT', isNearZero, pastNear, withinNear);
};

const countByFindingFirst: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const position = math.op(isLeading(root) ? 'G_AMDGPU_FFBH_U32' : 'G_AMDGPU_FFBL_B32', root.register(1));
  math.into(root.register(0), 'G_UMIN', position, root.type(1).bits);
};

const countFromTop: Expansion = (build, root) => {
  const math = new Calculator(build, S32);
  const gap = math.constant(32 - root.type(1).bits);
  const raised = math.op('G_SHL', math.op('G_ANYEXT', root.register(1)), gap);
  build.value('G_TRUNC', root.register(0), math.op('G_AMDGPU_FFBH_U32', raised));
};

const isNative = legal(pairOf([S32, S32], [S32, S64]));
const toNativeWidths = [clamp(0, S32, S32), clamp(1, S32, S64), scalarize(0), toPowerOfTwo(1, 32)];

const countTable = (name: string, opcodes: readonly GenericOpcode[], ...rows: Rows[]): LegalizeRule[] =>
  table({ family: `bit-count.${name}`, opcodes, widen: widenCount, narrow: narrowCount, rows });

export const bitCountRules = [
  ...countTable(
    'ones',
    ['G_CTPOP'],
    isNative,
    clamp(0, S32, S32),
    toPowerOfTwo(1, 32),
    clamp(1, S32, S64),
    scalarize(0),
  ),
  ...countTable(
    'zeros',
    ['G_CTLZ', 'G_CTTZ'],
    toNativeWidths,
    lower(
      'by-finding-first',
      'finds the first one, and turns the -1 that zero gives into the width',
      countByFindingFirst,
    ),
  ),
  ...countTable(
    'leading',
    ['G_CTLZ_ZERO_UNDEF'],
    isNative,
    lower(
      'from-top',
      'shifts the value to the top of a dword and finds the first one',
      countFromTop,
      narrowerThan(1, 32),
    ),
    clamp(0, S32, S32),
    atMost(1, S64),
    scalarize(0),
    toPowerOfTwo(1, 32),
  ),
  ...countTable('trailing', ['G_CTTZ_ZERO_UNDEF'], isNative, toNativeWidths),
];
