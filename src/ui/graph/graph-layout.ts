import { Graph, layout } from '@dagrejs/dagre';
import type { BlockView } from '../../compiler/views/types.ts';

export const NODE_WIDTH = 118;
export const NODE_HEIGHT = 34;

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface GraphLayout {
  readonly width: number;
  readonly height: number;
  /** The centre of each block, by number. */
  readonly centres: ReadonlyMap<number, Point>;
  readonly edges: readonly { readonly from: number; readonly to: number; readonly points: readonly Point[] }[];
}

export function layOutGraph(blocks: readonly Pick<BlockView, 'number' | 'successors'>[]): GraphLayout {
  const graph = new Graph();
  graph.setGraph({ nodesep: 22, ranksep: 24, marginx: 24, marginy: 8 });
  for (const { number } of blocks) graph.setNode(String(number), { width: NODE_WIDTH, height: NODE_HEIGHT });
  const edges = blocks.flatMap(({ number, successors }) =>
    [...new Set(successors)].map((to) => ({ from: number, to })),
  );
  // A block that loops to itself is drawn by `selfLoop`, and needs no room in the ranks.
  for (const { from, to } of edges) if (from !== to) graph.setEdge(String(from), String(to), {});
  layout(graph);
  const centreOf = (number: number): Point => graph.node(String(number));
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    centres: new Map(blocks.map(({ number }) => [number, centreOf(number)])),
    edges: edges.map(({ from, to }) => ({
      from,
      to,
      points: from === to ? selfLoop(centreOf(from)) : graph.edge(String(from), String(to)).points,
    })),
  };
}

function selfLoop({ x, y }: Point): Point[] {
  const edge = x + NODE_WIDTH / 2;
  return [
    { x: edge, y: y + 9 },
    { x: edge + 19, y: y + 13 },
    { x: edge + 19, y: y - 13 },
    { x: edge, y: y - 9 },
  ];
}
