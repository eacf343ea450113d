// The interference graph around the chosen value. Loaded on demand.
import { curveBundle, line } from 'd3-shape';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { GraphNode, InterferenceGraph } from '../../compiler/views/interference.ts';
import { useFocus } from '../../state/current-focus.ts';
import { messageOf } from '../../state/notices.ts';
import { select, useStore } from '../../state/store.ts';
import { engine, Superseded } from '../../worker/engine.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Figure } from '../diagram/Figure.tsx';
import { useSize } from '../diagram/use-size.ts';
import './interference.css';
import { NODE, type Point, ringOf } from './ring.ts';
import { describeNode, RELATION_WORDS, sentencesOf } from './words.ts';

const MOST_LISTED = 256;
const LONGEST_LABEL = 8;

const chord = line<Point>().curve(curveBundle.beta(0.55));

interface Answer {
  /** A string says why there is none. */
  readonly graph: InterferenceGraph | string;
  readonly picture: Picture;
  readonly key: string;
}

function useGraph(picture: Picture): { graph: Answer['graph'] | undefined; isCurrent: boolean } {
  const request = useStore(({ shown }) => shown!.request);
  const selection = useStore((state) => state.selection);
  const { primary } = useFocus();
  const picked = selection?.kind === 'register' ? selection : undefined;
  const side = picked?.side ?? primary?.side ?? 'after';
  const pane = picture.panes[picture.kind === 'comparison' ? side : 'after'];
  // With nothing picked, the graph follows the steps.
  const follows = primary && (selection || picture.step !== undefined);
  const row = follows ? picture.panes[primary.side].listing.rows[primary.row] : undefined;
  const key = JSON.stringify({
    stage: pane.stage.id,
    stepCount: picture.step,
    name: picked?.name,
    instruction: picked?.id ?? row?.id,
    isWritten: picked?.isWritten,
  });
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    let isWanted = true;
    const accept = (graph: Answer['graph']): unknown => isWanted && setAnswer({ graph, picture, key });
    engine
      .ask((api) => api.interference({ ...request, ...pane.overrides }, JSON.parse(key)))
      .then(
        (graph) => accept(graph ?? 'No value here waits for an SGPR, VGPR or AGPR.'),
        (error: unknown) => error instanceof Superseded || accept(messageOf(error)),
      );
    return () => void (isWanted = false);
  }, [request, picture, pane, key]);
  return { graph: answer?.graph, isCurrent: answer?.picture === picture && answer.key === key };
}

export default function InterferencePanel({ picture }: { readonly picture: Picture }): ReactNode {
  const { graph, isCurrent } = useGraph(picture);
  if (typeof graph !== 'object') return <p className="empty">{graph}</p>;
  const { neighbours } = graph;
  return (
    <div className={`interference bank-${graph.file}`} aria-busy={!isCurrent}>
      <Ring graph={graph} />
      <div className="interference-words" role="group" aria-label="Neighbours" tabIndex={0}>
        <p role="status">{sentencesOf(graph).join(' ')}</p>
        {Object.entries(RELATION_WORDS).map(([relation, words]) => {
          const own = neighbours.filter((each) => each.relation === relation);
          if (own.length === 0) return undefined;
          return (
            <div key={relation}>
              <p className={`relation is-${relation}`}>{words}</p>
              <ul aria-label={words}>
                {own.slice(0, MOST_LISTED).map((node) => (
                  <li key={node.name}>
                    <button
                      className="chip"
                      aria-label={describeNode(node, graph)}
                      onClick={() => pick(node)}
                      disabled={node.isFixed}
                    >
                      <b>{node.label}</b> {node.home ?? (node.dwords > 1 && `×${node.dwords}`)}
                    </button>
                  </li>
                ))}
                {own.length > MOST_LISTED && <li>and {own.length - MOST_LISTED} more</li>}
              </ul>
            </div>
          );
        })}
      </div>
    </div>
  );
}

function pick({ name, isFixed }: GraphNode): void {
  if (!isFixed) select({ kind: 'register', name });
}

function Ring({ graph }: { readonly graph: InterferenceGraph }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  const [hovered, setHovered] = useState<string>();
  const { centre, neighbours, clashes } = graph;
  const places = ringOf(neighbours.length, size.width, size.height);
  const isHovered = (index: number): boolean => neighbours[index].name === hovered;
  const caption = `Interference around ${centre.label}`;
  return (
    <div className="figure-host" ref={host}>
      <Figure
        name="interference"
        caption={caption}
        size={size}
        role="img"
        aria-label={`${caption}. The list beside it has every neighbour.`}
      >
        <g className={`bank-${graph.file}`} transform={`translate(${size.width / 2},${size.height / 2})`}>
          {clashes.map(
            ([from, to]) =>
              places[to] && (
                <path
                  key={`${from} ${to}`}
                  className={classes('between', (isHovered(from) || isHovered(to)) && 'is-lit')}
                  d={chord([places[from], [0, 0], places[to]])!}
                />
              ),
          )}
          {places.map(([x, y], index) => (
            <path key={index} className={`spoke is-${neighbours[index].relation}`} d={`M0,0L${x},${y}`} />
          ))}
          {places.map((place, index) => (
            <Node key={neighbours[index].name} node={neighbours[index]} {...{ graph, place, setHovered }} />
          ))}
          <Node node={centre} place={[0, 0]} {...{ graph, setHovered }} />
        </g>
        {places.length < neighbours.length && (
          <text className="ring-note" x={6} y={size.height - 6}>
            {places.length} of {neighbours.length} drawn
          </text>
        )}
      </Figure>
    </div>
  );
}

interface NodeProps {
  readonly node: GraphNode;
  readonly graph: InterferenceGraph;
  readonly place: Point;
  setHovered(name: string | undefined): void;
}

function Node({ node, graph, place: [x, y], setHovered }: NodeProps): ReactNode {
  const { name, label, dwords, isFixed, home } = node;
  const note = isFixed ? 'fixed' : (home ?? `×${dwords}`);
  return (
    <g
      className={classes(
        'node',
        node === graph.centre && 'is-centre',
        isFixed && 'is-fixed',
        (home || isFixed) && 'is-placed',
      )}
      data-node={name}
      transform={`translate(${x},${y})`}
      onClick={() => pick(node)}
      onPointerEnter={() => setHovered(name)}
      onPointerLeave={() => setHovered(undefined)}
    >
      <title>{describeNode(node, graph)}</title>
      <rect x={-NODE.width / 2} y={-NODE.height / 2} {...NODE} rx={isFixed ? 2 : 9} />
      <text className="node-name" y={-1}>
        {label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label}
      </text>
      <text className="node-note" y={10}>
        {note}
      </text>
    </g>
  );
}
