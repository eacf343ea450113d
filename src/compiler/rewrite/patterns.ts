// The pattern language: trees of instructions, with named captures whose types are inferred.
//
//   either('G_ADD', once(tree('G_SHL', 'a', constant('amount'))), 'b')   captures { a, b: Register; amount: bigint }
import type { Instruction } from '../mir/instruction.ts';
import { CONSTANT_ORIGINS, constantOf, floatConstantOf } from '../mir/look.ts';
import type { Operation } from '../mir/names.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import { describeTests, hasType } from '../mir/type-tests.ts';
import type { TypeTest } from '../mir/type-tests.ts';
import type { Subtarget } from '../target/subtarget.ts';

/** A test of one operand. */
export interface Leaf {
  readonly kind: 'leaf';
  /** Where a name comes again, its value must be the same. */
  readonly name: string | undefined;
  /** What it looks for, as a noun phrase. Undefined if any register will do. */
  readonly noun: string | undefined;
  /** If given, it fits only a register that one of these defines, so other instructions need not be tried. */
  readonly origins?: readonly Operation[];
  /** The value to capture, or undefined if the operand does not fit. */
  read(operand: Operand, target: Subtarget): unknown;
}

export interface Condition {
  holds(instruction: Instruction, target: Subtarget): boolean;
  /** A clause on why it does not hold. */
  whyNot(instruction: Instruction, target: Subtarget): string;
}

/** An instruction, or below the root the definition of a register. */
export interface Tree {
  readonly kind: 'tree';
  readonly operations: readonly Operation[];
  /** Its explicit operands, after the results and an intrinsic's name. */
  readonly operands: readonly Node[];
  readonly commutes?: boolean;
  readonly seesThroughCopies?: boolean;
  readonly name?: string;
  readonly tags?: Readonly<Record<string, unknown>>;
  readonly conditions: readonly Condition[];
}

export type Node =
  | Leaf
  | Tree
  | { readonly kind: 'rest'; readonly name: string | undefined }
  | { readonly kind: 'all' | 'any'; readonly parts: readonly Node[] };

declare const captured: unique symbol;

type Nothing = Record<never, never>;

export type Pattern<Captures = Nothing> = Node & { readonly [captured]?: Captures };

/** A string captures any register under that name, and a number stands for that constant or immediate. */
export type Part = string | number | Pattern<unknown>;

export type CapturesOf<P> = P extends string ? Record<P, Register> : P extends Pattern<infer Found> ? Found : Nothing;

type AllCaptures<Parts> = Parts extends readonly [infer First, ...infer Rest]
  ? CapturesOf<First> & AllCaptures<Rest>
  : Nothing;

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** What only some alternatives capture is optional. */
type AnyCaptures<Union> = Pick<Union, keyof Union> & Partial<Merged<Union>>;

/** Left out, a leaf captures nothing. */
type Named<Name, Value> = Name extends string ? Record<Name, Value> : Nothing;

function nodeOf(part: Part): Node {
  if (typeof part === 'string') return registerLeaf(part, undefined, (register) => register);
  if (typeof part !== 'number') return part;
  const wanted = BigInt(part);
  return leaf(undefined, String(part), (operand) => (numberIn(operand) === wanted ? wanted : undefined));
}

function numberIn(operand: Operand): bigint | undefined {
  if (isRegisterOperand(operand)) return constantOf(operand.register);
  return operand.kind === 'immediate' || operand.kind === 'integer' ? operand.value : undefined;
}

/** Applies a change to a tree, or to each of the alternatives. */
function amended<Captures>(pattern: Node, change: (tree: Tree) => Partial<Tree>): Pattern<Captures> {
  if (pattern.kind === 'tree') return { ...pattern, ...change(pattern) };
  if (pattern.kind !== 'any') throw new Error('Only an instruction can be amended in a pattern.');
  return { kind: 'any', parts: pattern.parts.map((part) => amended(part, change)) };
}

