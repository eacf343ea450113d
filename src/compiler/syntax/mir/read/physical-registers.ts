import type { Span } from '../../../mir/instruction.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import { SPECIAL_REGISTER_NAMES, findPhysicalRegister } from '../../../target/physical-registers.ts';
import { ReadError, quote, unknownName } from '../../diagnostics.ts';

const FILES: Readonly<Record<string, string>> = { s: 'sgpr', v: 'vgpr', a: 'agpr' };

/** `name` has no `$`, but the span covers it. */
export function physicalRegisterNamed(name: string, span: () => Span): PhysicalRegister {
  const register = findPhysicalRegister(name);
  if (register) return register;

  const parts = name.split('_').map((part) => /^([sva])gpr(\d+)$/.exec(part));
  if (parts.length > 1 && parts.every((part) => part !== null)) {
    throw new ReadError(`there is no register ${quote(`$${name}`)}: ${whyNoTuple(parts)}`, span());
  }
  const numbers = name.match(/\d+/g) ?? [];
  const spellings = Object.values(FILES).map((file) => numbers.map((number) => file + number).join('_'));
  const meant = fromAssemblyName(name);
  if (meant) throw misspeltRegister(`$${name}`, meant, span());
  const known = [...SPECIAL_REGISTER_NAMES, ...spellings.filter(findPhysicalRegister)].map((other) => `$${other}`);
  throw unknownName('register', `$${name}`, known, span());
}

/** The register that `v3`, `s[4:7]` or `vgpr3` stands for. */
export function fromAssemblyName(text: string): PhysicalRegister | undefined {
  const [, letter, single, first = single, last = single] = /^([sva])(?:(\d+)|\[(\d+):(\d+)\])$/.exec(text) ?? [];
  if (!letter) return findPhysicalRegister(text.toLowerCase());
  const length = Math.min(Number(last) - Number(first) + 1, 64);
  return findPhysicalRegister(Array.from({ length }, (_, index) => FILES[letter] + (Number(first) + index)).join('_'));
}

export function misspeltRegister(written: string, meant: PhysicalRegister, span: Span): ReadError {
  const fix = { title: `Change to ${meant.name}`, span, text: meant.name };
  return new ReadError(`MIR writes ${quote(written)} as '${meant.name}'`, span, fix);
}

function whyNoTuple(parts: readonly RegExpExecArray[]): string {
  const [, letter, digits] = parts[0];
  const first = Number(digits);
  if (parts.some((part, index) => part[1] !== letter || Number(part[2]) !== first + index)) {
    return 'a tuple is a run of consecutive registers of one kind';
  }
  const alignment = parts.length === 2 ? 2 : 4;
  if (letter === 's' && first % alignment !== 0) {
    return `a tuple of ${parts.length} SGPRs starts at a multiple of ${alignment}`;
  }
  return findPhysicalRegister(parts.at(-1)![0])
    ? 'a tuple has 2 to 12, 16 or 32 registers'
    : 'it runs past the last register';
}
