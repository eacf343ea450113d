// Registers do not say whether they hold integers, floats, masks or addresses. The instructions around them do.
import { isNoaliasArgument, originsOf } from '../analysis/ir-origins.ts';
import { dwordsOf, singleRegistersOf } from '../analysis/accesses.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { MemoryOperand } from '../mir/memory.ts';
import type { OperandName } from '../mir/names.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand, RegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { AddressSpace } from '../mir/types.ts';
import { infoOf } from '../target/opcodes.ts';
import { subRegisterIndexByNumber } from '../target/sub-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { Dword } from './dword.ts';
import { kernelArgumentsOf } from './kernel-arguments.ts';
import { kindOfOperand, readingOf } from './opcode-kinds.ts';
import { named } from './semantics/meaning.ts';

/** The result is one of the sources. */
const CHOOSES =
  /^(COPY|(G_)?PHI|G_(BITCAST|FREEZE|SELECT|INTTOPTR|PTRTOINT|ASSERT_ALIGN|AMDGPU_READANYLANE|SHUFFLE_VECTOR))$|^(A?V|S)_(MOV(REL[SD])?|CNDMASK|CSELECT|SWAP|READFIRSTLANE|ACCVGPR_\w+)_B|\.readfirstlane$/;
/** The results are the sources, end to end. */
const REGROUPS = /^G_((UN)?MERGE_VALUES|BUILD_VECTOR|CONCAT_VECTORS)$/;
/** The last register is an index, unless M0 is. */
const INDEXES = /^G_(EXTRACT|INSERT)_VECTOR_ELT$|_INDIRECT_REG_/;
/** These work on masks as well as on integers. */
const SCALAR_LOGIC = /^S_(N?AND|N?OR|XN?OR|ANDN2|ORN2|NOT)(_SAVEEXEC)?_B/;

/** One pass in layout order. A physical register holds what the nearest instruction above wrote. */
export class ValueKinds {
  /** By their offset in bytes, the dwords of a kernel's arguments that are declared or loaded. */
  readonly arguments = new Map<number, Dword>();
  /** What is loaded from anywhere else. */
  readonly loaded: Dword[] = [];
  private readonly current = new Map<Register, Dword[]>();
  private readonly inputs = new Map<Register, Dword>();
  private readonly written = new Map<Instruction, Map<Register, Dword[]>>();
  private readonly stored = new Map<Instruction, Dword[]>();
  /** For the low dword of an address in the kernel's arguments. */
  private readonly argumentOffsets = new Map<Dword, number>();
  private readonly segment: readonly Dword[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly target: Subtarget,
  ) {
    const segment = fn.info.arguments.kernargSegmentPtr?.register;
    this.segment = segment ? this.dwordsIn(segment) : [];
    this.segment.forEach((dword, place) => dword.note(readingOf('address', place), 'made'));
    if (segment) this.argumentOffsets.set(this.segment[0], 0);
    for (const { offset, reading, isApart } of kernelArgumentsOf(fn, target)) {
      if (reading) this.argumentAt(offset).note(reading, 'made');
      this.argumentAt(offset).isApart = isApart;
    }
    for (const instruction of fn.instructions) if (!instruction.isDebug) this.visit(instruction);
  }

  /** What a single register holds at the start. */
  input(register: PhysicalRegister): Dword {
    return this.inputs.get(register) ?? new Dword();
  }

  /** What `instruction` leaves in a virtual register or a single physical one; without it, what is there at the end. */
  heldIn(register: Register, instruction?: Instruction): readonly Dword[] {
    return (instruction && this.written.get(instruction)?.get(register)) ?? this.dwordsIn(register);
  }

  storedBy(instruction: Instruction): readonly Dword[] {
    return this.stored.get(instruction) ?? [];
  }

  private argumentAt(offset: number): Dword {
    if (!this.arguments.has(offset)) this.arguments.set(offset, new Dword());
    return this.arguments.get(offset)!;
  }

