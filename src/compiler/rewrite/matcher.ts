// Turns a pattern into a chain of steps, each of which calls the next and takes its work back if that fails.
import type { Instruction } from '../mir/instruction.ts';
import { definitionOf, throughCopies } from '../mir/look.ts';
import type { Operation } from '../mir/names.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand, RegisterOperand } from '../mir/operands.ts';
import { isRegister } from '../mir/registers.ts';
import type { Register } from '../mir/registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Leaf, Node, Pattern, Tree } from './patterns.ts';
import { allowsOrigins, firstListed, hasSkeleton, skeletonsOf } from './skeleton.ts';
import type { Origins, Skeleton } from './skeleton.ts';

export type Found<Captures> = Captures & {
  readonly root: Instruction;
  /** The register of the root's first operand. */
  readonly result: Register;
};

interface Search {
  readonly root: Instruction;
  readonly target: Subtarget;
  /** The captures, and the instruction of each tree. */
  readonly slots: unknown[];
  /** What the trace will credit to the rewrite. */
  readonly readLog: Instruction[] | undefined;
  accept(search: Search): boolean;
  /** Only set to explain a failure. Steps are numbered backwards, so the lowest got furthest. */
  readonly miss: ((stepsLeft: number, clause: string) => void) | undefined;
}

interface Step {
  readonly stepsLeft: number;
  run(search: Search): boolean;
}

type OperandAt = (search: Search) => Operand;

const LAST_STEP: Step = { stepsLeft: 0, run: (search) => search.accept(search) };
const acceptAny = (): boolean => true;

export class Matcher<Captures> {
  private readonly slotsByName = new Map<string, number>();
  private slotCount = 0;
  /** Made on first use, since a function meets few of the rules. */
  private firstStep: Step | undefined = undefined;
  private skeletons: readonly Skeleton[] | undefined = undefined;

  constructor(private readonly pattern: Pattern<Captures>) {}

  /** The first way in which the pattern fits that `prefers` likes, or failing that the first of all. */
  find(
    root: Instruction,
    target: Subtarget,
    prefers?: (found: Found<Captures>) => boolean,
  ): Found<Captures> | undefined {
    let first: Found<Captures> | undefined;
    const accept = (search: Search): boolean => {
      const found = this.collect(search);
      const isPreferred = prefers?.(found) ?? true;
      if (isPreferred || !first) first = found;
      return isPreferred;
    };
    this.search(root, target, accept, undefined);
    return first;
  }

  /** As `find`, on what defines a register. */
  findAt(register: Register, target: Subtarget): Found<Captures> | undefined {
    const seesThroughCopies = this.pattern.kind === 'tree' && this.pattern.seesThroughCopies;
    const origin = seesThroughCopies ? throughCopies(register) : register;
    const found = origin.definition && this.find(origin.definition, target);
    if (found) definitionOf(origin);
    return found;
  }

  /** A clause on where the attempt that got furthest failed. */
  mismatch(root: Instruction, target: Subtarget): string {
    let best = { stepsLeft: Infinity, clause: `this is ${root.operation}` };
    this.search(root, target, acceptAny, (stepsLeft, clause) => {
      if (stepsLeft < best.stepsLeft) best = { stepsLeft, clause };
    });
    return best.clause;
  }

  /** A quick test that `find` is worth trying. */
  mayFit(root: Instruction): boolean {
    for (const skeleton of (this.skeletons ??= skeletonsOf(this.pattern)!))
      if (hasSkeleton(root, skeleton)) return true;
    return false;
  }

  /** The same for all instructions that have this operation and these origins. */
  allows(operation: Operation, origins: Origins): boolean {
    return (this.skeletons ??= skeletonsOf(this.pattern)!).some((each) => allowsOrigins(each, operation, origins));
  }

  private search(root: Instruction, target: Subtarget, accept: Search['accept'], miss: Search['miss']): void {
    const step = (this.firstStep ??= this.rootStep(this.pattern));
    step.run({ root, target, slots: new Array(this.slotCount), readLog: root.block?.parent.readLog, accept, miss });
  }

  private collect({ root, slots }: Search): Found<Captures> {
    const found: Record<string, unknown> = {
      root,
      result: (root.operands[0] as RegisterOperand | undefined)?.register,
    };
    for (const [name, slot] of this.slotsByName) found[name] = slots[slot];
    return found as Found<Captures>;
  }

  private rootStep(node: Node): Step {
    if (node.kind === 'any') return firstOf(node.parts.map((part) => this.rootStep(part)));
    if (node.kind !== 'tree') throw new Error('The root of a pattern must be an instruction.');
    const slot = this.slotCount++;
    const body = this.bodyStep(node, slot, LAST_STEP);
    return stepBefore(body, (search) => {
      search.slots[slot] = search.root;
      return node.operations.includes(search.root.operation) && body.run(search);
    });
  }

  private operandStep(node: Node, parent: Tree, operandAt: OperandAt, next: Step): Step {
    if (node.kind === 'leaf') return this.leafStep(node, parent, operandAt, next);
    if (node.kind === 'tree') return this.definitionStep(node, operandAt, next);
    if (node.kind === 'rest') throw new Error('In a pattern, `rest` must be the last operand.');
    if (node.kind === 'any') return firstOf(node.parts.map((part) => this.operandStep(part, parent, operandAt, next)));
    return node.parts.reduceRight((after, part) => this.operandStep(part, parent, operandAt, after), next);
  }

