import type { GraphNode, InterferenceGraph } from '../../compiler/views/interference.ts';
import { plural } from '../plural.ts';

type Neighbour = InterferenceGraph['neighbours'][number];

export const RELATION_WORDS: Readonly<Record<Neighbour['relation'], string>> = {
  clash: 'interferes',
  part: 'may overlap in part',
  copy: 'a copy, may share',
};

export function describeNode({ label, dwords, isFixed, home }: GraphNode, { file }: InterferenceGraph): string {
  if (isFixed) return `${label}, which the code names`;
  return `${label}, ${plural(dwords, file.toUpperCase())}${home ? `, in ${home}` : ''}`;
}

export function sentencesOf(graph: InterferenceGraph): string[] {
  const { centre, neighbours, calls, isChosen, isEarlier } = graph;
  const clashing = neighbours.filter(({ relation }) => relation === 'clash');
  const fixed = clashing.filter(({ isFixed }) => isFixed).length;
  const rivals = [
    clashing.length > fixed && plural(clashing.length - fixed, 'value'),
    fixed > 0 && `${plural(fixed, 'register')} that the code names`,
  ].filter(Boolean);
  return [
    !isChosen && 'Pick any value to see its graph.',
    isEarlier && `This stage replaces ${centre.label}, so this is the graph of its input.`,
    rivals.length > 0
      ? `${centre.label} interferes with ${rivals.join(' and ')}: live at once, they cannot share a register with it.`
      : `Nothing in its file keeps ${centre.label} wholly apart.`,
    calls &&
      `It must outlast ${plural(calls.count, 'call')}, and ${calls.lowestKept ? `the lowest register that does is ${calls.lowestKept}` : 'no register of its file does'}.`,
    centre.home && `It has ${centre.home}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