export function tree<const Parts extends readonly Part[]>(
  operation: Operation | readonly Operation[],
  ...operands: Parts
): Pattern<AllCaptures<Parts>> {
  const operations = typeof operation === 'string' ? [operation] : operation;
  return { kind: 'tree', operations, operands: operands.map(nodeOf), conditions: [] };
}

/** The last two operands may come in either order. The order given is tried first. */
export function either<const Parts extends readonly [Part, Part, ...Part[]]>(
  operation: Operation | readonly Operation[],
  ...operands: Parts
): Pattern<AllCaptures<Parts>> {
  return amended(tree(operation, ...operands), () => ({ commutes: true }));
}

/** Alternatives, tried in order. */
export function anyOf<const Parts extends readonly Part[]>(
  ...parts: Parts
): Pattern<AnyCaptures<CapturesOf<Parts[number]>>> {
  return { kind: 'any', parts: parts.map(nodeOf) };
}

/** Several patterns for one operand: `allOf('shifted', tree('G_SHL', 'a', 16))`. */
export function allOf<const Parts extends readonly Part[]>(...parts: Parts): Pattern<AllCaptures<Parts>> {
  return { kind: 'all', parts: parts.map(nodeOf) };
}

/** A further condition on the instruction, tested once its operands fit. `whyNot` gives a clause. */
export function where<Captures>(
  pattern: Pattern<Captures>,
  holds: Condition['holds'],
  whyNot: Condition['whyNot'],
): Pattern<Captures> {
  return amended(pattern, ({ conditions }) => ({ conditions: [...conditions, { holds, whyNot }] }));
}

/** Folding it pays only if nothing else reads its result. */
export function once<Captures>(pattern: Pattern<Captures>): Pattern<Captures> {
  return where(
    pattern,
    (instruction) => !instruction.register(0).isVirtual || instruction.virtual(0).useCount === 1,
    (instruction) => `${instruction.register(0)} is not read exactly once, so the fold would not pay`,
  );
}

/** Captures the instruction itself. */
export function named<Name extends string, Captures>(
  name: Name,
  pattern: Pattern<Captures>,
): Pattern<Captures & Record<Name, Instruction>> {
  return amended(pattern, () => ({ name }));
}

/** Adds fixed values to the captures, so that a rule can tell which alternative matched. */
export function tagged<const Tags extends Record<string, unknown>, Captures>(
  tags: Tags,
  pattern: Pattern<Captures>,
): Pattern<Captures & Tags> {
  return amended(pattern, (old) => ({ tags: { ...old.tags, ...tags } }));
}

/** This instruction may lie behind copies, and a name that comes again among its operands may be a copy. */
export function behindCopies<Captures>(pattern: Pattern<Captures>): Pattern<Captures> {
  return amended(pattern, () => ({ seesThroughCopies: true }));
}

/** `behindCopies` at every level. */
export function acrossCopies<Captures>(pattern: Pattern<Captures>): Pattern<Captures> {
  if (pattern.kind === 'leaf' || pattern.kind === 'rest') return pattern;
  if (pattern.kind !== 'tree') return { ...pattern, parts: pattern.parts.map(acrossCopies) };
  return { ...pattern, seesThroughCopies: true, operands: pattern.operands.map(acrossCopies) };
}

/** As the last operand, stands for all that remain, and captures their registers. */
export function rest<Name extends string | undefined = undefined>(name?: Name): Pattern<Named<Name, Register[]>> {
  return { kind: 'rest', name };
}

/** Captures whatever `read` makes of an operand. It returns undefined for one that is not `noun`. */
export function leaf<Name extends string | undefined, Value>(
  name: Name,
  noun: string | undefined,
  read: (operand: Operand, target: Subtarget) => Value | undefined,
): Pattern<Named<Name, Value>> {
  return { kind: 'leaf', name, noun, read };
}

/** As `leaf`, for a register. */
export function registerLeaf<Name extends string | undefined, Value>(
  name: Name,
  noun: string | undefined,
  read: (register: Register, target: Subtarget) => Value | undefined,
): Pattern<Named<Name, Value>> {
  return leaf(name, noun, (operand, target) =>
    isRegisterOperand(operand) ? read(operand.register, target) : undefined,
  );
}

