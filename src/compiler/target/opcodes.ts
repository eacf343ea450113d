import type { Instruction, Opcode } from '../mir/instruction.ts';
import type { OpcodeName, OperandName } from '../mir/names.ts';
import { def, use } from '../mir/operands.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister, Register, RegisterClass } from '../mir/registers.ts';
import { REGISTER_CLASS_NAMES, findRegisterClass } from './class-table.ts';
import { interned, lazy, memoized, numbers, runningSums, words } from './decode.ts';
import { behaviours, families, operandLists, operands, stems, suffixLists } from './generated/opcodes.ts';
import { physicalRegister } from './physical-registers.ts';
import type { Subtarget } from './subtarget.ts';

const PROPERTIES = [
  'isVariadic',
  'variadicOpsAreDefs',
  'isTerminator',
  'isBranch',
  'isIndirectBranch',
  'isBarrier',
  'isReturn',
  'isCall',
  'mayLoad',
  'mayStore',
  'hasSideEffects',
  'isConvergent',
  'mayRaiseFPException',
  'isCommutable',
  'isPseudo',
  'isMetaInstruction',
  'isMoveImmediate',
  'isCompare',
  'isRematerializable',
  'usesCustomInsertionHook',
  'hasExtraSrcRegAllocReq',
  'hasExtraDefRegAllocReq',
  'isAtomicWithResult',
  'isAtomicWithoutResult',
  'isNeverUniform',
] as const;

/** Units and encodings, by the names of AMD's manuals. GLOBAL and SCRATCH are kinds of FLAT. */
const ENCODINGS = [
  'SALU',
  'VALU',
  'SOP1',
  'SOP2',
  'SOPC',
  'SOPK',
  'SOPP',
  'VOP1',
  'VOP2',
  'VOPC',
  'VOP3',
  'VOP3P',
  'VINTRP',
  'SDWA',
  'DPP',
  'TRANS',
  'MUBUF',
  'MTBUF',
  'SMRD',
  'MIMG',
  'VIMAGE',
  'VSAMPLE',
  'EXP',
  'FLAT',
  'GLOBAL',
  'SCRATCH',
  'DS',
  'SPILL',
  'MAI',
  'WMMA',
] as const;

type Traits = Readonly<Record<(typeof PROPERTIES)[number] | (typeof ENCODINGS)[number], boolean>>;

export interface OperandInfo {
  /** Such as `src0_modifiers`. Generic opcodes name none. */
  readonly name: OperandName | undefined;
  /** A `source` takes a register or a constant, `generic` a register with a type, and `unknown` anything. */
  readonly kind: 'register' | 'source' | 'immediate' | 'generic' | 'unknown';
  /** On a use, the index of the def that must get the same register. */
  readonly tiedTo: number | undefined;
  readonly isEarlyClobber: boolean;
  /** Generic operands with the same index have the same type. */
  readonly typeIndex: number | undefined;
  /** One class, or one for each hardware mode. Use `operandClass`. */
  readonly classes: readonly (RegisterClass | undefined)[];
}

export interface OpcodeInfo extends Opcode, Traits {
  readonly defCount: number;
  /** The explicit operands, defs first. */
  readonly operands: readonly OperandInfo[];
  readonly operandNames: readonly (OperandName | undefined)[];
  /** By type index, the first operand of that type. */
  readonly typePositions: readonly number[];
  /** As on wave64: in wave32, instructions have `$vcc_lo` in place of `$vcc`. */
  readonly implicitDefs: readonly PhysicalRegister[];
  readonly implicitUses: readonly PhysicalRegister[];
  /** Those two lists as operands, and the same with every def dead. Use `impliedOperands`. */
  readonly implied: readonly [live: readonly RegisterOperand[], dead: readonly RegisterOperand[]];
  /** A bit for each `Subtarget.encodingProfile`. Use `isAvailable`. */
  readonly encodingProfiles: number;
}

/** What follows from an opcode's name. */
type Identity = Omit<Opcode, keyof Traits>;

const operandByRow = memoized((row: number): OperandInfo => {
  const [name, kind, tiedTo, isEarlyClobber, classes] = operands[row].split(',');
  const isGeneric = kind.startsWith('type');
  return {
    name: name ? (interned(name) as OperandName) : undefined,
    kind: isGeneric ? 'generic' : (interned(kind) as OperandInfo['kind']),
    tiedTo: tiedTo === '-1' ? undefined : Number(tiedTo),
    isEarlyClobber: isEarlyClobber === '1',
    typeIndex: isGeneric ? Number(kind.slice('type'.length)) : undefined,
    classes: numbers(classes).map((id) => findRegisterClass(REGISTER_CLASS_NAMES[id])),
  };
});

const behaviourByRow = memoized(
  (row: number): Omit<OpcodeInfo, keyof Identity | 'operands' | 'operandNames' | 'typePositions'> => {
    const [defCount, traits, defined, used, encodingProfiles] = behaviours[row].split(',');
    const held = words(traits);
    const [implicitDefs, implicitUses] = [defined, used].map((names) => words(names).map(physicalRegister));
    const implied = (isDead: boolean): RegisterOperand[] => [
      ...implicitDefs.map((register) => def(register, { isImplicit: true, isDead })),
      ...implicitUses.map((register) => use(register, { isImplicit: true })),
    ];
    return {
      ...(Object.fromEntries([...PROPERTIES, ...ENCODINGS].map((trait) => [trait, held.includes(trait)])) as Traits),
      defCount: Number(defCount),
      implicitDefs,
      implicitUses,
      implied: [implied(false), implied(true)],
      encodingProfiles: Number(encodingProfiles),
    };
  },
);

