// The one move from which structure is built: several edges are led through one new block.
import type { IrBlock } from '../../../ir/block.ts';
import { FALSE, isSameValue, poisonOf, TRUE } from '../../../ir/constants.ts';
import type { IrValue } from '../../../ir/values.ts';
import { inputsOf, nameAfter } from '../../../rewrite/ir-editor.ts';
import type { Input } from '../../../rewrite/ir-editor.ts';
import type { Editor } from '../rules.ts';
import type { Edge } from './graph.ts';

/** Control takes the first of a block's legs whose condition holds. */
interface Leg extends Edge {
  readonly condition: IrValue;
  readonly isNegated?: boolean;
}

/**
 * Leads the edges into `hub`, an empty block, and on to where they led. With several targets, a flag for each records
 * who was bound for it, and guards test the flags in the order of `targets`. Returns the guards, of which `hub` is the
 * first. A value may no longer dominate its uses: see `carryValues`.
 */
export function funnel(editor: Editor, edges: readonly Edge[], targets: readonly IrBlock[], hub: IrBlock): IrBlock[] {
  const { ways, emptied } = waysOf(edges, targets);
  const merged = (valueOn: (legs: readonly Leg[], source: IrBlock) => IrValue, name: string): IrValue => {
    const inputs = [...ways].map(([source, legs]): Input => [valueOn(legs, source), source]);
    const [[first]] = inputs;
    return inputs.every(([value]) => isSameValue(value, first)) ? first : editor.phi(hub, inputs, name);
  };

  const guards = [hub];
  targets.forEach((target, index) => {
    const guard = guards.at(-1)!;
    const legTo = (legs: readonly Leg[]): Leg | undefined => legs.find(({ to }) => to === target);
    const sources = new Set([...ways.values()].map((legs) => legTo(legs)?.from));
    for (const phi of target.phis) {
      const old = new Map(inputsOf(phi).map(([value, from]) => [from, value]));
      const value = merged(
        (legs) => old.get(legTo(legs)?.from as IrBlock) ?? poisonOf(phi.type),
        nameAfter(phi, 'flow'),
      );
      editor.setInputs(phi, [...inputsOf(phi).filter(([, from]) => !sources.has(from)), [value, guard]]);
    }
    const left = targets.length - 1 - index;
    if (left === 0) return;
    const flag = merged((legs, source) => {
      const { condition, isNegated } = legTo(legs) ?? { condition: FALSE };
      return isNegated ? editor.atEnd(source).not(condition) : condition;
    }, `to.${target.name}`);
    if (left > 1) guards.push(editor.addBlockAfter('Guard', guard));
    editor.atEnd(guard).branch([target, left > 1 ? guards.at(-1)! : targets.at(-1)!], flag);
  });
  if (targets.length === 1) editor.atEnd(hub).branch(targets);

  for (const [source, legs] of ways) {
    const branch = source.terminator!;
    const redirected = branch.blocks.map((block) => (block === legs[0].to ? hub : block));
    if (legs.length > 1) editor.setBranch(branch, [hub]);
    else editor.setBranch(branch, redirected, branch.operands[0]);
  }
  if (emptied.size > 0) editor.removeBlocks(emptied);
  return targets.length > 1 ? guards : [];
}

/**
 * A branch with both edges in the funnel is no longer needed, as its condition becomes a flag. If its block holds
 * nothing else, the same goes for the branch before it: so a chain of guards is taken over whole.
 */
function waysOf(
  edges: readonly Edge[],
  targets: readonly IrBlock[],
): { ways: Map<IrBlock, Leg[]>; emptied: Set<IrBlock> } {
  const ranks = new Map(targets.map((target, rank) => [target, rank]));
  const isEarlier = (a: Edge, b: Edge): boolean => ranks.get(a.to)! < ranks.get(b.to)!;
  const tested = ({ from, to }: Edge): Leg => {
    const { operands, blocks } = from.terminator!;
    return { from, to, condition: operands[0], isNegated: blocks[0] !== to };
  };
  const ways = new Map<IrBlock, Leg[]>();
  for (const edge of edges) {
    const [leg, other] = [{ ...edge, condition: TRUE }, ways.get(edge.from)?.[0]];
    ways.set(edge.from, !other ? [leg] : isEarlier(leg, other) ? [tested(leg), other] : [tested(other), leg]);
  }

  const emptied = new Set<IrBlock>();
  for (let block of [...ways.keys()].filter((source) => ways.get(source)!.length > 1)) {
    while (block.first === block.last && block.edgesIn.size === 1) {
      const [[parent], legs] = [block.predecessors, ways.get(block)!];
      const above = ways.get(parent);
      if (above?.length !== 1 || above[0].to === block || !isEarlier(above[0], legs[0])) break;
      ways.set(parent, [tested(above[0]), ...legs]);
      ways.delete(block);
      emptied.add(block);
      block = parent;
    }
  }
  return { ways, emptied };
}
