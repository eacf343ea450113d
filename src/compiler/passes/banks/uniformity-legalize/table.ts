// Every case that LLVM 22 can handle in this pass, with the method for uniform and for divergent values.
import { LOGIC, SHIFTS } from '../../../lowering/opcode-groups.ts';
import type { GenericOpcode } from '../../../mir/names.ts';
import { ofSize, pointerOfSize, typesThat } from '../../../mir/type-tests.ts';
import { pointer, S1, S128, S16, S32, S64, V2S16, V2S32, V4S16, V4S32 } from '../../../mir/types.ts';
import { withFeature } from '../../../rewrite/guards.ts';
import { onlyIf } from './methods.ts';
import type { BankGuard } from './methods.ts';
import { rulesOfRow } from './rows.ts';
import type { Row } from './rows.ts';
import { addHighHalf, scalarSelect, testLowBit, vectorSelect, vectorSelectHalves } from './rules/conversions.ts';
import {
  accept,
  bufferLoad,
  gatherLanes,
  readBack,
  scalar,
  store,
  vector,
  widen,
  widenConstant,
  widenInputs,
} from './rules/operations.ts';
import { fieldHalves, halves, scalarField, signHalves, unpack, unpackFloats } from './rules/splits.ts';

const hasScalarFloat = withFeature('salu-float', 'floating-point instructions on the scalar ALU');
const scalarFloat = [onlyIf(hasScalarFloat, scalar), readBack];
const packedFloat = [onlyIf(hasScalarFloat, unpackFloats), readBack];
const multiplyHigh = [onlyIf(withFeature('gfx9-insts', 'a scalar multiply for the high half'), scalar), readBack];
const shortStore = onlyIf(withFeature('real-true16', '16-bit registers'), store);

const sourceIsAlike: BankGuard = {
  holds: (root, { uniformity }) =>
    uniformity.isDivergent(root.register(0)) === uniformity.isDivergent(root.register(1)),
  whyNot: (root) =>
    `Only one of ${root.register(0)} and ${root.register(1)} is uniform; this form needs both or neither.`,
};

const NOT_BOOLEAN = typesThat('a type other than s1', (type) => type !== S1);
const V3S32 = S32.withLength(3);
const DWORD = [S32, V2S16, pointerOfSize(32)];
const QWORD = [S64, V2S32, V4S16, pointerOfSize(64)];
const STORED = ofSize(32, 64, 96, 128);

const INTEGER: readonly GenericOpcode[] = ['G_ADD', 'G_SUB', 'G_SMIN', 'G_SMAX', 'G_UMIN', 'G_UMAX', ...SHIFTS];
const FLOAT: readonly GenericOpcode[] = [
  'G_FADD',
  'G_FMUL',
  'G_STRICT_FADD',
  'G_STRICT_FMUL',
  'G_FMA',
  'G_FNEG',
  'G_FABS',
];
const EXTENSIONS: readonly GenericOpcode[] = ['G_ZEXT', 'G_SEXT'];
const BUFFER_LOADS: readonly GenericOpcode[] = [
  'G_AMDGPU_BUFFER_LOAD',
  'G_AMDGPU_BUFFER_LOAD_FORMAT',
  'G_AMDGPU_TBUFFER_LOAD_FORMAT',
];
const NARROW_BUFFER_LOADS: readonly GenericOpcode[] = [
  'G_AMDGPU_BUFFER_LOAD_UBYTE',
  'G_AMDGPU_BUFFER_LOAD_SBYTE',
  'G_AMDGPU_BUFFER_LOAD_USHORT',
  'G_AMDGPU_BUFFER_LOAD_SSHORT',
];

