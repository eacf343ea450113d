// Whether a float is canonical: no signalling NaN, and no denormal where those are flushed.
import { isNeverNaN } from '../../../analysis/nan.ts';
import { flushesDenormalsOf } from '../../../mir/function-info.ts';
import { definitionOf } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import type { PassInput } from '../../../rewrite/pass.ts';
import { denormalModeOf } from '../../../target/denormals.ts';
import { floatOrSplatOf, widthOf } from './constants.ts';

const GENERIC = `FCANONICALIZE FADD FSUB FMUL FDIV FREM FMA FMAD FSQRT FPOW FLOG FLOG2 FLOG10 FPEXT FPTRUNC FCEIL FFLOOR FRINT
  FNEARBYINT INTRINSIC_FPTRUNC_ROUND INTRINSIC_TRUNC INTRINSIC_ROUNDEVEN AMDGPU_RCP_IFLAG AMDGPU_CVT_F32_UBYTE0
  AMDGPU_CVT_F32_UBYTE1 AMDGPU_CVT_F32_UBYTE2 AMDGPU_CVT_F32_UBYTE3`;
const INTRINSICS = `fmul.legacy fmad.ftz sqrt fmed3 sin cos log exp2 log.clamp rcp rcp.legacy rsq rsq.clamp rsq.legacy div.scale
  div.fmas div.fixup fract cvt.pkrtz cubeid cubema cubesc cubetc frexp.mant fdot2 trig.preop tanh`;
const CANONICALIZING: ReadonlySet<string> = new Set([
  ...GENERIC.split(/\s+/).map((name) => `G_${name}`),
  ...INTRINSICS.split(/\s+/).map((name) => `llvm.amdgcn.${name}`),
]);

const LEAST_NORMAL = { half: 2 ** -14, bfloat: 2 ** -126, float: 2 ** -126, double: 2 ** -1022 };
const DEEPEST_SEARCH = 5;

export function isCanonical(register: Register, input: PassInput, depth = 0): boolean {
  const known = floatOrSplatOf(register);
  if (known) {
    const isDenormal = known.value !== 0 && Math.abs(known.value) < LEAST_NORMAL[known.format];
    return (
      isNeverNaN(known.register, 'signalling') &&
      (!isDenormal || /^ieee(,ieee)?$/.test(denormalModeOf(input.fn.ir, input.target, widthOf(register))))
    );
  }
  const definition = definitionOf(register);
  if (!definition || (depth === DEEPEST_SEARCH && definition.opcode !== 'G_FCANONICALIZE')) return false;
  const { opcode, operation, sources } = definition;
  const holdsOf = (source: Register): boolean => isCanonical(source, input, depth + 1);
  if (/^G_F(NEG|ABS|COPYSIGN)$/.test(opcode)) return holdsOf(sources[0]);
  if (opcode === 'G_BUILD_VECTOR') return sources.every(holdsOf);
  if (!/^G_F(MIN|MAX)(NUM|IMUM)/.test(opcode)) return CANONICALIZING.has(operation);
  return (
    input.target.generation >= 9 || !flushesDenormalsOf(input.fn.info, widthOf(register)) || sources.every(holdsOf)
  );
}
