// Tells LLVM IR from MIR and assembly at a glance, without loading its reader.
import { CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES, TERMINATORS } from '../ir/operation.ts';

// prettier-ignore
export const IR_OPCODES: readonly string[] = [
  ...INTEGER_OPCODES, ...FLOAT_OPCODES, ...CAST_OPCODES, ...TERMINATORS,
  'fneg', 'freeze', 'icmp', 'fcmp', 'select', 'phi', 'call', 'getelementptr', 'extractelement', 'insertelement',
  'shufflevector', 'extractvalue', 'insertvalue', 'alloca', 'load', 'store', 'fence', 'cmpxchg', 'atomicrmw',
];

/** MIR and logs may hold IR too, but one of their own lines comes before it. */
const FIRST_TELLING_LINE =
  /^\uFEFF?(?:[ \t]*(define |declare |target triple)|---|\*\*\* IR Dump|# Machine code|[ \t]*(?:name:|body:|bb\.\d))/m;

const IR_LINE = new RegExp(
  `^\\s*(?:(?:%(?:[\\w.$-]+|"[^"]*") *= *)?(?:\\w*tail )?(?:${IR_OPCODES.join('|')})(?:\\s|$)|define |declare |#dbg_|@\\S+ = )`,
);

export function isIrText(text: string): boolean {
  return FIRST_TELLING_LINE.exec(text)?.[1] !== undefined;
}

export function isIrLine(line: string): boolean {
  return IR_LINE.test(line);
}
