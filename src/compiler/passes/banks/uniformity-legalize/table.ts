// Every case that LLVM 22 can handle in this pass, with the method for uniform and for divergent values.
import type { Uniformity } from '../../../analysis/uniformity.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { S1 } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { amdgcn, generic } from '../../../rewrite/operation-names.ts';
import type { Feature, Subtarget } from '../../../target/subtarget.ts';

export type Method =
  | 'accept'
  | 'scalar'
  | 'scalar.widen'
  | 'scalar.unpack'
  | 'scalar.unpack-floats'
  | 'scalar.field'
  | 'scalar.boolean-constant'
  | 'scalar.boolean-phi'
  | 'vector'
  | 'vector.read-back'
  | 'vector.halves'
  | 'vector.sign-halves'
  | 'vector.field-halves'
  | 'lane-mask.from-bit'
  | 'lane-mask.break'
  | 'extend.scalar-boolean'
  | 'extend.lane-mask'
  | 'extend.halves'
  | 'store'
  | 'buffer-load';

/** Undefined where LLVM has no rule. */
type Choice = Method | undefined | { readonly if: Feature; readonly then: Method; readonly else?: Method };

/**
 * `types` lists alternatives, parted by spaces. Each gives patterns for the first register operands, parted by commas.
 * A pattern is a type, `p:32` for any pointer of that size, `b:32` for any type of that size, or `*`.
 */
type Row = readonly [operations: readonly string[], types: string, uniform: Choice, divergent: Choice];

const READ_BACK = 'vector.read-back';
const scalarFloat: Choice = { if: 'salu-float', then: 'scalar', else: READ_BACK };
const packedFloat: Choice = { if: 'salu-float', then: 'scalar.unpack-floats', else: READ_BACK };
const multiplyHigh: Choice = { if: 'gfx9-insts', then: 'scalar', else: READ_BACK };
const shortStore: Choice = { if: 'real-true16', then: 'store' };

const DWORD = 's32 v2s16 p:32';
const QWORD = 's64 v2s32 v4s16 p:64';
const LOGIC = generic('AND OR XOR');
const SHIFTS = generic('SHL LSHR ASHR');
const INTEGER = [...generic('ADD SUB SMIN SMAX UMIN UMAX'), ...SHIFTS];
const FLOAT = generic('FADD FMUL STRICT_FADD STRICT_FMUL FMA FNEG FABS');
const EXTENSIONS = generic('ZEXT SEXT');
const BUFFER_LOADS = generic('AMDGPU_BUFFER_LOAD AMDGPU_BUFFER_LOAD_FORMAT AMDGPU_TBUFFER_LOAD_FORMAT');
const NARROW_BUFFER_LOADS = generic(
  'AMDGPU_BUFFER_LOAD_UBYTE AMDGPU_BUFFER_LOAD_SBYTE AMDGPU_BUFFER_LOAD_USHORT AMDGPU_BUFFER_LOAD_SSHORT',
);
const STORED = ['b:32', 'b:64', 'b:96', 'b:128'].flatMap((data) =>
  ['p0', 'p1', 'p:32'].map((pointer) => `${data},${pointer}`),
);