  private leafStep({ name, noun, read }: Leaf, parent: Tree, operandAt: OperandAt, next: Step): Step {
    const capture = this.capture(name, next, parent.seesThroughCopies);
    return stepBefore(next, (search) => {
      const operand = operandAt(search);
      const readCount = search.readLog?.length;
      const value = read(operand, search.target);
      if (value === undefined) search.miss?.(next.stepsLeft + 1, `${nameOf(operand)} is not ${noun ?? 'a register'}`);
      return (value !== undefined && capture(search, value)) || unread(search, readCount);
    });
  }

  private definitionStep(node: Tree, operandAt: OperandAt, next: Step): Step {
    const slot = this.slotCount++;
    const body = this.bodyStep(node, slot, next);
    const { operations, seesThroughCopies } = node;
    return stepBefore(body, (search) => {
      const operand = operandAt(search);
      const register = isRegisterOperand(operand) ? operand.register : undefined;
      const definition = register && (seesThroughCopies ? throughCopies(register) : register).definition;
      if (!definition || !operations.includes(definition.operation)) {
        const origin = definition ? `comes from ${definition.operation}` : 'is not the result of an instruction here';
        search.miss?.(body.stepsLeft + 1, `${nameOf(operand)} ${origin}`);
        return false;
      }
      const readCount = search.readLog?.length;
      search.readLog?.push(definition);
      search.slots[slot] = definition;
      return body.run(search) || unread(search, readCount);
    });
  }

  /** All that a tree asks of the instruction in `slot`, but for its operation. */
  private bodyStep(node: Tree, slot: number, next: Step): Step {
    const instructionIn = (search: Search): Instruction => search.slots[slot] as Instruction;
    const last = node.operands.at(-1);
    const rest = last?.kind === 'rest' ? last : undefined;
    const listed = rest ? node.operands.slice(0, -1) : node.operands;

    let closing = node.conditions.reduceRight(
      (after, { holds, whyNot }) =>
        stepBefore(after, (search) => {
          if (holds(instructionIn(search), search.target)) return after.run(search);
          search.miss?.(after.stepsLeft + 1, whyNot(instructionIn(search), search.target));
          return false;
        }),
      next,
    );
    const closeWith = (name: string | undefined, valueIn: (search: Search) => unknown): void => {
      if (name === undefined) return;
      const capture = this.capture(name, closing);
      closing = stepBefore(closing, (search) => capture(search, valueIn(search)));
    };
    closeWith(node.name, instructionIn);
    closeWith(rest?.name, (search) => registersAfter(instructionIn(search), listed.length));
    for (const [name, value] of Object.entries(node.tags ?? {})) closeWith(name, () => value);

    const inOrder = (parts: readonly Node[]): Step =>
      parts.reduceRight((after: Step, part, position) => {
        const operandAt: OperandAt = (search) => {
          const instruction = instructionIn(search);
          return instruction.operands[firstListed(instruction) + position];
        };
        return this.operandStep(part, node, operandAt, after);
      }, closing);
    const swapped = [...listed.slice(0, -2), ...listed.slice(-2).reverse()];
    const operands = node.commutes ? firstOf([inOrder(listed), inOrder(swapped)]) : inOrder(listed);

    return stepBefore(operands, (search) => {
      const instruction = instructionIn(search);
      const count = explicitEnd(instruction) - firstListed(instruction);
      if (rest ? count >= listed.length : count === listed.length) return operands.run(search);
      search.miss?.(operands.stepsLeft + 1, `that ${instruction.operation} has ${count} operands`);
      return false;
    });
  }

  /** Goes on to `next` with the value under its name, unless the name already stands for another value. */
  private capture(
    name: string | undefined,
    next: Step,
    allowsCopy = false,
  ): (search: Search, value: unknown) => boolean {
    if (name === undefined) return (search) => next.run(search);
    if (!this.slotsByName.has(name)) this.slotsByName.set(name, this.slotCount++);
    const slot = this.slotsByName.get(name)!;
    return (search, value) => {
      const held = search.slots[slot];
      if (held === undefined) {
        search.slots[slot] = value;
        if (next.run(search)) return true;
        search.slots[slot] = undefined;
        return false;
      }
      const isCopy =
        allowsCopy && isRegister(held) && isRegister(value) && throughCopies(held) === throughCopies(value);
      if (held === value || isCopy) return next.run(search);
      search.miss?.(next.stepsLeft + 1, `${name} would have to be both ${held} and ${value}`);
      return false;
    };
  }
}

function stepBefore(next: Step, run: Step['run']): Step {
  return { stepsLeft: next.stepsLeft + 1, run };
}

function firstOf(steps: readonly Step[]): Step {
  return stepBefore(steps[0], (search) => {
    for (const step of steps) if (step.run(search)) return true;
    return false;
  });
}

/** What a failed attempt looked at is not credited. */
function unread({ readLog }: Search, readCount: number | undefined): false {
  if (readLog) readLog.length = readCount!;
  return false;
}

function explicitEnd({ operands }: Instruction): number {
  let end = operands.length;
  while (end > 0 && (operands[end - 1] as RegisterOperand).isImplicit) end--;
  return end;
}

function registersAfter(instruction: Instruction, count: number): Register[] {
  const operands = instruction.operands.slice(firstListed(instruction) + count, explicitEnd(instruction));
  return operands.filter(isRegisterOperand).map(({ register }) => register);
}

function nameOf(operand: Operand): string {
  if (isRegisterOperand(operand)) return operand.register.name;
  if (operand.kind === 'predicate') return operand.name;
  return 'value' in operand ? String(operand.value) : 'an operand';
}
