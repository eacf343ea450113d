// Trees of generic instructions, as the folds look for them.
import type { Instruction } from '../../mir/instruction.ts';
import { constantOf, definitionOf, directConstantOf, throughCopies } from '../../mir/look.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

/** Stands for any register, and for the same one wherever it appears again. */
export type Slot = 'a' | 'b' | 'c';

/** A test of one register, which may also fill a slot. */
export interface Leaf {
  readonly text: string;
  readonly slot?: Slot;
  accepts(register: Register, target: Subtarget): boolean;
}

export interface Tree {
  readonly operation: string;
  readonly operands: readonly Shape[];
  /** Its two operands may come in either order. The order given is tried first. */
  readonly commutes?: boolean;
  /** Folding it pays only if nothing else reads its result. */
  readonly isUsedOnce?: boolean;
  accepts?(instruction: Instruction, target: Subtarget): boolean;
}

/** A number stands for that constant. */
export type Shape = Slot | number | Leaf | Tree;

export interface Found extends Record<Slot, Register> {
  readonly root: Instruction;
  readonly result: Register;
  /** The results of the instructions below the root. */
  folded: readonly Register[];
  /** Those that have to be read only once. */
  exclusive: readonly Register[];
  /** The numbers of the shape that matched, from left to right. */
  constants: readonly number[];
}

export function tree(operation: string, ...operands: Shape[]): Tree {
  return { operation, operands };
}

export function either(operation: string, left: Shape, right: Shape): Tree {
  return { operation, operands: [left, right], commutes: true };
}

export function once(shape: Tree): Tree {
  return { ...shape, isUsedOnce: true };
}

export function not(shape: Shape): Tree {
  return tree('G_XOR', shape, -1);
}

/** A G_CONSTANT with no copy in between. */
export function constant(slot: Slot | undefined, text: string, test: (value: bigint) => boolean): Leaf {
  return {
    text,
    slot,
    accepts: ({ definition }) => definition?.opcode === 'G_CONSTANT' && test(definition.immediate(1)),
  };
}

/** The value in a slot that `constant` filled. */
export function valueOf(register: Register): bigint {
  return directConstantOf(register)!;
}

export function ofBits(slot: Slot, bits: number): Leaf {
  return { text: `${slot}: s${bits}`, slot, accepts: (register) => register.bits === bits };
}

function isTree(shape: Shape): shape is Tree {
  return typeof shape === 'object' && 'operation' in shape;
}

export function describeShape(shape: Shape): string {
  if (typeof shape !== 'object') return String(shape);
  return 'text' in shape ? shape.text : `${shape.operation}(${shape.operands.map(describeShape).join(', ')})`;
}

/** The tree in each order that its commuting operands allow. */
export function arrangements(shape: Tree): Tree[] {
  const orders = shape.commutes ? [shape.operands, shape.operands.toReversed()] : [shape.operands];
  // All get the same keys, which keeps matching quick.
  const { operation, isUsedOnce, accepts } = shape;
  return orders.flatMap(combinations).map((operands) => ({ operation, operands, isUsedOnce, accepts }));
}

function combinations([first, ...rest]: readonly Shape[]): Shape[][] {
  if (first === undefined) return [[]];
  const choices = isTree(first) ? arrangements(first) : [first];
  return choices.flatMap((choice) => combinations(rest).map((others) => [choice, ...others]));
}

export interface Search {
  readonly target: Subtarget;
  readonly seesThroughCopies: boolean;
}

/** The operations of a tree, each in its place. Most instructions fail on this alone, and it is quick to test. */
export interface Outline {
  readonly operation: string;
  /** Which operand of its parent it defines, counted from the last. */
  readonly fromEnd: number;
  readonly branches: readonly Outline[];
}

export function outlineOf({ operation, operands }: Tree, fromEnd = 0): Outline {
  const branches = operands.flatMap((part, position) =>
    isTree(part) ? outlineOf(part, operands.length - position) : [],
  );
  return { operation, fromEnd, branches };
}

export function hasOutline(instruction: Instruction, outline: Outline, seesThroughCopies: boolean): boolean {
  if (instruction.operation !== outline.operation) return false;
  for (const branch of outline.branches) {
    const operand = instruction.operands[instruction.operands.length - branch.fromEnd];
    if (!isRegisterOperand(operand)) return false;
    const { definition } = seesThroughCopies ? throughCopies(operand.register) : operand.register;
    if (!definition || !hasOutline(definition, branch, seesThroughCopies)) return false;
  }
  return true;
}

export function hasSomeOutline(root: Instruction, outlines: readonly Outline[], seesThroughCopies: boolean): boolean {
  for (const outline of outlines) if (hasOutline(root, outline, seesThroughCopies)) return true;
  return false;
}

const NONE: readonly never[] = [];
const UNFILLED = undefined as unknown as Register;

/** Matches one arrangement. */
export function findShape(shape: Tree, root: Instruction, search: Search): Found | undefined {
  const result = root.register(0);
  const found = { root, result, a: UNFILLED, b: UNFILLED, c: UNFILLED, folded: NONE, exclusive: NONE, constants: NONE };
  if (!fitsInstruction(shape, root, found, search)) return undefined;
  found.folded.forEach(definitionOf);
  return found;
}

function fitsInstruction(shape: Tree, instruction: Instruction, found: Found, search: Search): boolean {
  if (instruction.operation !== shape.operation) return false;
  // An intrinsic's name or a compare's predicate comes before the operands that the shape lists.
  const first = instruction.operands.length - shape.operands.length;
  for (let position = 0; position < shape.operands.length; position++) {
    const part = shape.operands[position];
    const operand = instruction.operands[first + position];
    const fits = isRegisterOperand(operand)
      ? fitsRegister(part, operand.register, found, search)
      : operand?.kind === 'immediate' && Number(operand.value) === part;
    if (!fits) return false;
  }
  if (shape.accepts?.(instruction, search.target) === false) return false;
  if (shape.isUsedOnce) found.exclusive = [...found.exclusive, instruction.register(0)];
  return true;
}

function fitsRegister(shape: Shape, register: Register, found: Found, search: Search): boolean {
  if (typeof shape === 'string') return fill(shape, register, found, search);
  if (typeof shape === 'number') {
    found.constants = [...found.constants, shape];
    return constantOf(register) === BigInt(shape);
  }
  if ('text' in shape) {
    return shape.accepts(register, search.target) && (!shape.slot || fill(shape.slot, register, found, search));
  }
  const origin = search.seesThroughCopies ? throughCopies(register) : register;
  found.folded = [...found.folded, origin];
  return origin.definition !== undefined && fitsInstruction(shape, origin.definition, found, search);
}

function fill(slot: Slot, register: Register, found: Found, { seesThroughCopies }: Search): boolean {
  const held = slot === 'a' ? (found.a ??= register) : slot === 'b' ? (found.b ??= register) : (found.c ??= register);
  return held === register || (seesThroughCopies && throughCopies(held) === throughCopies(register));
}
