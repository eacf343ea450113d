// What type an operation gives, and which operands LLVM's verifier lets it have.
import { memberOf, unsignedValue } from './constants.ts';
import { bitsOf } from './layout.ts';
import { FLOAT_OPCODES, INTEGER_OPCODES, isCast } from './operation.ts';
import type { CastOpcode, IrOpcode, IrOperation } from './operation.ts';
import { addressSpaceOf, I1, I32, isAggregate, memberCount, memberType, scalarOf, shapedLike } from './types.ts';
import { structType, UNKNOWN, vectorType, VOID } from './types.ts';
import type { IrType } from './types.ts';
import { isConstant } from './values.ts';
import type { IrValue } from './values.ts';

/** The message is a clause that names the fault. */
export class IllTyped extends Error {}

type Kind = 'integer' | 'float' | 'pointer';

const KIND_NAMES = { integer: 'integers', float: 'floating-point numbers', pointer: 'pointers' };
const OPERAND_KINDS = new Map<IrOpcode, Kind>([
  ...INTEGER_OPCODES.map((opcode) => [opcode, 'integer'] as const),
  ...[...FLOAT_OPCODES, 'fneg' as const].map((opcode) => [opcode, 'float'] as const),
]);
/** What each cast takes and gives, and whether it must grow (1) or shrink (-1). */
const CASTS: Readonly<Record<Exclude<CastOpcode, 'bitcast'>, readonly [Kind, Kind, number?]>> = {
  trunc: ['integer', 'integer', -1],
  zext: ['integer', 'integer', 1],
  sext: ['integer', 'integer', 1],
  fptrunc: ['float', 'float', -1],
  fpext: ['float', 'float', 1],
  fptoui: ['float', 'integer'],
  fptosi: ['float', 'integer'],
  uitofp: ['integer', 'float'],
  sitofp: ['integer', 'float'],
  ptrtoint: ['pointer', 'integer'],
  ptrtoaddr: ['pointer', 'integer'],
  inttoptr: ['integer', 'pointer'],
  addrspacecast: ['pointer', 'pointer'],
};

function demand(holds: unknown, fault: () => string): asserts holds {
  if (!holds) throw new IllTyped(fault());
}

/** `type` is needed only where the text states it: for a cast, a load, an `alloca`, a phi and a call. */
export function resultType({ opcode, type, operands, details }: Omit<IrOperation, 'flags'>): IrType {
  const [first, second, third] = operands.map((operand) => operand.type);
  const need = (kinds: readonly Kind[], found: IrType, what = ''): void =>
    demand(
      kinds.includes(scalarOf(found).kind as Kind),
      () => `${opcode} takes ${kinds.map((kind) => KIND_NAMES[kind]).join(' or ')}${what}, not ${found.text}`,
    );
  const same = (a: IrType, b: IrType): void =>
    demand(a === b, () => `${opcode} needs one type here, but has ${a.text} and ${b.text}`);
  const address = (found: IrType): void =>
    demand(found.kind === 'pointer', () => `${opcode} takes a pointer as its address, not ${found.text}`);

  const kind = OPERAND_KINDS.get(opcode);
  if (kind) {
    need([kind], first);
    if (second) same(first, second);
    return first;
  }
  if (isCast(opcode)) {
    demand(canCast(opcode, first, type), () => `${opcode} cannot make ${type.text} from ${first.text}`);
    return type;
  }
  switch (opcode) {
    case 'icmp':
    case 'fcmp':
      need(opcode === 'icmp' ? ['integer', 'pointer'] : ['float'], first);
      same(first, second);
      return shapedLike(first, I1);
    case 'select':
      same(second, third);
      demand(first === I1 || first === shapedLike(second, I1), () => `a condition is i1, not ${first.text}`);
      return second;
    case 'br':
      demand(!first || first === I1, () => `a condition is i1, not ${first.text}`);
      return VOID;
    case 'freeze':
      return first;
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector': {
      demand(first.kind === 'vector', () => `${opcode} takes a vector, not ${first.text}`);
      if (opcode === 'shufflevector') {
        same(first, second);
        return vectorType(shuffleMask(operands[2], first.length).length, first.element, first.isScalable);
      }
      const index = third ?? second;
      demand(index.kind === 'integer', () => `an index is an integer, not ${index.text}`);
      if (third) same(first.element, second);
      return third ? first : first.element;
    }
    case 'extractvalue':
    case 'insertvalue': {
      const member = details.indices!.reduce(enter, first);
      if (second && member !== UNKNOWN) same(member, second);
      return second ? first : member;
    }
    case 'getelementptr':
      need(['pointer'], first, ' as its base');
      for (const index of operands.slice(1)) need(['integer'], index.type, ' as indices');
      return addressType(details.elementType!, operands);
    case 'load':
    case 'store':
      address(second ?? first);
      return second ? VOID : type;
    case 'cmpxchg':
      address(first);
      need(['integer', 'pointer'], second);
      same(second, third);
      return structType([second, I1]);
    case 'atomicrmw':
      address(first);
      if (details.update !== 'xchg') need([details.update![0] === 'f' ? 'float' : 'integer'], second, ' here');
      return second;
    case 'alloca':
    case 'switch':
      demand(first.kind === 'integer', () => `${opcode} takes an integer, not ${first.text}`);
      for (const each of operands) same(first, each.type);
      return type;
    case 'phi':
      for (const each of operands) same(type, each.type);
      return type;
    default:
      return type;
  }
}