// An opcode's name is a stem and a suffix. Stems whose variants are all alike share a family.
const familyByRow = memoized((row: number) => {
  const [suffixList, operandRows, behaviourRows] = families[row].split(',');
  const suffixes = suffixLists[Number(suffixList)].split(' ');
  return { suffixes, operandRows: runningSums(operandRows), behaviourRows: runningSums(behaviourRows) };
});

const familyRowByStem = lazy(() => {
  const rows = runningSums(stems[1]);
  return new Map(words(stems[0]).map((stem, position) => [stem, rows[position]]));
});

const LONGEST_STEM = 80;

/** Not a Map, which compares the characters of every name that it meets on the way. */
const knownOpcodes: Record<string, OpcodeInfo | undefined> = Object.create(null);
let knownCount = 0;

/** For text from outside, or a name that may not exist. `opcodeInfo(text)?.name` is then a checked `OpcodeName`. */
export function opcodeInfo(name: string): OpcodeInfo | undefined {
  return knownOpcodes[name] ?? decodeOpcode(name);
}

/** Every instruction's opcode comes from this file. */
export function infoOf(instruction: Instruction): OpcodeInfo {
  return instruction.description as OpcodeInfo;
}

/** Like `memoized`, for a question about opcodes that is asked of every instruction. */
export function perOpcode<Value>(compute: (name: OpcodeName) => Value): (instruction: Instruction) => Value {
  const known: (Value | undefined)[] = [];
  return ({ description: { slot, name } }) => {
    while (known.length <= slot) known.push(undefined);
    return (known[slot] ??= compute(name));
  };
}

function newOpcode(name: string): Identity {
  return {
    name: interned(name) as OpcodeName,
    slot: knownCount++,
    isGeneric: name.startsWith('G_'),
    isPhi: name === 'G_PHI' || name === 'PHI',
    isDebug: name.startsWith('DBG_'),
    isIntrinsic: name.startsWith('G_INTRINSIC'),
  };
}

function decodeOpcode(name: string): OpcodeInfo | undefined {
  for (let end = Math.min(name.length, LONGEST_STEM); end > 0; end = name.lastIndexOf('_', end - 1)) {
    const row = familyRowByStem().get(name.slice(0, end));
    if (row === undefined) continue;
    const { suffixes, operandRows, behaviourRows } = familyByRow(row);
    const variant = suffixes.indexOf(name.slice(end));
    if (variant < 0) continue;
    const operands = numbers(operandLists[operandRows[variant]]).map(operandByRow);
    const operandNames = operands.map((operand) => operand.name);
    const typePositions: number[] = [];
    operands.forEach(({ typeIndex }, position) => typeIndex !== undefined && (typePositions[typeIndex] ??= position));
    const info = {
      operands,
      operandNames,
      typePositions,
      ...newOpcode(name),
      ...behaviourByRow(behaviourRows[variant]),
    };
    knownOpcodes[info.name] = info;
    return info;
  }
  return undefined;
}

/** Stands for an opcode of another LLVM. Nothing is known of it but what its name says. */
export const foreignOpcode = memoized((name: string): OpcodeInfo => ({
  ...opcodeInfo('KILL')!,
  ...newOpcode(name),
  isMetaInstruction: false,
  hasSideEffects: true,
}));

/** The implicit operands that every instruction with this opcode has. `dead` lists the defs to mark so. */
export function impliedOperands(info: OpcodeInfo, dead?: readonly Register[]): readonly RegisterOperand[] {
  if (!dead) return info.implied[0];
  return dead === info.implicitDefs ? info.implied[1] : partlyDead(info, dead);
}

function partlyDead({ implied: [live, allDead] }: OpcodeInfo, dead: readonly Register[]): RegisterOperand[] {
  return live.map((operand, index) => (dead.includes(operand.register) ? allDead[index] : operand));
}

/** All 26,000, of which 15,000 are image instructions. */
export const opcodeNames = lazy((): readonly OpcodeName[] =>
  [...familyRowByStem()].flatMap(([stem, row]) =>
    familyByRow(row).suffixes.map((suffix) => (stem + suffix) as OpcodeName),
  ),
);

/** Whether the name looks like one GPU's encoding of an instruction. llc has those, and these tables leave them out. */
export function isEncodedOpcode(name: string): boolean {
  return /^(V|S|DS|T?BUFFER|FLAT|GLOBAL|SCRATCH|EXP|LDS)_\w*?(gfx\d|(?<=_)(vi|ci|si)(_|$))/.test(name);
}

export function operandClass(info: OpcodeInfo, index: number, target: Subtarget): RegisterClass | undefined {
  const classes = info.operands[index]?.classes;
  return classes?.[classes.length > 1 ? target.hardwareMode : 0];
}

export function operandIndex(opcode: OpcodeName, name: OperandName): number | undefined {
  const index = opcodeInfo(opcode)?.operandNames.indexOf(name) ?? -1;
  return index < 0 ? undefined : index;
}

/** Whether the GPU's generation has an encoding for the opcode. It may still need a feature that the GPU lacks. */
export function isAvailable(opcode: OpcodeName, target: Subtarget): boolean {
  return (((opcodeInfo(opcode)?.encodingProfiles ?? 0) >> target.encodingProfile) & 1) === 1;
}
