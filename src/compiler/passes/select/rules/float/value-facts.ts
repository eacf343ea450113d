// What is known of a float's value from how it was made.
import { isGpuFloatFormat } from '../../../../mir/floats.ts';
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import { producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { floatConstantOf } from '../../source-modifiers.ts';
import { amdgcn } from './operations.ts';

const MAX_DEPTH = 5;

const generic = (names: string): string[] => names.split(' ').map((name) => `G_${name}`);

/** Their results are never signalling NaNs, and are flushed as the mode asks. */
const CANONICALIZING = new Set([
  ...generic(
    'FCANONICALIZE FADD FSUB FMUL FMA FMAD FDIV FREM FPOW FSQRT FLOG FLOG2 FLOG10 FPEXT FPTRUNC FCEIL FFLOOR FRINT',
  ),
  ...generic('FNEARBYINT INTRINSIC_TRUNC INTRINSIC_ROUNDEVEN INTRINSIC_FPTRUNC_ROUND AMDGPU_RCP_IFLAG'),
  ...[0, 1, 2, 3].map((byte) => `G_AMDGPU_CVT_F32_UBYTE${byte}`),
  ...'fmul.legacy fmad.ftz sqrt fmed3 sin cos log exp2 log.clamp rcp rcp.legacy rsq rsq.clamp rsq.legacy'
    .split(' ')
    .map(amdgcn),
  ...'div.scale div.fmas div.fixup fract cvt.pkrtz cubeid cubema cubesc cubetc frexp.mant fdot2 trig.preop'
    .split(' ')
    .map(amdgcn),
]);
const SIGN_CHANGES = generic('FNEG FABS FCOPYSIGN');
const MIN_MAX = generic('FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE FMINIMUM FMAXIMUM FMINIMUMNUM FMAXIMUMNUM');
const QUIET_BITS = { half: 0x200n, bfloat: 0x40n, float: 1n << 22n, double: 1n << 51n };

function isSignalling(register: Register): boolean {
  const { format, pattern } = register.definition!.operand(1, 'float');
  return isGpuFloatFormat(format) && Number.isNaN(floatConstantOf(register)) && !(pattern & QUIET_BITS[format]);
}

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
  if (constant) return !isSignalling(constant);
  if (depth >= MAX_DEPTH) return opcode === 'G_FCANONICALIZE';
  if (SIGN_CHANGES.includes(opcode)) return isCanonical(sources[0], target, depth + 1);
  if (!MIN_MAX.includes(opcode)) return CANONICALIZING.has(operation);
  const keepsDenormals = !flushesDenormalsOf(definition.block!.parent.info, register.type!.element.bits);
  return target.generation >= 9 || keepsDenormals || sources.every((source) => isCanonical(source, target, depth + 1));
}
