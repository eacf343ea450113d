import { reversePostOrder } from '../../analysis/control-flow.ts';
import { eraseWithInputs } from '../../lowering/dead-code.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { ChangeObserver } from '../../rewrite/builder.ts';
import { CseBuilder } from '../../rewrite/cse-builder.ts';
import { NotModelled, Rejection } from '../../rewrite/failures.ts';
import type { Pass, PassInput } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { Worklist } from '../../rewrite/worklist.ts';
import { isTriviallyDead } from '../../target/instruction-traits.ts';
import { perOpcode } from '../../target/opcodes.ts';
import { artifactRules, combineArtifact, isArtifact } from './artifacts/index.ts';
import type { Query } from './conditions.ts';
import type { LegalizeContext } from './context.ts';
import { rules, rulesOf } from './rules/index.ts';
import { verdictOf } from './table.ts';

const DEAD_CODE = { id: 'legalize.dead-code', opcodes: [] };

/** Hints, and the target's own generic opcodes, which the legalizer does not visit. */
const isAlwaysLegal = perOpcode((opcode) => /^G_(ASSERT|AMDGPU|SI)_/.test(opcode));

/** No real case needs half this many steps. Beyond it LLVM's rules go round in circles, and llc never ends. */
const MAX_GENERATIONS = 60;

const ruleSet = new RuleSet(rules);

/**
 * Works in rounds, bottom-up. First each ordinary instruction is legalized, which leaves artifacts: the extensions,
 * truncations, merges and unmerges between old and new types. Then artifacts cancel against each other, and those
 * that remain are legalized in the next round. The order of the output depends on this order of events.
 */
class Legalizer implements ChangeObserver {
  private readonly instructions: Worklist;
  private readonly artifacts: Worklist;
  private readonly context: LegalizeContext;
  /** The instruction being legalized. If it is edited, it is queued after all that its rewrite makes. */
  private root: Instruction | undefined = undefined;
  private isRootEdited = false;
  /** By instruction id: how many legalization steps led to it. */
  private readonly generations: number[];
  private generation = 0;

  constructor(input: PassInput) {
    const { fn, target, tracer } = input;
    const build = new CseBuilder(input);
    build.observers.push(this);
    this.instructions = new Worklist(fn.nextInstructionId);
    this.artifacts = new Worklist(fn.nextInstructionId);
    this.generations = Array(fn.nextInstructionId).fill(0);
    this.context = {
      fn,
      target,
      tracer,
      build,
      verdictOn: (opcode, ...types) => verdictOf(rulesOf(opcode), { opcode, types, target }),
    };
    for (const block of reversePostOrder(fn)) for (let each = block.first; each; each = each.next) this.created(each);
  }

  created(instruction: Instruction): void {
    this.generations[instruction.id] = this.generation;
    this.enqueue(instruction);
  }

  private enqueue(instruction: Instruction): void {
    if (!instruction.isGeneric || isAlwaysLegal(instruction)) return;
    (isArtifact(instruction) ? this.artifacts : this.instructions).add(instruction);
  }

  changed(instruction: Instruction): void {
    if (instruction === this.root) this.isRootEdited = true;
    else this.enqueue(instruction);
  }

  erasing(instruction: Instruction): void {
    this.instructions.delete(instruction);
    this.artifacts.delete(instruction);
  }

  run(): void {
    do {
      this.legalizeInstructions();
      for (let artifact; (artifact = this.artifacts.take());) {
        if (this.eraseIfDead(artifact)) continue;
        this.generation = this.generations[artifact.id];
        if (!combineArtifact(artifact, this.context)) this.instructions.add(artifact);
      }
    } while (!this.instructions.isEmpty);
  }

  private legalizeInstructions(): void {
    const stuck = new Map<Instruction, Rejection>();
    for (let instruction; (instruction = this.instructions.take());) {
      if (this.eraseIfDead(instruction)) continue;
      try {
        this.legalize(instruction);
      } catch (error) {
        if (!(error instanceof Rejection) || !isArtifact(instruction)) throw error;
        stuck.set(instruction, error);
      }
    }
    // An artifact that cannot be legalized may yet cancel against a new one.
    const [firstFailure] = stuck.values();
    if (firstFailure && this.artifacts.isEmpty) throw firstFailure;
    for (const artifact of [...stuck.keys()].reverse()) if (!artifact.isErased) this.artifacts.add(artifact);
  }

  private legalize(root: Instruction): void {
    this.generation = this.generations[root.id] + 1;
    if (this.generation > MAX_GENERATIONS)
      throw new NotModelled(`${root.opcode} on a type that never becomes legal`, root);
    this.root = root;
    this.isRootEdited = false;
    try {
      ruleSet.apply(root, this.context);
    } finally {
      this.root = undefined;
    }
    if (this.isRootEdited && !root.isErased) this.created(root);
  }

  private eraseIfDead(root: Instruction): boolean {
    const isDead = isTriviallyDead(root);
    if (isDead) this.eraseDead(root);
    return isDead;
  }

  private eraseDead(root: Instruction): void {
    const why = (): string => `Nothing reads the result of this ${root.opcode}, and it has no other effect.`;
    this.context.tracer.rewrite({ rule: DEAD_CODE.id, root, why }, () => eraseWithInputs(this.context.build, root));
  }
}

/** Whether the tables leave such an instruction as it is. */
export function isLegal(query: Query): boolean {
  return verdictOf(rulesOf(query.opcode), query).action === 'legal';
}

export const legalize: Pass = {
  name: 'legalizer',
  rules: [...rules, ...artifactRules, DEAD_CODE],
  run(input): void {
    new Legalizer(input).run();
    input.fn.properties.legalized = true;
  },
};
