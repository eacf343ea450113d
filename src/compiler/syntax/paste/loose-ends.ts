// An excerpt reads values that it does not define, and defines values whose users were left behind.
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { def, immediate, isRegisterOperand, use } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { PhysicalRegister, VirtualRegister } from '../../mir/registers.ts';
import { S32 } from '../../mir/types.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';
import { infoOf, opcodeInfo } from '../../target/opcodes.ts';
import { tuple, TUPLE_WIDTHS } from '../../target/physical-registers.ts';
import { bankOf } from '../../target/register-classes.ts';
import type { Diagnostic } from '../diagnostics.ts';

/** How many registers of each file every GPU that has the file can give. */
const FILE_SIZES: Readonly<Record<string, number | undefined>> = { sgpr: 80, vgpr: 256, agpr: 256 };
const MOST_NAMED = 5;

function listed(registers: readonly VirtualRegister[]): string {
  const more = registers.length - MOST_NAMED;
  return registers.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Defines each source that has no definition, by a copy from a register that the code does not name. */
export function standInForSources(fn: MachineFunction): Diagnostic[] {
  const { instructions } = fn;
  const isRead = (register: VirtualRegister): boolean =>
    register.users.some(({ operands }) =>
      operands.some((operand) => isRegisterOperand(operand) && operand.register === register && !operand.isUndef),
    );
  const sources = fn.registers.filter((register) => !register.definition && register.useCount > 0 && isRead(register));
  if (sources.length === 0) return [];
  instructions.forEach(shareTypes);

  const [entry] = fn.blocks;
  const place = entry.firstNonPhi;
  const take = freeRegisters(instructions);
  const known = sources.filter(({ type, registerClass }) => type ?? registerClass);
  for (const register of known) {
    const emit = (opcode: string, ...operands: Operand[]): void => {
      const instruction = fn.createInstruction(opcodeInfo(opcode)!, operands);
      instruction.span = register.users[0].span;
      fn.insert(instruction, entry, place);
    };
    const { type, registerClass, bits } = register;
    const isNarrow = !registerClass && type!.isScalar && bits < 32;
    const physical = take(bankOf(register) ?? 'vgpr', isNarrow ? 1 : bits / 32);
    if (!physical) {
      emit(registerClass ? 'IMPLICIT_DEF' : 'G_IMPLICIT_DEF', def(register));
      continue;
    }
    entry.liveIns = [...entry.liveIns, { register: physical }];
    const whole = isNarrow ? Object.assign(fn.createRegister(), { type: S32, bank: register.bank }) : register;
    emit('COPY', def(whole), use(physical));
    if (isNarrow) emit('G_TRUNC', def(register), use(whole));
  }
  if (known.length === 0) return [];
  const guess = known.every(bankOf) ? '' : '. A value with no bank is taken to differ between lanes';
  const message = `nothing here defines ${listed(known)}, so stand-ins do${guess}`;
  return [{ severity: 'warning', message, span: known[0].users[0].span!, functionName: fn.name }];
}

/** Of the operands that must share a type, llc prints it on only one. */
function shareTypes(instruction: Instruction): void {
  const { operands, typePositions } = infoOf(instruction);
  operands.forEach(({ typeIndex }, index) => {
    if (typeIndex === undefined) return;
    const [first, operand] = [instruction.operands[typePositions[typeIndex]], instruction.operands[index]];
    if (isRegisterOperand(first) && isRegisterOperand(operand) && operand.register.isVirtual)
      operand.register.type ??= first.register.type;
  });
}

function freeRegisters(
  instructions: readonly Instruction[],
): (file: string, count: number) => PhysicalRegister | undefined {
  const next = new Map<string, number>();
  for (const { register } of instructions.flatMap(({ operands }) => operands.filter(isRegisterOperand))) {
    if (!register.isVirtual)
      next.set(register.file, Math.max(next.get(register.file) ?? 0, register.first + register.count));
  }
  return (file, count) => {
    const alignment = count > 2 ? 4 : count;
    const first = Math.ceil((next.get(file) ?? 0) / alignment) * alignment;
    if (!TUPLE_WIDTHS.includes(count) || first + count > (FILE_SIZES[file] ?? 0)) return undefined;
    next.set(file, first + count);
    return tuple(file, first, count);
  };
}

/** In code with no return, generic results that nothing reads get a reader, or the first pass would remove them. */
export function keepResultsAlive(fn: MachineFunction): Diagnostic[] {
  const { instructions } = fn;
  if (instructions.some((instruction) => infoOf(instruction).isReturn)) return [];
  const unused = instructions.flatMap(({ operands, defCount, isGeneric }) =>
    operands.slice(0, defCount).flatMap((operand) => {
      if (!isRegisterOperand(operand) || operand.isDead || !operand.register.isVirtual) return [];
      const { register } = operand;
      return register.useCount === 0 && (isGeneric || !register.registerClass) ? register : [];
    }),
  );
  for (const [block, registers] of groupedByBlock(unused)) {
    const uses = registers.map((register) => use(register, { isImplicit: true }));
    const reader = fn.createInstruction(opcodeInfo('S_NOP')!, [immediate(0), ...uses]);
    reader.span = registers.at(-1)!.definitions[0].span;
    fn.insert(reader, block, firstTerminator(block));
  }
  if (unused.length === 0) return [];
  const message = `nothing here reads ${listed(unused)}, so an S_NOP is added that does`;
  return [{ severity: 'note', message, span: unused[0].definitions[0].span!, functionName: fn.name }];
}

function groupedByBlock(registers: readonly VirtualRegister[]): Map<Block, VirtualRegister[]> {
  const groups = new Map<Block, VirtualRegister[]>();
  for (const register of registers) {
    const block = register.definitions[0].block!;
    if (!groups.has(block)) groups.set(block, []);
    groups.get(block)!.push(register);
  }
  return groups;
}