const ROWS: readonly Row[] = [
  ['boolean-constant', ['G_CONSTANT', 'G_IMPLICIT_DEF'], [[S1]], widenConstant, undefined],
  ['constant', ['G_CONSTANT', 'G_IMPLICIT_DEF'], [[NOT_BOOLEAN]], accept, accept],
  ['no-operands', ['G_FCONSTANT', 'G_FENCE'], [], accept, accept],
  ['stack-address', ['G_FRAME_INDEX', 'G_AMDGPU_WAVE_ADDRESS'], [[pointer(5)]], accept, undefined],
  [
    'global-address',
    ['G_GLOBAL_VALUE'],
    [[pointer(0), pointer(1), pointer(3), pointer(4), pointer(8)]],
    accept,
    undefined,
  ],
  ['block-address', ['G_BLOCK_ADDR'], [[pointer(0)]], accept, undefined],
  ['counter', ['G_READCYCLECOUNTER', 'G_READSTEADYCOUNTER', 'llvm.amdgcn.s.getpc'], [[S64]], accept, undefined],
  ['boolean-phi', ['G_PHI'], [[S1]], widenInputs, undefined],
  ['phi', ['G_PHI'], [[S32, pointer(1), pointer(4)]], accept, accept],
  [
    'regroup',
    ['G_BUILD_VECTOR', 'G_MERGE_VALUES', 'G_UNMERGE_VALUES', 'G_CONCAT_VECTORS', 'G_BITCAST'],
    [],
    scalar,
    vector,
  ],
  ['boolean-freeze', ['G_FREEZE'], [[S1]], undefined, vector],
  ['freeze', ['G_FREEZE'], [[NOT_BOOLEAN]], scalar, vector],
  ['to-pointer', ['G_INTTOPTR'], [[pointerOfSize(32), pointerOfSize(64), pointerOfSize(128)]], scalar, vector],
  ['from-pointer', ['G_PTRTOINT'], [[S32, S64, S128]], scalar, vector],
  ['pointer-add', ['G_PTR_ADD'], [[pointerOfSize(32), pointerOfSize(64)]], scalar, vector],
  ['pointer-mask', ['G_PTRMASK'], [[pointer(1), pointer(3)]], scalar, vector],

  ['integer-16', INTEGER, [[S16]], widen, vector],
  ['integer-32', INTEGER, [[S32]], scalar, vector],
  ['integer-packed', INTEGER, [[V2S16]], unpack, vector],
  ['integer-64', ['G_ADD', 'G_SUB', ...SHIFTS], [[S64]], scalar, vector],
  ['multiply', ['G_MUL'], [[S32]], undefined, vector],
  ['multiply-high', ['G_UMULH', 'G_SMULH'], [[S32]], multiplyHigh, vector],
  ['absolute', ['G_ABS'], [[S16]], widen, undefined],
  ['carry', ['G_UADDO', 'G_USUBO', 'G_UADDE', 'G_USUBE'], [[S32]], scalar, vector],
  ['boolean-logic', LOGIC, [[S1]], widen, vector],
  ['logic-32', LOGIC, [[S16, ...DWORD]], scalar, vector],
  ['logic-64', LOGIC, [QWORD], scalar, halves],
  ['bits', ['G_BITREVERSE', 'G_ASSERT_ZEXT', 'G_ASSERT_SEXT'], [[S32, S64]], scalar, vector],
  ['field-32', ['G_SBFX', 'G_UBFX'], [[S32]], scalarField, vector],
  ['field-64', ['G_SBFX', 'G_UBFX'], [[S64]], scalarField, fieldHalves],
  [
    'vector-only',
    ['G_FSHR', 'llvm.amdgcn.fmul.legacy', 'llvm.amdgcn.mulhi.i24', 'llvm.amdgcn.mulhi.u24'],
    [[S32]],
    readBack,
    vector,
  ],
  ['multiply-24', ['llvm.amdgcn.mul.i24', 'llvm.amdgcn.mul.u24'], [[S32, S64]], readBack, vector],
  ['count-lanes', ['llvm.amdgcn.mbcnt.lo', 'llvm.amdgcn.mbcnt.hi'], [[S32]], undefined, vector],
  ['first-lane', ['llvm.amdgcn.readfirstlane'], [[S32]], vector, undefined],

  ['compare-32', ['G_ICMP'], [[S1], [S32]], scalar, vector],
  ['compare-64', ['G_ICMP'], [[S1], [S64]], undefined, vector],
  ['float-compare', ['G_FCMP'], [[S1], [S32]], readBack, vector],
  ['float-class', ['G_IS_FPCLASS'], [[S1], [S16, S32, S64]], readBack, vector],
  ['select-32', ['G_SELECT'], [[S16, ...DWORD]], scalar, vector],
  ['select-64', ['G_SELECT'], [QWORD], scalar, halves],
  ['branch', ['G_BRCOND'], [[S1]], scalar, vector],
  ['loop-exit', ['llvm.amdgcn.if.break'], [[S32]], gatherLanes, gatherLanes],
  ['rejoin', ['llvm.amdgcn.end.cf'], [[S32]], accept, accept],

  ['any-extend-boolean', ['G_ANYEXT'], [[S16, S32], [S1]], accept, vectorSelect],
  ['any-extend-boolean-64', ['G_ANYEXT'], [[S64], [S1]], accept, vectorSelectHalves],
  ['extend-boolean', EXTENSIONS, [[S16, S32], [S1]], scalarSelect, vectorSelect],
  ['extend-boolean-64', EXTENSIONS, [[S64], [S1]], scalarSelect, vectorSelectHalves],
  ['extend-16-to-32', [...EXTENSIONS, 'G_ANYEXT'], [[S32], [S16]], scalar, vector],
  ['extend-32-to-64', [...EXTENSIONS, 'G_ANYEXT'], [[S64], [S32]], addHighHalf, addHighHalf],
  ['extend-16-to-64', EXTENSIONS, [[S64], [S16]], addHighHalf, addHighHalf],
  [
    'truncate-to-boolean',
    ['G_TRUNC'],
    [[S1], [S16, S32, S64]],
    onlyIf(sourceIsAlike, accept),
    onlyIf(sourceIsAlike, testLowBit),
  ],
  ['truncate-32', ['G_TRUNC'], [[S16], [S32]], scalar, vector],
  ['truncate-64', ['G_TRUNC'], [[S32], [S64]], scalar, vector],
  ['truncate-pair', ['G_TRUNC'], [[V2S16], [V2S32]], scalar, vector],
  ['sign-extend-32', ['G_SEXT_INREG'], [[S32]], scalar, vector],
  ['sign-extend-64', ['G_SEXT_INREG'], [[S64]], scalar, signHalves],

  ['float', [...FLOAT, 'G_FSUB', 'G_STRICT_FSUB'], [[S16, S32]], scalarFloat, vector],
  ['float-64', FLOAT, [[S64]], readBack, vector],
  ['float-packed', FLOAT, [[V2S16]], packedFloat, vector],
  ['float-pair', ['G_FMA', 'G_FNEG', 'G_FABS'], [[V2S32]], readBack, vector],
  ['canonicalize', ['G_FCANONICALIZE'], [[S16, S32, S64, V2S16, V2S32]], readBack, vector],
  ['float-vector-only', ['G_FMAD', 'G_AMDGPU_FMED3'], [[S16, S32]], readBack, vector],
  ['ldexp', ['G_FLDEXP'], [[S16, S32, S64]], readBack, vector],
  ['float-to-unsigned', ['G_FPTOUI'], [[S32], [S32]], scalarFloat, undefined],
  ['unsigned-to-float', ['G_UITOFP'], [[S32], [S32]], scalarFloat, vector],
  ['half-to-float', ['G_FPEXT'], [[S32], [S16]], scalarFloat, vector],
  ['float-to-double', ['G_FPEXT'], [[S64], [S32]], readBack, vector],
  ['float-to-half', ['G_FPTRUNC'], [[S16], [S32]], scalarFloat, vector],
  ['double-to-float', ['G_FPTRUNC'], [[S32], [S64]], readBack, vector],
  ['floats-to-halves', ['G_FPTRUNC'], [[V2S16], [V2S32]], readBack, vector],

  ['write-dwords', ['G_STORE'], [[STORED], [pointer(0), pointer(1), pointerOfSize(32)]], store, store],
  ['write-short', ['G_STORE'], [[S16], [pointer(0), pointer(1), pointerOfSize(32)]], shortStore, shortStore],
  ['write-buffer', ['G_AMDGPU_BUFFER_STORE'], [[S32]], store, store],
  ['read-dwords', BUFFER_LOADS, [[...DWORD, ...QWORD, V3S32, V4S32, pointerOfSize(128)]], bufferLoad, bufferLoad],
  ['read-narrow', NARROW_BUFFER_LOADS, [[S32]], bufferLoad, bufferLoad],
];

export const tableRules = ROWS.flatMap(rulesOfRow);