const ROWS: readonly Row[] = [
  [generic('CONSTANT IMPLICIT_DEF'), 's1', 'scalar.boolean-constant', undefined],
  [generic('CONSTANT FCONSTANT IMPLICIT_DEF FENCE'), '*', 'accept', 'accept'],
  [generic('FRAME_INDEX AMDGPU_WAVE_ADDRESS'), 'p5', 'accept', undefined],
  [generic('GLOBAL_VALUE'), 'p0 p1 p3 p4 p8', 'accept', undefined],
  [generic('BLOCK_ADDR'), 'p0', 'accept', undefined],
  [[...generic('READCYCLECOUNTER READSTEADYCOUNTER'), ...amdgcn('s.getpc')], 's64', 'accept', undefined],
  [generic('PHI'), 's1', 'scalar.boolean-phi', undefined],
  [generic('PHI'), 's32 p1 p4', 'accept', 'accept'],
  [generic('BUILD_VECTOR MERGE_VALUES UNMERGE_VALUES CONCAT_VECTORS BITCAST'), '*', 'scalar', 'vector'],
  [generic('FREEZE'), 's1', undefined, 'vector'],
  [generic('FREEZE'), '*', 'scalar', 'vector'],
  [generic('INTTOPTR'), 'p:32 p:64 p:128', 'scalar', 'vector'],
  [generic('PTRTOINT'), 's32 s64 s128', 'scalar', 'vector'],
  [generic('PTR_ADD'), 'p:32 p:64', 'scalar', 'vector'],
  [generic('PTRMASK'), 'p1 p3', 'scalar', 'vector'],

  [INTEGER, 's16', 'scalar.widen', 'vector'],
  [INTEGER, 's32', 'scalar', 'vector'],
  [INTEGER, 'v2s16', 'scalar.unpack', 'vector'],
  [[...generic('ADD SUB'), ...SHIFTS], 's64', 'scalar', 'vector'],
  [generic('MUL'), 's32', undefined, 'vector'],
  [generic('UMULH SMULH'), 's32', multiplyHigh, 'vector'],
  [generic('ABS'), 's16', 'scalar.widen', undefined],
  [generic('UADDO USUBO UADDE USUBE'), 's32', 'scalar', 'vector'],
  [LOGIC, 's1', 'scalar.widen', 'vector'],
  [LOGIC, `s16 ${DWORD}`, 'scalar', 'vector'],
  [LOGIC, QWORD, 'scalar', 'vector.halves'],
  [generic('BITREVERSE ASSERT_ZEXT ASSERT_SEXT'), 's32 s64', 'scalar', 'vector'],
  [generic('SBFX UBFX'), 's32', 'scalar.field', 'vector'],
  [generic('SBFX UBFX'), 's64', 'scalar.field', 'vector.field-halves'],
  [[...generic('FSHR'), ...amdgcn('fmul.legacy mulhi.i24 mulhi.u24')], 's32', READ_BACK, 'vector'],
  [amdgcn('mul.i24 mul.u24'), 's32 s64', READ_BACK, 'vector'],
  [amdgcn('mbcnt.lo mbcnt.hi'), 's32', undefined, 'vector'],
  [amdgcn('readfirstlane'), 's32', 'vector', undefined],

  [generic('ICMP'), 's1,s32', 'scalar', 'vector'],
  [generic('ICMP'), 's1,s64', undefined, 'vector'],
  [generic('FCMP'), 's1,s32', READ_BACK, 'vector'],
  [generic('IS_FPCLASS'), 's1,s16 s1,s32 s1,s64', READ_BACK, 'vector'],
  [generic('SELECT'), `s16 ${DWORD}`, 'scalar', 'vector'],
  [generic('SELECT'), QWORD, 'scalar', 'vector.halves'],
  [generic('BRCOND'), 's1', 'scalar', 'vector'],
  [amdgcn('if.break'), 's32', 'lane-mask.break', 'lane-mask.break'],
  [amdgcn('end.cf'), 's32', 'accept', 'accept'],

  [generic('ANYEXT'), 's16,s1 s32,s1 s64,s1', 'accept', 'extend.lane-mask'],
  [EXTENSIONS, 's16,s1 s32,s1 s64,s1', 'extend.scalar-boolean', 'extend.lane-mask'],
  [[...EXTENSIONS, 'G_ANYEXT'], 's32,s16', 'scalar', 'vector'],
  [[...EXTENSIONS, 'G_ANYEXT'], 's64,s32', 'extend.halves', 'extend.halves'],
  [EXTENSIONS, 's64,s16', 'extend.halves', 'extend.halves'],
  [generic('TRUNC'), 's1,s16 s1,s32 s1,s64', 'accept', 'lane-mask.from-bit'],
  [generic('TRUNC'), 's16,s32 s32,s64 v2s16,v2s32', 'scalar', 'vector'],
  [generic('SEXT_INREG'), 's32', 'scalar', 'vector'],
  [generic('SEXT_INREG'), 's64', 'scalar', 'vector.sign-halves'],

  [[...FLOAT, ...generic('FSUB STRICT_FSUB')], 's16 s32', scalarFloat, 'vector'],
  [FLOAT, 's64', READ_BACK, 'vector'],
  [FLOAT, 'v2s16', packedFloat, 'vector'],
  [generic('FMA FNEG FABS'), 'v2s32', READ_BACK, 'vector'],
  [generic('FCANONICALIZE'), 's16 s32 s64 v2s16 v2s32', READ_BACK, 'vector'],
  [generic('FMAD AMDGPU_FMED3'), 's16 s32', READ_BACK, 'vector'],
  [generic('FLDEXP'), 's16 s32 s64', READ_BACK, 'vector'],
  [generic('FPTOUI'), 's32,s32', scalarFloat, undefined],
  [generic('UITOFP'), 's32,s32', scalarFloat, 'vector'],
  [generic('FPEXT'), 's32,s16', scalarFloat, 'vector'],
  [generic('FPEXT'), 's64,s32', READ_BACK, 'vector'],
  [generic('FPTRUNC'), 's16,s32', scalarFloat, 'vector'],
  [generic('FPTRUNC'), 's32,s64 v2s16,v2s32', READ_BACK, 'vector'],

  [generic('STORE'), STORED.join(' '), 'store', 'store'],
  [generic('STORE'), 's16,p0 s16,p1 s16,p:32', shortStore, shortStore],
  [generic('AMDGPU_BUFFER_STORE'), 's32', 'store', 'store'],
  [BUFFER_LOADS, `${DWORD} ${QWORD} v3s32 v4s32 p:128`, 'buffer-load', 'buffer-load'],
  [NARROW_BUFFER_LOADS, 's32', 'buffer-load', 'buffer-load'],
];

