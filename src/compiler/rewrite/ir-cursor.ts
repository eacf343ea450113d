// Builds instructions of LLVM IR at one place.
import { NO_ATTRIBUTES, PLAIN_SIGNATURE } from '../ir/attributes.ts';
import type { IrBlock } from '../ir/block.ts';
import { integerConstant, TRUE } from '../ir/constants.ts';
import { IrGlobal } from '../ir/global.ts';
import type { InstructionRecipe, IrInstruction } from '../ir/instruction.ts';
import { indexBits } from '../ir/layout.ts';
import type { BinaryOpcode, CastOpcode } from '../ir/operation.ts';
import { addressSpaceOf, functionType, I1, I8, integerType, memberType, pointerType, VOID } from '../ir/types.ts';
import type { IrType } from '../ir/types.ts';
import { isLocal } from '../ir/values.ts';
import type { IrValue } from '../ir/values.ts';

export interface Inserter {
  add(recipe: InstructionRecipe, name: string, block: IrBlock, before?: IrInstruction): IrInstruction;
}

export class Cursor {
  constructor(
    private readonly inserter: Inserter,
    readonly block: IrBlock,
    private readonly before: IrInstruction | undefined,
  ) {}

  add(recipe: InstructionRecipe, name = ''): IrInstruction {
    return this.inserter.add(recipe, name, this.block, this.before);
  }

  /** A number stands for a constant of the first operand's type. */
  binary(opcode: BinaryOpcode, a: IrValue, b: IrValue | number, name: string = opcode): IrInstruction {
    return this.add({ opcode, type: a.type, operands: [a, like(a, b)] }, name);
  }

  compare(predicate: string, a: IrValue, b: IrValue | number, name: string = predicate): IrInstruction {
    return this.add({ opcode: 'icmp', type: I1, operands: [a, like(a, b)], details: { predicate } }, name);
  }

  not(condition: IrValue): IrInstruction {
    return this.binary('xor', condition, TRUE, isLocal(condition) ? `not.${condition.name}` : 'not');
  }

  select(condition: IrValue, a: IrValue, b: IrValue, name = 'chosen'): IrInstruction {
    return this.add({ opcode: 'select', type: a.type, operands: [condition, a, b] }, name);
  }

  /** Makes nothing if the value has that type. */
  cast(opcode: CastOpcode, value: IrValue, type: IrType, name: string = opcode): IrValue {
    return value.type === type ? value : this.add({ opcode, type, operands: [value] }, name);
  }

  /** The same bits, as another type of their size. */
  reinterpret(value: IrValue, type: IrType, name?: string): IrValue {
    const opcode = value.type.kind === 'pointer' ? 'ptrtoint' : type.kind === 'pointer' ? 'inttoptr' : 'bitcast';
    return this.cast(opcode, value, type, name);
  }

  field(aggregate: IrValue, index: number, name: string): IrInstruction {
    const type = memberType(aggregate.type, index)!;
    return this.add({ opcode: 'extractvalue', type, operands: [aggregate], details: { indices: [index] } }, name);
  }

  withField(aggregate: IrValue, index: number, value: IrValue, name = 'pair'): IrInstruction {
    const { type } = aggregate;
    return this.add({ opcode: 'insertvalue', type, operands: [aggregate, value], details: { indices: [index] } }, name);
  }

  /** So many bytes on, within the same object. */
  offset(address: IrValue, bytes: IrValue | number, name: string): IrInstruction {
    const indexType = integerType(indexBits(addressSpaceOf(address.type)!));
    const operands = [address, typeof bytes === 'number' ? integerConstant(indexType, bytes) : bytes];
    const details = { elementType: I8 };
    return this.add({ opcode: 'getelementptr', type: address.type, operands, flags: ['inbounds'], details }, name);
  }

  load(type: IrType, address: IrValue, alignment: number, name: string, isVolatile = false): IrInstruction {
    const flags = isVolatile ? (['volatile'] as const) : [];
    return this.add({ opcode: 'load', type, operands: [address], flags, details: { alignment } }, name);
  }

  store(value: IrValue, address: IrValue, alignment: number, isVolatile = false): IrInstruction {
    const flags = isVolatile ? (['volatile'] as const) : [];
    return this.add({ opcode: 'store', type: VOID, operands: [value, address], flags, details: { alignment } });
  }

  /** `overloads` are the types that its name ends with. */
  intrinsic(
    base: string,
    overloads: readonly IrType[],
    result: IrType,
    values: readonly IrValue[],
    name = '',
    resultAttributes = NO_ATTRIBUTES,
  ): IrInstruction {
    const type = functionType(
      result,
      values.map((value) => value.type),
    );
    const fullName = [base, ...overloads.map(suffixOf)].join('.');
    const callee =
      this.block.parent.module.globals.get(`@${fullName}`) ??
      new IrGlobal(fullName, pointerType(0)).with({ role: 'function', valueType: type, isDeclared: false });
    const call = { ...PLAIN_SIGNATURE, resultAttributes, type, argumentCount: values.length };
    return this.add({ opcode: 'call', type: result, operands: [...values, callee], details: { call } }, name);
  }

  branch(targets: readonly IrBlock[], condition?: IrValue): IrInstruction {
    return this.add({ opcode: 'br', type: VOID, operands: condition ? [condition] : [], blocks: targets });
  }
}

function like({ type }: IrValue, value: IrValue | number): IrValue {
  return typeof value === 'number' && type.kind === 'integer' ? integerConstant(type, value) : (value as IrValue);
}

function suffixOf(type: IrType): string {
  if (type.kind === 'vector') return `v${type.length}${suffixOf(type.element)}`;
  if (type.kind === 'pointer') return `p${type.addressSpace}`;
  return type.kind !== 'float' ? type.text : type.format === 'bfloat' ? 'bf16' : `f${type.bits}`;
}
