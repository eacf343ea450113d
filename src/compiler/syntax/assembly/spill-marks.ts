// Which accesses to scratch memory are spills. llc says so in comments; without those, their addresses tell.
import type { Step } from './flow.ts';

const SAID = /\bFolded (?:Spill|Reload)\b/;
const STACK_REGISTER = /^(?:0|s3[23])\b/;
const DWORD = 4;

export function saidSpills(steps: readonly Step[]): Set<Step> {
  return new Set(steps.filter(({ statement }) => statement?.kind === 'instruction' && SAID.test(statement.comment)));
}

/** What is stored at a fixed place in scratch memory and loaded from that very place. An array is indexed instead. */
export function likelySpills(steps: readonly Step[]): Set<Step> {
  const places = new Map(steps.map((step) => [step, fixedPlacesOf(step)]));
  const reached = (isStore: boolean): Set<string> =>
    new Set([...places].flatMap(([{ effects }, own]) => (effects?.opcode.mayStore === isStore ? own : [])));
  const [stored, loaded] = [reached(true), reached(false)];
  return new Set(steps.filter((step) => places.get(step)!.some((place) => stored.has(place) && loaded.has(place))));
}

function fixedPlacesOf({ effects }: Step): string[] {
  if (!effects || !(effects.opcode.SCRATCH || effects.opcode.MUBUF)) return [];
  const { opcode, operations, reads, writes } = effects;
  const { fields } = operations[0];
  const last = fields.at(-1) ?? '';
  const hasNoIndex = fields[opcode.SCRATCH && opcode.mayStore ? 0 : 1] === 'off';
  const data = opcode.mayStore ? reads[0] : writes[0];
  if (!hasNoIndex || !data || data.half || (opcode.MUBUF && (data.count > 1 || !STACK_REGISTER.test(last)))) return [];
  const offset = Number(/\boffset:(\S+)/.exec(last)?.[1] ?? 0);
  return Array.from({ length: data.count }, (_, dword) => `${last.split(' ')[0]} ${offset + DWORD * dword}`);
}
