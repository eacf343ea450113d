// The assembly that follows a log's dumps, as the last snapshot of each function.
import assemblyCode from '../../driver/assembly.on-demand.ts';
import type { Assembly } from '../../syntax/assembly/build.ts';
import type { AssemblyFile } from '../../syntax/assembly/read.ts';
import type { LoggedFunction, Run } from '../../syntax/log/log.ts';
import { printedPlace } from '../../syntax/printed-place.ts';
import { assemblyTimeline } from '../assembly.ts';
import { inferLinks } from '../inference/infer.ts';
import { outlineOf } from '../inference/outline.ts';
import type { Item } from '../inference/outline.ts';
import { once } from '../once.ts';
import type { Snapshot } from '../timeline.ts';
import type { LoggedSetting } from './setting.ts';

const files = new WeakMap<Run, { readonly cpu: string | undefined; readonly file: AssemblyFile }>();

/** The snapshot; or why there is none, although the log has the function's assembly. */
export function finalAssemblyOf(
  { run, symbol, crash, latest }: LoggedFunction,
  previous: Snapshot,
  setting: LoggedSetting,
): Snapshot | string | undefined {
  if (run.assembly.text === '' || crash || latest.language !== 'mir') return undefined;
  const { target } = setting;
  const cpu = setting.knowsGpu ? target.name : undefined;
  if (!files.has(run) || files.get(run)!.cpu !== cpu)
    files.set(run, { cpu, file: assemblyCode().readAssembly(run.assembly.text, { cpu }) });
  const { functions, diagnostics } = files.get(run)!.file;
  const written = functions.find(({ name }) => name === symbol);
  if (!written?.assembly) {
    const reason = written?.notModelled ?? diagnostics.find(({ functionName }) => functionName === symbol)?.message;
    return reason && `The assembly is left out, so the figures end with the last dump: ${reason}.`;
  }
  const assembly = withNamesOfDumps(written.assembly(), previous);
  const [own] = assemblyTimeline(assembly, { ...setting, module: undefined }, []).snapshots;
  const outline = (snapshot: Snapshot): Item[] => {
    const code = snapshot.code();
    return code.language === 'mir' ? outlineOf(code.fn, target, { keepsNames: true }).map(byRegistersAlone) : [];
  };
  return {
    ...own,
    key: 'assembly',
    traits: { ...own.traits, author: 'llc itself', purpose: 'The final code, as the compiler wrote it out.' },
    previous,
    isIdle: () => false,
    links: once(() => inferLinks(outline(previous), outline(own))),
    lines: () => ({
      get: (id) =>
        own
          .lines()
          .get(id)
          ?.map((line) => run.assembly.lineInLog(line)),
    }),
    assumptions: () => written.assumptions.map(({ message }) => message),
  };
}

/** A dump names a source file without the folder in which the compiler ran. One file must not look like two. */
function withNamesOfDumps(assembly: Assembly, dump: Snapshot): Assembly {
  const fileIn = (comment: string): string | [] => printedPlace(comment)?.file ?? [];
  const names = once(() => [...new Set([...(dump.comments?.()?.values() ?? [])].flatMap(fileIn))]);
  const placeOf: Assembly['debugInfo']['placeOf'] = (instruction) => {
    const place = assembly.debugInfo.placeOf(instruction);
    const file = place && names().find((name) => `/${place.file}`.endsWith(`/${name.replace(/^\.\//, '')}`));
    return file ? { ...place, file } : place;
  };
  return { ...assembly, debugInfo: { ...assembly.debugInfo, placeOf } };
}

/** Assembly is read without constants or memory operands, and its mnemonics may differ from the opcodes of MIR. */
function byRegistersAlone(item: Item): Item {
  const inRegisters = (places: Item['reads']): Item['reads'] => places.filter(({ name }) => !name?.startsWith('%'));
  const writes = inRegisters(item.writes);
  const reads = inRegisters(item.reads).toSorted((a, b) => String(a.name).localeCompare(String(b.name)));
  const family = reads.length + writes.length > 0 ? item.family.split('_')[0] : item.family.replace(/_soft$/, '');
  return { ...item, opcode: family, family, constants: '', memory: '', reads, writes, isMove: false };
}
