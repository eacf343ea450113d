// What each operand of each mnemonic is for, worked out from the specimens that specimens.cpp prints.
import { spawnSync } from 'node:child_process';
import {
  opcodeSpelling,
  operationsIn,
  registerSpelt,
  registerTextsIn,
} from '../../src/compiler/syntax/assembly/operand-text.ts';
import { GPUS } from '../../src/compiler/target/gpus.ts';
import { opcodeInfo } from '../../src/compiler/target/opcodes.ts';
import { Pool } from './pool.ts';

interface SpecimenOperand {
  readonly index: number;
  readonly register: string;
  readonly name: number;
  readonly type: number;
  readonly isDef: boolean;
  readonly tiedTo: number;
  readonly isEarlyClobber: boolean;
}

export interface Specimen {
  readonly opcode: string;
  readonly text: string;
  readonly operands: readonly SpecimenOperand[];
}

interface Form {
  readonly opcode: string;
  readonly roles: string;
}

/** LLVM's libraries give names and types of operands as bare numbers, which these instructions pin down. */
function cluesIn(specimens: readonly Specimen[]) {
  const operand = (opcode: string, place: number): SpecimenOperand =>
    specimens.find((each) => each.opcode === opcode)!.operands.at(place)!;
  return {
    old: operand('V_MOV_B32_dpp', 1).name,
    earlierResult: operand('V_WRITELANE_B32', -1).name,
    narrowTypes: ['V_ADD_F16_e64', 'V_ADD_U16_e64', 'V_CVT_F32_BF16_e64'].map((opcode) => operand(opcode, 1).type),
  };
}

/** The letters are those of `Role` in src/compiler/syntax/assembly/facts.ts. */
function formsOf({ opcode, text, operands }: Specimen, clues: ReturnType<typeof cluesIn>): [string, Form][] {
  const operandIn = (field: string): SpecimenOperand | undefined => {
    const name = registerSpelt(registerTextsIn(field)[0] ?? '')?.name.slice(1);
    return operands.find(({ register }) => register.toLowerCase() === name);
  };
  const operations = operationsIn(text);
  const printed = new Set(operations.flatMap(({ fields }) => fields.map(operandIn)));
  const hidden = operands.filter((each) => !printed.has(each));
  const isNarrow = ({ type }: SpecimenOperand): boolean => clues.narrowTypes.includes(type);
  const roleOf = (operand: SpecimenOperand | undefined): string => {
    if (!operand) return '-';
    if (!operand.isDef) {
      if (hidden.some(({ index }) => index === operand.tiedTo)) return 'x';
      // The short encoding's second source is a plain register, as wide as its first.
      return isNarrow(operand) || (opcode.endsWith('_e32') && operands.some(isNarrow)) ? 'h' : 'r';
    }
    // Some encodings lack a tie, or a mark, that their pseudo opcode has.
    const pseudo = opcodeInfo(opcode)!.operands;
    const ties = hidden.filter(({ index, name, tiedTo }) =>
      [tiedTo, pseudo[index]?.tiedTo, name === clues.earlierResult && 0].includes(operand.index),
    );
    if (ties.length > 0) return ties.every(({ name }) => name === clues.old) ? 'o' : 'x';
    return operand.isEarlyClobber || pseudo[operand.index].isEarlyClobber ? 'e' : 'w';
  };
  return operations.map(({ mnemonic, fields }) => [
    mnemonic,
    { opcode, roles: fields.map(operandIn).map(roleOf).join('') },
  ]);
}

/** Several opcodes print alike. The one to keep has the least that the text does not show. */
function plainest(mnemonic: string, forms: readonly Form[]): Form {
  const hiddenCount = ({ opcode }: Form): number => opcodeInfo(opcode)!.implied[0].length;
  const isTrue16 = ({ opcode }: Form): number => Number(opcode.includes('_t16'));
  const [form] = forms.toSorted(
    (a, b) => hiddenCount(a) - hiddenCount(b) || isTrue16(a) - isTrue16(b) || a.opcode.length - b.opcode.length,
  );
  const firstRoles = new Set(forms.map(({ roles }) => roles[0]));
  if (mnemonic.includes('atomic') && firstRoles.has('x')) return { ...form, roles: `a${form.roles.slice(1)}` };
  return form;
}

/** The assembler's complaint about a bare mnemonic says whether the GPU has it. */
function lackedBy(gpu: string, features: string, mnemonics: readonly string[]): Set<string> {
  const { stderr } = spawnSync(
    'llvm-mc-22',
    ['-triple=amdgcn', `-mcpu=${gpu}`, `-mattr=${features}`, '-filetype=null'],
    {
      input: mnemonics.join('\n'),
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );
  const complaints = stderr.matchAll(/^<stdin>:(\d+):\d+: error: .*(?:not supported|invalid instruction)/gm);
  return new Set([...complaints].map(([, line]) => mnemonics[Number(line) - 1]));
}

/** The tables that src/compiler/syntax/assembly/facts.ts decodes. */
export function compactMnemonics(specimens: readonly Specimen[]): Record<string, string[]> {
  const clues = cluesIn(specimens);
  const byMnemonic = new Map<string, Form[][]>();
  for (const specimen of specimens.filter(({ opcode }) => opcodeInfo(opcode))) {
    for (const [mnemonic, form] of formsOf(specimen, clues)) {
      if (!byMnemonic.has(mnemonic)) byMnemonic.set(mnemonic, []);
      (byMnemonic.get(mnemonic)![form.roles.length] ??= []).push(form);
    }
  }
  const names = [...byMnemonic.keys()].sort();
  const lacks = GPUS.map(({ name, generation }) =>
    (generation < 11 ? [''] : ['+real-true16', '-real-true16']).map((features) => lackedBy(name, features, names)),
  );
  const gpusWith = (mnemonic: string): string[] =>
    GPUS.filter((_, index) => !lacks[index].every((lacked) => lacked.has(mnemonic))).map(({ name }) => name);
  const gpuSets = new Pool();
  const mnemonics = names.flatMap((mnemonic) => {
    // Some operations can only be the second of a pair, and the assembler does not know them alone.
    const isSecond = mnemonic.startsWith('v_dual_') && gpusWith(mnemonic).length === 0;
    const gpus = gpusWith(isSecond ? 'v_dual_mov_b32' : mnemonic);
    if (gpus.length === 0) return [];
    const forms = byMnemonic.get(mnemonic)!.flatMap((alike) => {
      const { roles, opcode } = plainest(mnemonic, alike);
      const isEcho = opcode.startsWith(opcodeSpelling(mnemonic));
      return `${roles}:${isEcho ? `=${opcode.slice(mnemonic.length)}` : opcode}`;
    });
    return [mnemonic, gpuSets.add(gpus.join(' ')), ...forms].join();
  });
  return { mnemonics, gpuSets: gpuSets.rows };
}
