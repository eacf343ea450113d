// What the matcher knows of an instruction, in any language.
import { dwordsOf } from '../../analysis/accesses.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import type { IrRow } from '../../syntax/ir/rows.ts';
import { printMemoryOperand } from '../../syntax/mir/print/memory.ts';
import { infoOf, perOpcode } from '../../target/opcodes.ts';
import { NO_REGISTER } from '../../target/physical-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

/** A register, a part of one, or a slot of the stack. */
export interface Place {
  /** Undefined where the other side may have another name for it. */
  readonly name: string | undefined;
  /** Its dwords, each by a name of its own. */
  readonly units: readonly string[];
  /** It is not reused for unrelated values, as a physical register is. */
  readonly isVirtual: boolean;
}

export interface Item {
  readonly id: number;
  readonly opcode: string;
  /** The opcode without its encoding. */
  readonly family: string;
  readonly constants: string;
  readonly memory: string;
  readonly writes: readonly Place[];
  readonly reads: readonly Place[];
  /** It passes on what it reads, dword for dword. */
  readonly isMove: boolean;
  readonly isTerminator: boolean;
  /** Its place in the user's source, if known. */
  readonly location?: string;
}

export interface OutlineOptions {
  /** Both sides are from one run of a compiler, so a virtual register that both have is the same one. */
  readonly keepsNames: boolean;
  readonly locations?: ReadonlyMap<number, string>;
}

const ENCODING = /_(?:e32|e64|sdwa|dpp8?|term|t16|fake16|vgprcd|mac|soft|gfx\d+)(?=_|$)/g;
const MOVE =
  /^(?:(?:PRED_|WWM_)?COPY|(?:G_)?PHI|REG_SEQUENCE|G_(?:UN)?MERGE_VALUES|[SV]_MOV_B(?:32|64)|V_ACCVGPR_|SI_SPILL_\w+_(?:SAVE|RESTORE))/;
const MOST_UNITS = 32;

const familyOf = perOpcode((name) =>
  name.replace(ENCODING, '').replace(/^V_(?:FMA|MA)(?:C|AK|MK)_/, (start) => (start[2] === 'F' ? 'V_FMA_' : 'V_MAD_')),
);
const mayMove = perOpcode((name) => MOVE.test(name));

export function outlineOf(fn: MachineFunction, target: Subtarget, { keepsNames, locations }: OutlineOptions): Item[] {
  const places = new Map<RegisterOperand, Place>();
  const placeOf = (operand: RegisterOperand): Place => {
    if (!places.has(operand)) places.set(operand, registerPlace(operand, target, keepsNames));
    return places.get(operand)!;
  };
  return fn.instructions.map((instruction) => itemOf(instruction, placeOf, locations?.get(instruction.id)));
}

function itemOf(instruction: Instruction, placeOf: (operand: RegisterOperand) => Place, location?: string): Item {
  const { id, opcode, operands, memory } = instruction;
  const info = infoOf(instruction);
  const [writes, reads, constants]: [Place[], Place[], string[]] = [[], [], []];
  const slot = memory[0]?.base?.text.startsWith('%stack.') ? memory[0].base.text : undefined;
  for (const operand of operands) {
    if (operand.kind !== 'register') constants.push(constantText(operand));
    else if (operand.register !== NO_REGISTER && (!operand.isImplicit || opcode === 'BUNDLE'))
      (operand.isDef ? writes : reads).push(placeOf(operand));
  }
  if (slot) {
    const first = Math.floor(memory[0].offset / 4);
    const units = unitsOf(slot, first, Math.ceil((memory[0].type?.bits ?? 32) / 32));
    (memory[0].isStore ? writes : reads).unshift({ name: slot, units, isVirtual: false });
  }
  return {
    id,
    opcode,
    family: familyOf(instruction),
    constants: constants.filter(Boolean).sort().join(),
    memory: memory
      .map(printMemoryOperand)
      .join()
      .replace(/, !\S+ !\d+|"amdgpu-[\w-]+" |(?<=%stack\.)\d+/g, ''),
    writes,
    reads,
    isMove: mayMove(instruction) && reads.length > 0,
    isTerminator: info.isTerminator,
    location,
  };
}

/** Empty for what passes change in passing: the zeros of one encoding, and the numbers of blocks and slots. */
function constantText(operand: Exclude<Operand, RegisterOperand>): string {
  switch (operand.kind) {
    case 'immediate':
    case 'integer':
      return operand.value === 0n ? '' : String(operand.value);
    case 'float':
      return String(operand.pattern);
    case 'intrinsic':
    case 'predicate':
    case 'global':
    case 'symbol':
      return operand.name;
    case 'opaque':
      return operand.text;
    default:
      return '';
  }
}

function registerPlace({ register, subRegister }: RegisterOperand, target: Subtarget, keepsNames: boolean): Place {
  if (!register.isVirtual)
    return { name: register.name, units: unitsOf(register.file, register.first, register.count), isVirtual: false };
  const units = subRegister
    ? unitsOf(register.name, Math.floor(subRegister.offset / 32), Math.ceil(subRegister.bits / 32))
    : unitsOf(register.name, 0, dwordsOf(register, target));
  return { name: keepsNames ? `${register.name}.${subRegister?.name ?? ''}` : undefined, units, isVirtual: true };
}

function unitsOf(whole: string, first: number, count: number): string[] {
  const units: string[] = [];
  for (let unit = 0; unit < Math.min(count || 1, MOST_UNITS); unit++) units.push(`${whole}:${first + unit}`);
  return units;
}

const IR_NAME = /%(?:"[^"]*"|[\w.$-]+)/g;

/** Values that have only a number are numbered afresh in each dump. */
export function irOutlineOf(rows: readonly IrRow[]): Item[] {
  const placeOf = (name: string): Place => ({
    name: /^%\d/.test(name) ? undefined : name,
    units: [name],
    isVirtual: true,
  });
  return rows.map(({ id, text }) => {
    const [, result, rest] = /^(?:(%\S+) = )?(?:tail )?(.*)/.exec(text)!;
    const label = /^(\S+):$/.exec(text)?.[1];
    const opcode = label ? 'label' : /^\S*/.exec(rest)![0];
    const names = (rest.match(IR_NAME) ?? []).map(placeOf);
    const written = label ? `%${label}` : result;
    const [writes, reads] = opcode === 'define' ? [names, []] : [written ? [placeOf(written)] : [], names];
    return {
      id,
      opcode,
      family: opcode === 'call' ? (/@[^(]*/.exec(rest)?.[0] ?? opcode) : opcode,
      constants: label || opcode === 'define' ? '' : rest.replace(IR_NAME, '%').replace(/, !.*/, ''),
      memory: '',
      writes,
      reads,
      isMove: false,
      isTerminator: /^(?:br|ret|switch|unreachable)$/.test(opcode),
    };
  });
}