/** Any operand at all. */
export const ANY: Pattern = leaf(undefined, undefined, (operand) => operand);

export function registerThat<Name extends string | undefined>(
  name: Name,
  noun: string,
  test: (register: Register, target: Subtarget) => boolean,
): Pattern<Named<Name, Register>> {
  return registerLeaf(name, noun, (register, target) => (test(register, target) ? register : undefined));
}

export function ofType<Name extends string | undefined>(
  name: Name,
  ...tests: TypeTest[]
): Pattern<Named<Name, Register>> {
  return registerThat(name, describeTests(tests), (register) => hasType(register, tests));
}

/** Says that the leaf fits only what is constant or undefined. */
export function onlyConstant<Captures>(pattern: Pattern<Captures>): Pattern<Captures> {
  return pattern.kind === 'leaf' ? { ...pattern, origins: CONSTANT_ORIGINS } : pattern;
}

export interface ConstantTest<Value> {
  /** Such as "a power of two". */
  readonly noun?: string;
  test?(value: Value, register: Register): boolean;
  /** How far to look for it, since LLVM's matchers differ in that. */
  find?(register: Register): Value | undefined;
}

function constantLeaf<Name extends string | undefined, Value>(
  name: Name,
  { noun, test, find }: ConstantTest<Value> & Required<Pick<ConstantTest<Value>, 'find'>>,
): Pattern<Named<Name, Value>> {
  return registerLeaf(name, noun ?? 'a constant', (register) => {
    const value = find(register);
    return value !== undefined && test?.(value, register) !== false ? value : undefined;
  });
}

/** Captures the signed value of a constant: by default as `constantOf` finds it, through copies and resizes. */
export function constant<Name extends string | undefined>(
  name: Name,
  test?: ConstantTest<bigint>,
): Pattern<Named<Name, bigint>> {
  const pattern = constantLeaf(name, { find: (register) => constantOf(register), ...test });
  return test?.find ? pattern : onlyConstant(pattern);
}

/** Captures the value of a floating-point constant: by default one with no copy in between. */
export function floatConstant<Name extends string | undefined>(
  name: Name,
  test?: ConstantTest<number>,
): Pattern<Named<Name, number>> {
  return constantLeaf(name, { find: floatConstantOf, ...test });
}

/** Captures an operand that is a number itself, such as the width of a G_SEXT_INREG. */
export function immediateAs<Name extends string>(name: Name): Pattern<Named<Name, bigint>> {
  return leaf(name, 'an immediate', (operand) => (isRegisterOperand(operand) ? undefined : numberIn(operand)));
}

/** Captures a compare's predicate, which must be one of `allowed` if any are given. */
export function predicate<Name extends string | undefined>(
  name: Name,
  ...allowed: string[]
): Pattern<Named<Name, string>> {
  return leaf(name, allowed.length > 0 ? allowed.join(' or ') : undefined, (operand) =>
    operand.kind === 'predicate' && (allowed.length === 0 || allowed.includes(operand.name)) ? operand.name : undefined,
  );
}

export function not<const Inner extends Part>(inner: Inner): Pattern<CapturesOf<Inner>> {
  return tree('G_XOR', inner, -1);
}

export function describePattern(node: Node): string {
  if (node.kind === 'leaf') return [node.name, node.noun].filter(Boolean).join(': ') || '_';
  if (node.kind === 'rest') return '…';
  if (node.kind === 'tree') return `${node.operations.join('|')}(${node.operands.map(describePattern).join(', ')})`;
  if (node.kind === 'all') return describePattern(node.parts.at(-1)!);
  const [first, ...others] = node.parts.map(describePattern);
  return others.length > 1 ? `${first} or one of its kin` : [first, ...others].join(' or ');
}

/** The operations that the pattern's root may have. */
export function operationsOf(node: Node): Operation[] {
  if (node.kind === 'leaf' || node.kind === 'rest') return [];
  return [...new Set(node.kind === 'tree' ? node.operations : node.parts.flatMap(operationsOf))];
}
