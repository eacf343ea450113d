// What one instruction reads and writes, as far as its own text says.
import type { PhysicalRegister } from '../../mir/registers.ts';
import { opcodeInfo } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';
import { EXEC, halfOf, VCC } from '../../target/physical-registers.ts';
import { quote, ReadError, suggestionFor } from '../diagnostics.ts';
import type { Diagnostic } from '../diagnostics.ts';
import { lookUp, mnemonicNames } from './facts.ts';
import type { Form, Known, Role } from './facts.ts';
import { operationsIn, registerSpelt, registerTextsIn } from './operand-text.ts';
import type { Operation } from './operand-text.ts';
import type { WrittenInstruction } from './statements.ts';

export interface Effects {
  readonly opcode: OpcodeInfo;
  readonly operations: readonly Operation[];
  readonly reads: readonly PhysicalRegister[];
  readonly writes: readonly PhysicalRegister[];
  /** Its results are written before all of its sources are read. */
  readonly clobbersEarly: boolean;
  /** Those that the opcode implies, as on wave64. */
  readonly impliedReads: readonly PhysicalRegister[];
  readonly impliedWrites: readonly PhysicalRegister[];
  /** One for each operation. Undefined for one that LLVM 22 lacks. */
  readonly facts: readonly (Known | undefined)[];
}

const SYMBOLIC_REGISTER = /(?<![\w.$])(?:[sva]|acc)\[[^\]]{0,200}[^\]\d: ][^\]]{0,200}\]/;
const RETURNS = /\b(?:glc|sc0|TH_ATOMIC_\w*RETURN|TH_ATOMIC_CASCADE_RT)\b/;
/** The halves of a register are operands of their own to these, which say which by their name. */
const HALF_RESULT = /_d16|_mix(?:lo|hi)_/;
const NARROW_STORE = /_(?:store|write)\w*_(?:short|byte|b16|b8)(?:_d16_hi)?$/;
/** LLVM leaves out that these keep the old value when SCC is clear. */
const CONDITIONAL_MOVE = /^s_cmovk?_/;
const MOST_SUGGESTIONS = 10;

/** Throws a `ReadError` for a register that no GPU has. */
export function effectsOf(instruction: WrittenInstruction): Effects {
  const operations = operationsIn(instruction.text);
  const facts = operations.map(lookUp);
  const forms = operations.map((operation, index) => facts[index] ?? assumedForm(operation));
  const [reads, writes]: PhysicalRegister[][] = [[], []];
  operations.forEach((operation, index) => {
    const { opcode, roles } = forms[index];
    operation.fields.forEach((field, place) => {
      for (const text of registerTextsIn(field)) {
        const register = registerSpelt(text);
        if (!register) throw new ReadError(`there is no register ${quote(text)}`, instruction.span);
        // The short encodings spell out the VCC that they imply.
        if (roles[place] === '-' && register.file === 'vcc' && opcode.implicitDefs.includes(VCC)) continue;
        const [read, written] = partsUsed(register, roles[place] ?? 'r', operation, opcode);
        if (read) reads.push(read);
        if (written) writes.push(written);
      }
    });
  });
  return {
    opcode: forms[0].opcode,
    operations,
    reads,
    writes,
    clobbersEarly: forms.some(({ roles }) => roles.includes('e')),
    impliedReads: forms.flatMap(({ opcode }) => opcode.implicitUses),
    impliedWrites: forms.flatMap(({ opcode }) => opcode.implicitDefs),
    facts,
  };
}

function assumedForm({ mnemonic }: Operation): Form {
  const hasResult = !/store|write|^exp|^s_(?:wait|cmp|bitcmp|c?branch|set|send)/.test(mnemonic);
  return { opcode: opcodeInfo('INLINEASM')!, roles: hasResult ? ['w'] : [] };
}

type Parts = readonly [read?: PhysicalRegister, written?: PhysicalRegister];

