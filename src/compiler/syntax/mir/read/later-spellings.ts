// Operands as LLVM after 22 spells them. Each is read as the operand that LLVM 22 has for it.
import { isGpuFloatFormat } from '../../../mir/floats.ts';
import { immediate } from '../../../mir/operands.ts';
import type { FloatFormat, Operand } from '../../../mir/operands.ts';
import { countersOf, parseCounterText } from '../counter-text.ts';
import { quote } from '../../diagnostics.ts';
import { floatText, GPU_FLOAT_BITS, parseLaterFloat } from '../../float-text.ts';
import { isInlineAssembly } from '../operand-roles.ts';
import { parseAssemblyWords } from '../print/inline-assembly.ts';
import type { BodyContext } from './context.ts';

const ASSEMBLY_WORDS =
  /(?:sideeffect|mayload|maystore|isconvergent|alignstack|unwind|(?:att|intel)dialect|reg(?:use|def)|clobber|imm|mem)\b[^,;\n]{0,200}(?<! )/y;

export const LATER_OPCODES: ReadonlyMap<string, string> = new Map([
  ['G_CTLZ_ZERO_POISON', 'G_CTLZ_ZERO_UNDEF'],
  ['G_CTTZ_ZERO_POISON', 'G_CTTZ_ZERO_UNDEF'],
]);

/** For the spelling from `start` to here. Its fix makes the text one that llc 22 reads. */
export function noteLaterSpelling({ scanner, note }: BodyContext, what: string, start: number, text: string): void {
  const span = scanner.span(start);
  const message = `${quote(scanner.textFrom(start))} is a later LLVM's spelling, and is read as LLVM 22's ${text}`;
  note(what, { message, span, fix: { title: `Change to ${text}`, span, text } });
}

/** The counters of a wait, or the flags of inline assembly. Undefined, with nothing taken, for any other operand. */
export function readNamedImmediate(context: BodyContext, opcode: string, index: number): Operand | undefined {
  const { scanner, target } = context;
  const start = scanner.position;
  const counters = scanner.next === '.' ? countersOf(opcode, target) : undefined;
  let value: number | undefined;
  if (counters) {
    value = parseCounterText(scanner.word(), counters);
    if (value === undefined) {
      const ranges = Object.entries(counters).map(([name, { length }]) => `${name} up to ${2 ** length - 1}`);
      throw scanner.errorFrom(start, `on ${target.name}, the counters of ${opcode} are ${ranges.join(', ')}`);
    }
  } else {
    const words = scanner.isAtLowerCase && isInlineAssembly(opcode) && scanner.match(ASSEMBLY_WORDS);
    if (!words) return undefined;
    value = parseAssemblyWords(words, index === 1);
    if (value === undefined) throw scanner.errorFrom(start, `${quote(words)} is no flag of inline assembly`);
  }
  noteLaterSpelling(context, opcode, start, String(value));
  return immediate(value);
}

/** A float as its own bits, an infinity or a quiet NaN. Undefined, with nothing taken, for any other spelling. */
export function readLaterFloat(context: BodyContext, format: FloatFormat): Operand | undefined {
  const { scanner } = context;
  const start = scanner.position;
  const literal = isGpuFloatFormat(format) && scanner.match(/f0x[\da-fA-F]+|[-+](?:inf|qnan)\b/y);
  if (!literal || !isGpuFloatFormat(format)) return undefined;
  const pattern = parseLaterFloat(format, literal);
  if (pattern === undefined)
    throw scanner.errorFrom(start, `the bits of a ${format} take ${GPU_FLOAT_BITS[format] / 4} hexadecimal digits`);
  noteLaterSpelling(context, 'float', start, floatText(format, pattern));
  return { kind: 'float', format, pattern };
}
