// A few passes of one function, as a log of their own with the same figures.
import { NO_NEEDS } from '../../analysis/callee-needs.ts';
import type { CalleeNeeds } from '../../analysis/callee-needs.ts';
import { firstLineOf } from '../../syntax/log/dumps.ts';
import type { LoggedFunction } from '../../syntax/log/log.ts';
import { isShown } from '../timeline.ts';
import type { Snapshot } from '../timeline.ts';
import { CALLEE_NEEDS, spellNeeds } from './callees.ts';
import { FIRST_SPILL_SLOT } from './setting.ts';
import type { LoggedSetting } from './setting.ts';

export interface Excerpt {
  readonly text: string;
  /** The key that each of its passes has there, by its key in the whole log. */
  readonly keys: Readonly<Partial<Record<string, string>>>;
}

const DEFINITION = /^define (?:[^@]*?\b(amdgpu_\w+ |spir_kernel ))?[^@]*(@(?:"[^"]*"|[\w.$-]+))/;
const DEBUG_SECTION = /^\t\.section\t"?\.debug[^]*?(?=^\t\.(?:section\t(?!"?\.debug)|text|ident|amdgpu_metadata))/gm;

/** `bannerOf` is undefined for a snapshot that is no dump. */
export function excerptOf(
  logged: LoggedFunction,
  setting: LoggedSetting,
  snapshots: readonly Snapshot[],
  bannerOf: (snapshot: Snapshot) => string | undefined,
  wanted: readonly string[],
  callees: CalleeNeeds | undefined,
): Excerpt {
  const kept = new Set(snapshots.filter(({ key }) => wanted.includes(key)));
  const dumpCount = (): number => [...kept].filter(bannerOf).length;
  // One dump alone would be input for our own passes.
  const end = snapshots.findLastIndex((snapshot) => kept.has(snapshot));
  const spare = [...snapshots.slice(0, end).reverse(), ...snapshots.slice(end)].filter(bannerOf);
  for (const snapshot of [...spare.filter(isShown), ...spare]) if (dumpCount() < 2) kept.add(snapshot);
  // Assembly and a crash each belong to the last dump.
  const last = snapshots.at(-1)!;
  if (kept.has(last) && !bannerOf(last)) kept.add(last.previous!);

  const counts = new Map<string, number>();
  const keys: Record<string, string> = {};
  const parts = snapshots
    .filter((snapshot) => kept.has(snapshot))
    .map((snapshot) => {
      const { key, traits, assembly } = snapshot;
      const name = key.replace(/\.\d+$/, '');
      counts.set(name, (counts.get(name) ?? 0) + 1);
      keys[key] = counts.get(name) === 1 ? name : `${name}.${counts.get(name)}`;
      if (assembly) return logged.run.assembly.text.replace(DEBUG_SECTION, '');
      if (!snapshot.stop()) return `${bannerOf(snapshot)}\n${snapshot.text!()}\n`;
      const { message, title } = logged.crash!;
      const running = title ? `1.\tRunning pass '${traits.label}' on function '@${logged.symbol}'\n` : '';
      keys[key] = 'crash';
      return `${message}\nStack dump:\n${running}`;
    });
  return { text: headOf(logged, setting, callees) + parts.join(''), keys };
}

/** A module with just what the figures need. */
function headOf(
  { module, latestIr, latestSsa }: LoggedFunction,
  setting: LoggedSetting,
  callees?: CalleeNeeds,
): string {
  const [, convention = '', name] = DEFINITION.exec(firstLineOf(latestIr?.text ?? '')) ?? [];
  if (!module || !name) return '';
  const { ir, triple, target, knowsGpu, ldsBytes, firstSpillSlot } = setting;
  const attributes = new Map([...ir.attributes].filter(([key]) => /^amdgpu-(?!no-)|^target-features/.test(key)));
  if (knowsGpu) attributes.set('target-cpu', target.name);
  if (ldsBytes > 0) attributes.set('amdgpu-lds-size', String(ldsBytes));
  if (latestSsa || ir.attributes.has(FIRST_SPILL_SLOT)) attributes.set(FIRST_SPILL_SLOT, String(firstSpillSlot));
  if (callees?.isComplete && callees !== NO_NEEDS) attributes.set(CALLEE_NEEDS, spellNeeds(callees));
  const words = [...attributes].map(([key, value]) => ` "${key}"="${value}"`).join('');
  return `target triple = "${triple}"\ndefine ${convention}void ${name}()${words} {\n  unreachable\n}\n`;
}
