// Every way to spoil one line of a program by one small change.

export type Change = 'opcode' | 'predicate' | 'constant' | 'operand order';

export interface Mutant {
  readonly change: Change;
  readonly text: string;
  /** The line before and after. */
  readonly description: string;
}

/** Any word may stand in for another of its group. */
const OPCODES = [
  'G_ADD G_SUB G_MUL G_AND G_OR G_XOR G_SMIN G_SMAX G_UMIN G_UMAX',
  'G_SHL G_LSHR G_ASHR',
  'G_FADD G_FSUB G_FMUL',
  'G_FNEG G_FABS G_CTPOP',
  'G_SITOFP G_UITOFP',
  'G_FPTOSI G_FPTOUI',
  'G_SEXT G_ZEXT',
  'V_ADD_U32_e32 V_SUB_U32_e32 V_SUBREV_U32_e32 V_XOR_B32_e32 V_OR_B32_e32 V_AND_B32_e32',
  'V_MOV_B32_e32 V_NOT_B32_e32 V_BFREV_B32_e32',
  'S_XOR_B64 S_OR_B64 S_AND_B64 S_ANDN2_B64',
  'S_AND_SAVEEXEC_B64 S_OR_SAVEEXEC_B64 S_XOR_SAVEEXEC_B64',
  'S_MUL_I32 S_MUL_HI_U32 S_MUL_HI_I32',
  'SI_RETURN SI_RETURN_TO_EPILOG',
].map((group) => group.split(' '));

const spelt = (names: string, spell: (name: string) => string): string[] => names.split(' ').map(spell);

const PREDICATES = [
  spelt('eq ne ult ule ugt uge slt sle sgt sge', (name) => `intpred(${name})`),
  spelt('oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno', (name) => `floatpred(${name})`),
  spelt('EQ_U NE_U LT_U LE_U GT_U GE_U LT_I', (name) => `V_CMP_${name}32_e32`),
];

function replacements(line: string, groups: readonly string[][]): string[] {
  const words = line.split(/[\s,]+/);
  return groups.flatMap((group) => {
    const word = group.find((each) => words.includes(each));
    return word ? group.filter((other) => other !== word).map((other) => line.replace(word, other)) : [];
  });
}

function withOtherConstants(line: string): string[] {
  const [, start, number, end] =
    /^(.*(?:G_CONSTANT i\d+|_e32|_IMM \S+,) |\s*i32 )(-?\d+)(\b.*)$/.exec(line) ??
    /^(.*G_FCONSTANT float )(\S+)()$/.exec(line) ??
    [];
  if (!start) return [];
  const value = Number(number);
  const others = [...new Set([value + 1, value - 1, 2 * value, -value, 0])].filter((other) => other !== value);
  return others.map((other) => start + (start.includes('float') ? other.toFixed(2) : other) + end);
}

function withOperandsSwapped(line: string): string[] {
  const [, start, list, end] = /^(.* = \w+ )(.*?)((?:, implicit.*| ::.*)?)$/.exec(line) ?? [];
  const operands = list?.split(', ') ?? [];
  return operands.slice(1).flatMap((second, index) => {
    const first = operands[index];
    if (first === second || first.includes('pred(')) return [];
    return start + operands.toSpliced(index, 2, second, first).join(', ') + end;
  });
}

/** Some are not valid MIR, and some do what the program does. */
export function mutantsOf(text: string): Mutant[] {
  const lines = text.split('\n');
  return lines.flatMap((line, index) => {
    const changed: Record<Change, string[]> = {
      opcode: replacements(line, OPCODES),
      predicate: replacements(line, PREDICATES),
      constant: withOtherConstants(line),
      'operand order': withOperandsSwapped(line),
    };
    return (Object.keys(changed) as Change[]).flatMap((change) =>
      changed[change].map((other) => ({
        change,
        text: lines.with(index, other).join('\n'),
        description: `${line.trim()}  =>  ${other.trim()}`,
      })),
    );
  });
}
