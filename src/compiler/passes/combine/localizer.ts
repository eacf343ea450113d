// The translator puts every constant in the entry block, where it would hold a register all the way to its last reader.
import { hasLine, locationIn } from '../../rewrite/locations.ts';
import type { Block } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { def, isRegisterOperand } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import { Builder } from '../../rewrite/builder.ts';
import type { Pass, PassInput } from '../../rewrite/pass.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { ruleContext } from '../../rewrite/rule.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';
import { readersOf } from './facts/readers.ts';

interface Context extends RuleContext {
  /** What is to move down within its block, in that order. */
  readonly sinking: Set<Instruction>;
}

interface Use {
  readonly reader: Instruction;
  readonly index: number;
  /** Where the value is needed: for a phi, in the block that it comes from. */
  readonly block: Block;
}

const { rule } = ruleMakers<Context>();
const CHEAP = ['G_CONSTANT', 'G_FCONSTANT', 'G_FRAME_INDEX', 'G_INTTOPTR', 'G_GLOBAL_VALUE'] as const;
/** A value that reaches one phi along more edges than this is not repeated for each. */
const MOST_EDGES = 2;

function usesOf(root: Instruction): Use[] {
  const value = root.virtual(0);
  return value.users.flatMap((reader) => {
    const uses = reader.operands.flatMap((operand, index) =>
      isRegisterOperand(operand) && operand.register === value
        ? { reader, index, block: reader.isPhi ? reader.operand(index + 1, 'block').block : reader.block! }
        : [],
    );
    return reader.isPhi && uses.length > MOST_EDGES ? uses.filter(({ block }) => block === root.block) : uses;
  });
}

const repeat = rule<Use[]>({
  id: 'localize.repeat',
  opcodes: CHEAP,
  shape: 'a reader in another block',
  match: (root) => (usesOf(root).some(({ block }) => block !== root.block) ? usesOf(root) : undefined),
  emit(build, uses, { sinking }, root) {
    const value = root.virtual(0);
    const copies = new Map<Block, Register>();
    for (const { reader, index, block } of uses) {
      if (block === root.block) {
        sinking.add(root);
        continue;
      }
      if (!copies.has(block)) {
        const isLast = value.useCount <= 1 && value.users.length === 1 && !reader.isPhi;
        const result = def(build.register({ type: value.type, bank: value.bank, registerClass: value.registerClass }));
        sinking.add(
          build
            .at(block, isLast ? reader : block.firstNonPhi)
            .insert(root.opcode, root.operands.with(0, result), root.flags),
        );
        copies.set(block, result.register);
      }
      build.setOperand(reader, index, copies.get(block)!);
    }
  },
  why: (_uses, _context, root) =>
    `${root.register(0)} is cheap to make again, so each block that reads it gets its own.`,
});

const sink = rule({
  id: 'localize.sink',
  opcodes: CHEAP,
  emit(build, root) {
    const block = root.block!;
    const readers = readersOf(root.register(0)).filter(({ isPhi }) => !isPhi);
    const first = readers
      .filter((each) => each.block === block)
      .reduce((a: Instruction | undefined, b) => (a && block.precedes(a, b) ? a : b), undefined);
    build.at(block, first ?? firstTerminator(block)).move(root);
    if (readers.length === 1 && !hasLine(root) && hasLine(readers[0]))
      build.relocate(root, locationIn(readers[0].attachments)!);
  },
  why: (root) => `${root.register(0)} moves down to where it is first needed, to hold a register for less time.`,
});

const [repeating, sinking] = [repeat, sink].map((each) => new RuleSet<Context>([each], { keepsRoots: true }));

function run(input: PassInput): void {
  const context: Context = { ...ruleContext(input, new Builder(input)), sinking: new Set() };
  for (const each of input.fn.blocks[0].instructions.reverse()) {
    const isCheap = CHEAP.some((opcode) => opcode === each.opcode);
    if (isCheap && !repeating.tryApply(each, context) && usesOf(each).length > 0) context.sinking.add(each);
  }
  for (const each of context.sinking) sinking.apply(each, context);
}

export const localizer: Pass = { name: 'localizer', rules: [repeat, sink], run };
