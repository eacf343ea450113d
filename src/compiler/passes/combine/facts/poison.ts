// Whether a value can be poison or undefined, which decides what a G_FREEZE is needed for.
import { Flag } from '../../../mir/instruction.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { constantOf, producer } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import { unsigned } from './constants.ts';

const { nuw, nsw, nusw, exact, disjoint, nneg, nnan, ninf, samesign, inbounds } = Flag;

/** The promises whose breach makes a result poison. */
export const PROMISES = nuw | nsw | nusw | exact | disjoint | nneg | nnan | ninf | samesign | inbounds;

const ALWAYS_DEFINED: ReadonlySet<string> = new Set(
  `BUILD_VECTOR CONSTANT_FOLD_BARRIER PHI SELECT FREEZE ICMP FCMP PTR_ADD PTRMASK SBFX UBFX
   ADD SUB MUL SDIV UDIV SREM UREM SMIN SMAX UMIN UMAX AND OR XOR ABS CTLZ CTTZ CTPOP BSWAP BITREVERSE FSHL FSHR
   SADDO SSUBO UADDO USUBO SMULO UMULO SADDSAT UADDSAT SSUBSAT USUBSAT
   FNEG FADD FSUB FMUL FDIV FREM FPOW FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE FMINIMUM FMAXIMUM
   ADDRSPACE_CAST INTTOPTR PTRTOINT SEXT ZEXT ANYEXT TRUNC FPEXT FPTRUNC SITOFP UITOFP FPTOSI_SAT FPTOUI_SAT`
    .split(/\s+/)
    .map((name) => `G_${name}`),
);

const DEEPEST_SEARCH = 6;

function isBelow(register: Register, limit: number): boolean {
  const value = constantOf(register);
  return value !== undefined && unsigned(value, register) < limit;
}

/** Given sound operands, and leaving its flags aside. */
export function mayMakePoison(instruction: Instruction): boolean {
  const { opcode, sources } = instruction;
  if (/^G_(SHL|[AL]SHR|[SU]SHLSAT)$/.test(opcode)) {
    const amounts = producer(sources[1], 'G_BUILD_VECTOR')?.sources ?? [sources[1]];
    return !amounts.every((amount) => isBelow(amount, amount.bits));
  }
  if (opcode === 'G_INSERT_VECTOR_ELT' || opcode === 'G_EXTRACT_VECTOR_ELT')
    return !isBelow(sources.at(-1)!, sources[0].type!.length);
  if (opcode === 'G_SHUFFLE_VECTOR') return instruction.operand(3, 'shuffleMask').mask.includes(-1);
  return !ALWAYS_DEFINED.has(opcode);
}

export function isNever(what: 'poison' | 'poison or undefined', { definition }: Register, depth = 0): boolean {
  if (!definition || depth >= DEEPEST_SEARCH) return false;
  const { opcode, sources, flags } = definition;
  if (opcode === 'G_FREEZE' || opcode === 'G_CONSTANT' || opcode === 'G_FCONSTANT') return true;
  if (opcode === 'G_IMPLICIT_DEF') return what === 'poison';
  const onlyGathers = opcode === 'G_BUILD_VECTOR' || opcode === 'G_PHI';
  if (!onlyGathers && (flags & PROMISES || mayMakePoison(definition))) return false;
  return sources.every((source) => isNever(what, source, depth + 1));
}