const rowsByOperation = new Map<string, { patterns: string[][]; uniform: Choice; divergent: Choice }[]>();
for (const [operations, types, uniform, divergent] of ROWS) {
  const row = { patterns: types.split(' ').map((alternative) => alternative.split(',')), uniform, divergent };
  for (const operation of operations) rowsByOperation.set(operation, [...(rowsByOperation.get(operation) ?? []), row]);
}

function fits(type: LowLevelType | undefined, pattern: string): boolean {
  if (pattern === '*' || !type) return pattern === '*';
  if (pattern === `b:${type.bits}` || (type.isPointer && pattern === `p:${type.bits}`)) return true;
  return pattern === (type.isVector ? `v${type.length}${type.element}` : type.text);
}

/** An instruction goes by its first register operand: its result, if it has one. */
export function isUniform(root: Instruction, uniformity: Uniformity): boolean {
  const first = root.operands.find((operand) => operand.kind === 'register');
  return !first || !uniformity.isDivergent(first.register);
}

/** The rules for cutting a boolean ask that its source is as uniform as it is. */
function isMixedTruncation(root: Instruction, uniformity: Uniformity): boolean {
  if (root.opcode !== 'G_TRUNC' || root.type(0) !== S1) return false;
  return uniformity.isDivergent(root.register(0)) !== uniformity.isDivergent(root.register(1));
}

export function methodFor(
  root: Instruction,
  context: { target: Subtarget; uniformity: Uniformity },
): Method | undefined {
  if (isMixedTruncation(root, context.uniformity)) return undefined;
  const types = [...root.results, ...root.sources].map(({ type }) => type);
  const row = rowsByOperation
    .get(root.operation)
    ?.find(({ patterns }) => patterns.some((each) => each.every((pattern, index) => fits(types[index], pattern))));
  const choice = isUniform(root, context.uniformity) ? row?.uniform : row?.divergent;
  if (typeof choice !== 'object') return choice;
  return context.target.has(choice.if) ? choice.then : choice.else;
}

export function opcodesUsing(method: Method): string[] {
  const mayChoose = (choice: Choice): boolean =>
    (typeof choice === 'object' ? [choice.then, choice.else] : [choice]).includes(method);
  return [...new Set(ROWS.flatMap(([operations, , ...choices]) => (choices.some(mayChoose) ? operations : [])))];
}
