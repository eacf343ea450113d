// What is known of the lowest bits of an address.
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand } from '../../mir/operands.ts';
import { formOf, named } from './forms.ts';
import type { Lanes } from './lanes.ts';
import { constantIn, fileOf, isValue, offsetOf, partOf, originsOf } from './origins.ts';

const ALL = 32;
const DEEPEST = 6;

function trailingZeros(value: bigint): number {
  const low = Number(BigInt.asIntN(32, value));
  return low === 0 ? ALL : 31 - Math.clz32(low & -low);
}

/** Undefined stands for a value of which nothing is known. */
type Source = Operand | undefined;
type Term = readonly [source: Source, shift: number];

/** The low dword of an operation, as a sum of terms, each of which is a source shifted left. */
function termsOf(definition: Instruction): Term[] | undefined {
  const form = formOf(definition);
  const [a, b, c, clamp] = (['src0', 'src1', 'src2', 'clamp'] as const).map((name) => named(form, name));
  const stem = /^[SV]_(.+?)_[BIU]\d\d(?:_[IU]\d\d)?(?:_gfx11|_pseudo)?(?:_e32|_e64)?$/.exec(definition.opcode)?.[1];
  if (constantIn(clamp) || /16/.test(definition.opcode)) return undefined;
  const shifted = (amount: Operand | undefined, sources: Source[], ...added: Source[]): Term[] | undefined => {
    const shift = constantIn(amount);
    // V_LSHL_ADD_U64 shifts by at most 4.
    if (shift === undefined || (shift > 4n && definition.opcode.startsWith('V_LSHL_ADD_U64'))) return undefined;
    return [
      ...sources.map((source): Term => [source, Number(shift & 31n)]),
      ...added.map((source): Term => [source, 0]),
    ];
  };
  const product = (): Term | undefined => {
    const [left, right] = [a, b].map(constantIn);
    return left !== undefined ? [b, trailingZeros(left)] : right !== undefined ? [a, trailingZeros(right)] : undefined;
  };
  switch (stem) {
    case 'ADD':
    case 'ADD_CO':
    case 'SUB':
    case 'OR':
    case 'XOR':
    case 'ADD3':
    case 'OR3':
      return (c ? [a, b, c] : [a, b]).map((source) => [source, 0]);
    case 'LSHL':
      return shifted(b, [a]);
    case 'LSHLREV':
      return shifted(a, [b]);
    case 'LSHL_ADD':
    case 'LSHL_OR':
      return shifted(b, [a], c);
    case 'ADD_LSHL':
      return shifted(c, [a, b]);
    // A mask clears the bits below its lowest, as a factor does.
    case 'AND': {
      const [mask] = [a, b].flatMap((each) => constantIn(each) ?? []);
      return mask === undefined ? undefined : [[undefined, trailingZeros(mask)]];
    }
    case 'MUL':
    case 'MUL_LO':
    case 'MAD':
      return product() && (c ? [product()!, [c, 0]] : [product()!]);
    default:
      return undefined;
  }
}

function countLowBits(operand: Operand | undefined, test: LowBitTest, depth: number): number {
  const constant = constantIn(operand);
  if (constant !== undefined) return test.ofConstant(constant);
  if (!isValue(operand)) return 0;
  const origins = originsOf(partOf(operand, 0, 32)!);
  if (!origins.every(({ register: { definition } }) => definition && test.trusts(definition))) return 0;
  const origin = origins.at(-1)!;
  const definition = origin.register.definition!;
  const whole = constantIn(origin);
  if (whole !== undefined) return test.ofConstant(whole);
  if (test.takesScalars && fileOf(origin) === 'sgpr') return ALL;
  const isLowResult = offsetOf(origin) === 0 && definition.register(0) === origin.register;
  const terms = isLowResult && depth < DEEPEST ? termsOf(definition) : undefined;
  return Math.min(...(terms?.map(([source, shift]) => shift + countLowBits(source, test, depth + 1)) ?? [0]), ALL);
}

interface LowBitTest {
  ofConstant(value: bigint): number;
  trusts(definition: Instruction): boolean;
  readonly takesScalars: boolean;
}

/** A power of two that the value is a multiple of. */
export function knownAlignment(operand: Operand): number {
  return 2 ** countLowBits(operand, { ofConstant: trailingZeros, trusts: () => true, takesScalars: false }, 0);
}

/** A power of two that the difference between any two lanes' values is a multiple of, at `reader`. */
export function knownSpacing(operand: Operand, reader: Instruction, lanes: Lanes): number {
  // After a loop, each lane has what the SGPRs held in its own last trip.
  const trusts = (definition: Instruction): boolean => lanes.staysInLoops(definition, reader);
  return 2 ** countLowBits(operand, { ofConstant: () => ALL, trusts, takesScalars: true }, 0);
}
