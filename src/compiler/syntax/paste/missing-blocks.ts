// Stand-ins for the blocks that an excerpt names but lacks.
import { madeUp } from './lines.ts';
import type { Line, Notes } from './lines.ts';

const HEADER = /^ *bb\.(\d+)/;
const PHI = /= (?:G_)?PHI /;

function referencesIn({ text }: Line): number[] {
  return [...text.split(';', 1)[0].matchAll(/%bb\.(\d+)/g)].map(([, number]) => Number(number));
}

/** `first` is the first line of code. If it is no block's header, it gets one. */
export function withMissingBlocks(body: readonly Line[], first: Line, notes: Notes): Line[] {
  const defined = new Set(body.flatMap(({ text }) => HEADER.exec(text)?.slice(1).map(Number) ?? []));
  /** Each missing block, with the blocks whose phis name it. */
  const missing = new Map<number, { origin: Line; successors: Set<number> }>();
  const opening: number[] = [];
  const named = new Set([...defined, ...body.flatMap(referencesIn)]);
  let unused = 0;
  while (named.has(unused)) unused++;
  let current = unused;
  for (const line of body) {
    current = Number(HEADER.exec(line.text)?.[1] ?? current);
    const isPhi = PHI.test(line.text);
    for (const number of referencesIn(line)) {
      if (current === unused && !isPhi) opening.push(number);
      if (defined.has(number)) continue;
      if (!missing.has(number)) missing.set(number, { origin: line, successors: new Set() });
      if (isPhi) missing.get(number)!.successors.add(current);
    }
  }

  const predecessorOf = (blocks: readonly number[]): number | undefined =>
    [...missing].find(([, { successors }]) => blocks.some((block) => successors.has(block)))?.[0];
  const written = HEADER.exec(first.text)?.[1];
  // Code that leads to a phi must be in one of the blocks that the phi names.
  const taken = written === undefined ? predecessorOf([...opening, ...[...defined].slice(0, 1)]) : undefined;
  const isTakenFree = taken !== undefined && !missing.get(taken)!.successors.has(unused);
  if (isTakenFree) missing.delete(taken);
  const firstNumber = Number(written ?? (isTakenFree ? taken : unused));

  const isGeneric = body.some(({ text }) => /\bG_[A-Z]/.test(text));
  const standIn = (number: number): Line[] => {
    const { origin, successors } = missing.get(number)!;
    notes.add(origin, 'blocks that the excerpt names but lacks get empty stand-ins');
    const names = [...successors].map((successor) => `%bb.${successor === unused ? firstNumber : successor}`);
    const branches = names.map((name, index) =>
      index < names.length - 1
        ? `S_CBRANCH_EXECZ ${name}, implicit $exec`
        : `${isGeneric ? 'G_BR' : 'S_BRANCH'} ${name}`,
    );
    return madeUp(origin, [
      `  bb.${number}:`,
      `  successors: ${names.join(', ')}`,
      ...branches.map((text) => `  ${text}`),
    ]);
  };
  // A function cannot start with a phi.
  const entry = predecessorOf([written === undefined ? unused : firstNumber]);
  return [
    ...(entry === undefined ? [] : standIn(entry)),
    ...(written === undefined ? madeUp(first, [`  bb.${firstNumber}:`]) : []),
    ...body,
    ...[...missing.keys()].filter((number) => number !== entry).flatMap(standIn),
  ];
}