function partsUsed(register: PhysicalRegister, role: Role, operation: Operation, opcode: OpcodeInfo): Parts {
  const { mnemonic, fields } = operation;
  const modifiers = fields.at(-1)!;
  const half = (isHigh: boolean): PhysicalRegister =>
    register.file === 'vgpr' && register.count === 1 && !register.half
      ? halfOf(register, isHigh ? 'hi16' : 'lo16')
      : register;
  const both: Parts = [register, register];
  switch (role) {
    case 'h':
      return [modifiers.includes('op_sel') ? register : half(false)];
    case 'a':
      return RETURNS.test(modifiers) ? both : [register];
    case 'o':
      return /\bdpp8:/.test(modifiers) || fillsEveryLane(modifiers) ? [undefined, register] : both;
    case 'x':
      return HALF_RESULT.test(mnemonic) && register.count === 1 ? [undefined, half(/hi/.test(mnemonic))] : both;
    case 'w':
    case 'e': {
      if (opcode.MUBUF && /\blds\b/.test(modifiers)) return [];
      if (CONDITIONAL_MOVE.test(mnemonic) || /\b(?:tfe|lwe)\b/.test(modifiers)) return both;
      if (register.file !== 'vgpr') return [undefined, register];
      const part = /\bdst_unused:UNUSED_PRESERVE/.test(modifiers) && /\bdst_sel:(WORD_1|WORD_0|BYTE)/.exec(modifiers);
      if (part) return part[1] === 'BYTE' ? both : [undefined, half(part[1] === 'WORD_1')];
      return [undefined, selectsHighResult(operation, opcode) ? half(true) : register];
    }
    default: {
      const isData = NARROW_STORE.test(mnemonic) && registerTextsIn(fields[dataPlace(opcode)] ?? '')[0];
      const isAlsoAddress = fields.filter((field) => registerTextsIn(field)[0] === isData).length > 1;
      return [
        isData && !isAlsoAddress && registerSpelt(isData) === register ? half(mnemonic.endsWith('_hi')) : register,
      ];
    }
  }
}

function dataPlace({ MUBUF }: OpcodeInfo): number {
  return MUBUF ? 0 : 1;
}

/** With `bound_ctrl`, a lane whose source is missing reads 0 and is written all the same. */
function fillsEveryLane(modifiers: string): boolean {
  const masks = [...modifiers.matchAll(/\b(?:row|bank)_mask:(\w+)/g)];
  return /\bbound_ctrl:/.test(modifiers) && masks.every(([, mask]) => Number(mask) === 15);
}

/** After one entry for each source, `op_sel` has one for a 16-bit result. */
function selectsHighResult({ mnemonic, fields }: Operation, { VOP3P }: OpcodeInfo): boolean {
  const entries = /\bop_sel:\[([01, ]+)\]/.exec(fields.at(-1)!)?.[1].split(',');
  const isNarrow =
    /^v_(?!pk_|pack_|cvt_pk)[a-z\d_]*?_(?:[fiub]|bf)16(?:_|$)/.test(mnemonic) && !/_[fiu]32_/.test(mnemonic);
  return isNarrow && !VOP3P && entries?.length === fields.length && entries.at(-1)!.trim() === '1';
}

export function writesExec({ writes, impliedWrites }: Effects): boolean {
  return impliedWrites.includes(EXEC) || writes.some(({ file }) => file === 'exec');
}

/** A register that is given by an expression, if the instruction has one. */
export function symbolicRegisterIn({ text }: WrittenInstruction): string | undefined {
  return SYMBOLIC_REGISTER.exec(text)?.[0];
}

/** One warning for each mnemonic that the tables lack. */
export function unknownMnemonics(effects: ReadonlyMap<WrittenInstruction, Effects>): Diagnostic[] {
  const warnings = new Map<string, Diagnostic>();
  for (const [{ span }, { operations, facts }] of effects) {
    operations.forEach((operation, index) => {
      const { mnemonic } = operation;
      if (facts[index] || warnings.has(mnemonic)) return;
      const assumed =
        assumedForm(operation).roles.length > 0 ? 'write its first operand and read the rest' : 'only read';
      const suggestion = warnings.size < MOST_SUGGESTIONS ? suggestionFor(mnemonic, mnemonicNames()) : '';
      const message = `LLVM 22 has no instruction ${quote(mnemonic)}, so the figures take it to ${assumed}${suggestion || '.'}`;
      warnings.set(mnemonic, { severity: 'warning', message, span });
    });
  }
  return [...warnings.values()];
}