function canCast(opcode: CastOpcode, from: IrType, to: IrType): boolean {
  const isSameShape = shapedLike(from, I1) === shapedLike(to, I1);
  if (opcode === 'bitcast') {
    const isSameSize = bitsOf(from) === bitsOf(to) && addressSpaceOf(from) === addressSpaceOf(to);
    return !isAggregate(from) && !isAggregate(to) && bitsOf(from) > 0 && isSameSize;
  }
  const [source, result, growth] = CASTS[opcode];
  if (!isSameShape || scalarOf(from).kind !== source || scalarOf(to).kind !== result) return false;
  if (opcode === 'addrspacecast') return from !== to;
  return growth === undefined || Math.sign(bitsOf(to) - bitsOf(from)) === growth;
}

function enter(type: IrType, index: number): IrType {
  if (type === UNKNOWN || (type.kind === 'struct' && type.isOpaque)) return UNKNOWN;
  demand(isAggregate(type) && index < memberCount(type), () => `${type.text} has no member ${index}`);
  return memberType(type, index)!;
}

/** Which field of a struct an index of `getelementptr` names. */
export function fieldIndex(index: IrValue): number | undefined {
  const scalar = index.kind === 'splat' ? index.element : index;
  if (scalarOf(index.type) !== I32) return undefined;
  return scalar.kind === 'zero' ? 0 : scalar.kind === 'integer' ? Number(unsignedValue(scalar)) : undefined;
}

function addressType(elementType: IrType, operands: readonly IrValue[]): IrType {
  let type = elementType;
  for (const index of operands.slice(2)) {
    if (type.kind === 'struct') {
      const field = fieldIndex(index);
      demand(field !== undefined || type.isOpaque, () => 'an index into a struct is a constant of type i32');
      type = enter(type, field!);
    } else if (type !== UNKNOWN) {
      const outer = type;
      demand('element' in type, () => `getelementptr cannot step into ${outer.text}`);
      type = type.element;
    }
  }
  const vectors = operands.map((operand) => operand.type).filter(({ kind }) => kind === 'vector');
  demand(new Set(vectors.map(memberCount)).size <= 1, () => 'the vectors of a getelementptr differ in length');
  return shapedLike(vectors[0] ?? I1, scalarOf(operands[0].type));
}

/** -1 stands for any element. `length` is that of each source. */
export function shuffleMask(mask: IrValue, length: number): number[] {
  const fault = (): string => `a mask is a constant vector of i32, each below ${2 * length}`;
  demand(isConstant(mask) && mask.type.kind === 'vector' && mask.type.element === I32, fault);
  return Array.from({ length: mask.type.length }, (_, index) => {
    const element = memberOf(mask, index);
    if (element?.kind === 'undef' || element?.kind === 'poison') return -1;
    demand(element?.kind === 'integer' && unsignedValue(element) < 2 * length, fault);
    return Number(element.value);
  });
}
