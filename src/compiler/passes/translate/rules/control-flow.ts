// Branches and phis.
import { depthFirst } from '../../../analysis/control-flow.ts';
import type { IrBlock } from '../../../ir/block.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import type { Operand } from '../../../mir/operands.ts';
import { toOperand } from '../../../rewrite/builder.ts';
import { CERTAIN } from '../../../syntax/mir/control-flow.ts';
import { BlockWeights } from '../analysis/block-weights.ts';
import { oddsOf, shares } from '../analysis/probabilities.ts';
import type { Odds } from '../analysis/probabilities.ts';
import type { Translation } from '../context.ts';
import { inOrder, named } from '../rule.ts';
import { forEachMember } from './aggregates.ts';

const blockWeights = new WeakMap<Translation, BlockWeights>();

export function reversePostOrder({ blocks }: IrDefinition): IrBlock[] {
  return depthFirst(blocks[0], (block) => block.successors).postOrder.reverse();
}

function oddsIn(translation: Translation, branch: IrInstruction): Odds {
  const { definition, optimizes } = translation;
  if (!optimizes) return { probabilities: shares([1, 1]), grounds: 'llc makes no guess when it does not optimize' };
  if (!blockWeights.has(translation))
    blockWeights.set(translation, new BlockWeights(definition, reversePostOrder(definition)));
  return oddsOf(branch, blockWeights.get(translation)!);
}

function fallsThrough({ block, blocks: [next], operands }: IrInstruction, translation: Translation): boolean {
  const [from, to] = [block!, next].map((each) => translation.blocks.get(each)!);
  return operands.length === 0 && translation.target.optimizes && to.number === from.number + 1;
}

function connect({ build, blocks }: Translation, successors: readonly IrBlock[], probabilities = [CERTAIN]): void {
  build.outline.connect(
    build.block,
    successors.map((block, index) => ({ block: blocks.get(block)!, probability: probabilities[index] })),
  );
}

export const CONTROL_FLOW_RULES = inOrder([
  {
    id: 'translate.branch.fall-through',
    for: ['br'],
    takes: fallsThrough,
    emit: (translation, { blocks }) => connect(translation, blocks),
    why: ({ blocks: [next] }) => `${next} comes next in the function, so the branch needs no instruction.`,
  },
  {
    id: 'translate.branch',
    for: ['br'],
    takes: ({ operands }) => operands.length === 0,
    emit(translation, { blocks }) {
      translation.build.emit('G_BR', [], [translation.blocks.get(blocks[0])!]);
      connect(translation, blocks);
    },
    why: ({ blocks: [next] }) => `The branch to ${next} becomes a G_BR.`,
  },
  {
    id: 'translate.branch.conditional',
    for: ['br'],
    emit(translation, branch) {
      const [ifTrue, ifFalse] = branch.blocks.map((block) => translation.blocks.get(block)!);
      translation.build.emit('G_BRCOND', [], [translation.registerOf(branch.operands[0]), ifTrue]);
      translation.build.emit('G_BR', [], [ifFalse]);
      if (ifTrue === ifFalse) connect(translation, branch.blocks.slice(1));
      else connect(translation, branch.blocks, shares(oddsIn(translation, branch).probabilities));
    },
    why(branch, translation) {
      const [ifTrue, ifFalse] = branch.blocks;
      const split = `The branch on ${named(branch.operands[0])} becomes two: a G_BRCOND to ${ifTrue}, and a G_BR to ${ifFalse}.`;
      if (ifTrue === ifFalse) return split;
      const { probabilities, grounds } = oddsIn(translation, branch);
      return `${split} The first is given a probability of ${Math.round((100 * probabilities[0]) / CERTAIN)}%, as ${grounds}.`;
    },
  },
  {
    id: 'translate.unreachable',
    for: ['unreachable'],
    emit: () => undefined,
    why: () => 'No lane ever gets here, so the block just ends, with no successor.',
  },
  {
    id: 'translate.phi',
    for: ['phi'],
    emit(translation, phi) {
      for (const result of translation.registersOf(phi)) translation.build.emit('G_PHI', [result], []);
    },
    why: (phi) =>
      `${phi} becomes a G_PHI${forEachMember(phi)}. Its operands come once every block is translated, as some may be defined further on.`,
  },
]);

export const [PHI_OPERANDS] = inOrder([
  {
    id: 'translate.phi.operands',
    for: ['phi'],
    emit(translation, phi) {
      const results = translation.registersOf(phi);
      const added = results.map((): Operand[] => []);
      const waiting = new Set(translation.blocks.get(phi.block!)!.predecessors);
      translation.entry.location = translation.locationOf(phi);
      phi.operands.forEach((value, index) => {
        const [sources, from] = [translation.registersOf(value), translation.blocks.get(phi.blocks[index])!];
        if (waiting.delete(from))
          sources.forEach((source, leaf) => added[leaf].push(toOperand(source), toOperand(from)));
      });
      results.forEach(({ definition }, leaf) =>
        translation.build.edit(definition!, { operands: [...definition!.operands, ...added[leaf]] }),
      );
    },
    why: (phi) => `Every block is translated now, so ${phi} gets a register and a block for each way in.`,
  },
]);