  private dwordsIn(register: Register): Dword[] {
    if (!register.isVirtual && register.file === 'exec') {
      const mask = new Dword();
      mask.note(readingOf('mask', 0), 'made');
      return [mask, mask];
    }
    if (!register.isVirtual && (register.count > 1 || register.half))
      return singleRegistersOf(register).flatMap((single) => this.dwordsIn(single));
    if (!this.current.has(register)) {
      const dwords = Array.from({ length: dwordsOf(register, this.target) }, () => new Dword());
      this.current.set(register, dwords);
      if (!register.isVirtual) this.inputs.set(register, dwords[0]);
      else if (register.type?.element.isPointer) {
        const size = Math.ceil(register.type.element.bits / 32);
        dwords.forEach((dword, index) => dword.note(readingOf('address', index % size), 'made'));
        dwords[0].isApart = register.type.addressSpace === AddressSpace.constant;
      }
    }
    return this.current.get(register)!;
  }

  private dwordsOf(operand: Operand | undefined): Dword[] {
    if (!isRegisterOperand(operand)) return [];
    const { offset = 0, bits = Infinity } = operand.subRegister ?? {};
    return this.dwordsIn(operand.register).slice(offset >> 5, Math.ceil((offset + bits) / 32));
  }

  private define(instruction: Instruction, operand: RegisterOperand): Dword[] {
    if (!operand.register.isVirtual) {
      const written = this.written.get(instruction) ?? new Map<Register, Dword[]>();
      this.written.set(instruction, written);
      for (const single of singleRegistersOf(operand.register)) {
        this.current.set(single, [new Dword()]);
        written.set(single, this.current.get(single)!);
      }
    }
    return this.dwordsOf(operand);
  }

  private visit(instruction: Instruction): void {
    const { operands, operation, defCount } = instruction;
    const isExplicit = (operand: Operand): boolean => isRegisterOperand(operand) && !operand.isImplicit;
    const dwords = operands.map((operand, index) =>
      index >= defCount && isExplicit(operand) ? this.dwordsOf(operand) : [],
    );
    for (const operand of operands.slice(defCount)) {
      if (!isRegisterOperand(operand) || !operand.isImplicit || operand.register.isVirtual) continue;
      if (operand.register.file !== 'vcc') continue;
      for (const dword of operand.isDef ? this.define(instruction, operand) : this.dwordsOf(operand))
        dword.note(readingOf('mask', 0), operand.isDef ? 'made' : 'used');
    }
    for (let index = 0; index < defCount; index++)
      dwords[index] = this.define(instruction, instruction.operand(index, 'register'));

    const noteKinds = (isNoted: (index: number) => boolean, resultRole: 'made' | 'used' = 'made'): void =>
      dwords.forEach((each, index) => {
        const kind = each.length > 0 && isNoted(index) && kindOfOperand(instruction, index);
        if (!kind || (operands[index] as RegisterOperand).register.type?.element.isPointer) return;
        each.forEach((dword, place) => dword.note(readingOf(kind, place), index < defCount ? resultRole : 'used'));
      });
    const joinToResult = (source: readonly Dword[], start = 0): void =>
      source.forEach((dword, place) => dwords[0][start + place]?.join(dword));

    const element = operation === 'G_EXTRACT_VECTOR_ELT' ? instruction.register(2).definition : undefined;
    if (operation === 'llvm.amdgcn.kernarg.segment.ptr') {
      joinToResult(this.segment);
      this.argumentOffsets.set(dwords[0][0], 0);
    } else if (element?.opcode === 'G_CONSTANT' && instruction.type(0).bits % 32 === 0) {
      joinToResult(dwords[1].slice(Number(element.immediate(1)) * dwords[0].length));
    } else if (CHOOSES.test(operation)) {
      const condition = operation === 'G_SELECT' ? 1 : infoOf(instruction).operandNames.indexOf('src2');
      dwords.forEach((source, index) => index !== condition && joinToResult(source));
      noteKinds((index) => index === condition);
      if (operation === 'COPY' || operation === 'G_ASSERT_ALIGN') this.moveAddress(dwords[1][0], dwords[0][0], 0);
    } else if (REGROUPS.test(operation)) {
      const [results, sources] = [dwords.slice(0, defCount).flat(), dwords.slice(defCount).flat()];
      results.forEach((dword, place) => dword.join(sources[Math.floor((place * sources.length) / results.length)]));
    } else if (operation === 'REG_SEQUENCE' || operation === 'INSERT_SUBREG') {
      dwords.forEach((source, index) => index > 0 && joinToResult(source, subRegisterStart(operands[index + 1])));
    } else if (INDEXES.test(operation)) {
      const index = operation.includes('MOVREL') ? -1 : dwords.findLastIndex(({ length }) => length > 0);
      const values = dwords.filter(({ length }, each) => length > 0 && each !== index);
      const element = values.reduce((a, b) => (b.length < a.length ? b : a), dwords[0]);
      for (const value of values) value.forEach((dword, place) => dword.join(element[place % element.length]));
      dwords[index]?.[0].note(readingOf('integer', 0), 'used');
    } else if (operation === 'G_PTR_ADD') {
      joinToResult(dwords[1]);
      noteKinds((index) => index === 2);
      const offset = instruction.register(2).definition;
      if (offset?.opcode === 'G_CONSTANT') this.moveAddress(dwords[1][0], dwords[0][0], Number(offset.immediate(1)));
    } else if (SCALAR_LOGIC.test(operation)) {
      if (operation.includes(`_B${this.target.waveSize}`)) dwords.forEach((source) => joinToResult(source));
      if (operation.includes('SAVEEXEC')) dwords[0].forEach((dword) => dword.note(readingOf('mask', 0), 'made'));
      noteKinds(() => true, 'used');
    } else if (!operation.endsWith('IMPLICIT_DEF')) {
      noteKinds(() => true);
      this.visitAccess(instruction, dwords);
    }
  }

