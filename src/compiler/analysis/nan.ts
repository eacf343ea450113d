// Whether a float can be a NaN, from how it was made.
import { decodeFloat, isGpuFloatFormat } from '../mir/floats.ts';
import { definitionOf } from '../mir/look.ts';
import type { Register } from '../mir/registers.ts';

const QUIET_BITS = { half: 9n, bfloat: 6n, float: 22n, double: 51n } as const;
const QUIETING =
  /^G_(?:F(?:ADD|SUB|MUL|DIV|REM|MAD?|A?(?:SIN|COS|TAN)H?|ATAN2|(?:MIN|MAX)NUM_IEEE|CANONICALIZE)|FPEXT|FPTRUNC)$/;
const DEEPEST_SEARCH = 16;

export function isNeverNaN(value: Register, kind: 'any' | 'signalling', depth = 0): boolean {
  const definition = definitionOf(value);
  if (!definition || depth > DEEPEST_SEARCH) return false;
  if (definition.has('nnan')) return true;
  const { opcode, sources } = definition;
  const holdsOf = (source: Register): boolean => isNeverNaN(source, kind, depth + 1);
  if (opcode === 'G_BUILD_VECTOR') return sources.every(holdsOf);
  if (opcode === 'G_FMINNUM' || opcode === 'G_FMAXNUM') return sources.some(holdsOf);
  if (opcode !== 'G_FCONSTANT') {
    if (kind === 'signalling') return QUIETING.test(opcode);
    return (
      opcode.endsWith('NUM_IEEE') &&
      sources.some(holdsOf) &&
      sources.every((source) => isNeverNaN(source, 'signalling', depth + 1))
    );
  }
  const { format, pattern } = definition.operand(1, 'float');
  if (!isGpuFloatFormat(format)) return false;
  return (
    !Number.isNaN(decodeFloat(format, pattern)) ||
    (kind === 'signalling' && ((pattern >> QUIET_BITS[format]) & 1n) === 1n)
  );
}
