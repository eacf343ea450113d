// What is known of a float's value from how it was made.
import { isNeverNaN } from '../../../../analysis/nan.ts';
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import { producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import type { Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { MAX, MIN } from './operations.ts';

const MAX_DEPTH = 5;

/** Their results are never signalling NaNs, and are flushed as the mode asks. */
// prettier-ignore
const CANONICALIZING = new Set<Operation>([
  'G_FCANONICALIZE', 'G_FADD', 'G_FSUB', 'G_FMUL', 'G_FMA', 'G_FMAD', 'G_FDIV', 'G_FREM', 'G_FPOW', 'G_FSQRT', 'G_FLOG',
  'G_FLOG2', 'G_FLOG10', 'G_FPEXT', 'G_FPTRUNC', 'G_FCEIL', 'G_FFLOOR', 'G_FRINT', 'G_FNEARBYINT', 'G_INTRINSIC_TRUNC',
  'G_INTRINSIC_ROUNDEVEN', 'G_INTRINSIC_FPTRUNC_ROUND', 'G_AMDGPU_RCP_IFLAG', 'G_AMDGPU_CVT_F32_UBYTE0',
  'G_AMDGPU_CVT_F32_UBYTE1', 'G_AMDGPU_CVT_F32_UBYTE2', 'G_AMDGPU_CVT_F32_UBYTE3', 'llvm.amdgcn.fmul.legacy',
  'llvm.amdgcn.fmad.ftz', 'llvm.amdgcn.sqrt', 'llvm.amdgcn.fmed3', 'llvm.amdgcn.sin', 'llvm.amdgcn.cos',
  'llvm.amdgcn.log', 'llvm.amdgcn.exp2', 'llvm.amdgcn.log.clamp', 'llvm.amdgcn.rcp', 'llvm.amdgcn.rcp.legacy',
  'llvm.amdgcn.rsq', 'llvm.amdgcn.rsq.clamp', 'llvm.amdgcn.rsq.legacy', 'llvm.amdgcn.div.scale', 'llvm.amdgcn.div.fmas',
  'llvm.amdgcn.div.fixup', 'llvm.amdgcn.fract', 'llvm.amdgcn.cvt.pkrtz', 'llvm.amdgcn.cubeid', 'llvm.amdgcn.cubema',
  'llvm.amdgcn.cubesc', 'llvm.amdgcn.cubetc', 'llvm.amdgcn.frexp.mant', 'llvm.amdgcn.fdot2', 'llvm.amdgcn.trig.preop',
]);
const SIGN_CHANGES: readonly Operation[] = ['G_FNEG', 'G_FABS', 'G_FCOPYSIGN'];
const MIN_MAX: readonly Operation[] = [...MIN, ...MAX, 'G_FMINIMUM', 'G_FMAXIMUM', 'G_FMINIMUMNUM', 'G_FMAXIMUMNUM'];

function constantBehind(register: Register): Register | undefined {
  const origin = throughCopies(producerThroughCopies(register, 'G_TRUNC')?.register(1) ?? register);
  return origin.definition?.opcode === 'G_FCONSTANT' ? origin : undefined;
}

/** Whether canonicalizing the value would leave it as it is. */
export function isCanonical(register: Register, target: Subtarget, depth = 0): boolean {
  const { definition } = register;
  if (!definition) return false;
  const { opcode, operation, sources } = definition;
  const constant = constantBehind(register);
  if (constant) return isNeverNaN(constant, 'signalling');
  if (depth >= MAX_DEPTH) return opcode === 'G_FCANONICALIZE';
  if (SIGN_CHANGES.includes(opcode)) return isCanonical(sources[0], target, depth + 1);
  if (!MIN_MAX.includes(opcode)) return CANONICALIZING.has(operation);
  const keepsDenormals = !flushesDenormalsOf(definition.block!.parent.info, register.type!.element.bits);
  return target.generation >= 9 || keepsDenormals || sources.every((source) => isCanonical(source, target, depth + 1));
}