  private moveAddress(from: Dword, to: Dword, bytes: number): void {
    if (this.argumentOffsets.has(from)) this.argumentOffsets.set(to, this.argumentOffsets.get(from)! + bytes);
  }

  private isThroughNoalias({ base }: MemoryOperand): boolean {
    const { symbol, values } = this.fn.ir;
    const address = base && values.get(base.text)?.local;
    return !!symbol && !!address && originsOf(address).some((origin) => isNoaliasArgument(symbol, origin));
  }

  private visitAccess(instruction: Instruction, dwords: readonly Dword[][]): void {
    const { mayLoad, mayStore, operandNames, isGeneric, SMRD } = infoOf(instruction);
    const first = (...names: OperandName[]): Dword[] =>
      names.map((name) => dwords[operandNames.indexOf(name)]).find((each) => each?.length) ?? [];
    if (mayStore)
      this.stored.set(instruction, isGeneric ? (dwords[instruction.defCount * 2] ?? []) : first('vdata', 'data0'));
    const [address] = isGeneric ? (dwords[1] ?? []) : first('sbase', 'saddr', 'vaddr', 'addr');
    if (address && instruction.memory.some((operand) => this.isThroughNoalias(operand))) address.isApart = true;
    if (!mayLoad || instruction.defCount === 0) return;

    const start = address && this.argumentOffsets.get(address);
    if (start !== undefined) {
      const offset = named(instruction, 'offset');
      const bytes = offset?.kind === 'immediate' ? Number(offset.value) * (this.target.generation < 8 ? 4 : 1) : 0;
      dwords[0].forEach((dword, place) => dword.join(this.argumentAt(((start + bytes) & ~3) + 4 * place)));
      return;
    }
    this.loaded.push(...dwords[0]);
    address?.loaded.push(...dwords[0]);
    const isPromised = instruction.memory.some(({ isInvariant, metadata }) => isInvariant || 'alias.scope' in metadata);
    if (address && (SMRD || isPromised)) address.isApart = true;
  }
}

/** In dwords. 0 for an operand that is no sub-register index. */
function subRegisterStart(operand: Operand | undefined): number {
  if (operand?.kind === 'subRegisterIndex') return operand.index.offset >> 5;
  return operand?.kind === 'immediate' ? (subRegisterIndexByNumber(Number(operand.value))?.offset ?? 0) >> 5 : 0;
}
