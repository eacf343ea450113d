// Measures inferred links on files of LLVM IR, against two truths that the matcher does not see: the traces of our own
// passes, and llc's source lines when every IR instruction has its own. docs/logs.md states the figures.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { mirOf } from '../src/compiler/driver/code.ts';
import { indexLog } from '../src/compiler/syntax/log/log.ts';
import { readMachineDump } from '../src/compiler/syntax/log/machine-dump.ts';
import { stepsOf } from '../src/compiler/syntax/log/steps.ts';
import type { Link } from '../src/compiler/timeline/data.ts';
import { inferLinks } from '../src/compiler/timeline/inference/infer.ts';
import { outlineOf } from '../src/compiler/timeline/inference/outline.ts';
import { settingOf } from '../src/compiler/timeline/logs/setting.ts';
import { reached } from '../src/compiler/timeline/timeline.ts';
import { journeyOf } from '../src/compiler/views/compile.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

const LEAST_RIGHT = 95;
const LEAST_LINKED = 90;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { passes: { type: 'boolean' }, 'forget-names': { type: 'boolean' } },
});
const keepsNames = !values['forget-names'];

class Score {
  links = 0;
  right = 0;
  survivors = 0;
  linked = 0;

  get percentages(): [right: number, linked: number] {
    return [(100 * this.right) / this.links, (100 * this.linked) / this.survivors];
  }

  toString(): string {
    const [right, linked] = this.percentages.map((share) => share.toFixed(1));
    return `${right}% of ${this.links} links right, ${linked}% of ${this.survivors} survivors linked`;
  }
}

const scores = new Map<string, Score>();

function record(truth: string, pass: string, counts: Omit<Score, 'percentages'>): void {
  for (const key of [truth, `${truth}: ${pass}`]) {
    const score = scores.get(key) ?? new Score();
    for (const field of ['links', 'right', 'survivors', 'linked'] as const) score[field] += counts[field];
    scores.set(key, score);
  }
}

const joins = ({ before, after }: Link): boolean => before !== undefined && after !== undefined;
const sourcesOf = (links: readonly Link[]): Set<number | undefined> => new Set(links.map(({ before }) => before));

function againstTraces(ir: string): void {
  const source = runInstalledLlc(['-global-isel', '-stop-before=legalizer'], ir, 'ir').stdout;
  for (const { name } of journeyOf({ source }).reading.functions) {
    const { timeline } = journeyOf({ source, functionName: name });
    for (const snapshot of reached(timeline)) {
      if (!snapshot.previous || snapshot.stop() || snapshot.isIdle()) continue;
      const [before, after] = [snapshot.previous, snapshot].map((each) =>
        outlineOf(mirOf(each.code())!, timeline.target, { keepsNames }),
      );
      const traced = snapshot.links().filter(joins);
      const pairs = new Set(traced.map((link) => `${link.before} ${link.after}`));
      const links = inferLinks(before, after).filter(joins);
      const right = links.filter((link) => pairs.has(`${link.before} ${link.after}`));
      const [survivors, found] = [traced.filter(({ kind }) => kind !== 'folded'), right].map(sourcesOf);
      const linked = [...survivors].filter((id) => found.has(id)).length;
      record('our traces', snapshot.key, {
        links: links.length,
        right: right.length,
        survivors: survivors.size,
        linked,
      });
    }
  }
}

/** A link is right if both ends have the same line. A line survives as often as both dumps have it. */
function againstLines(ir: string, selector: string): void {
  const numbered = execFileSync('opt-22', ['-S', '-passes=debugify', '-debugify-level=locations'], {
    input: ir,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const log = indexLog(runInstalledLlc([selector, '-print-changed'], numbered, 'ir').stderr);
  const cpu = /"target-cpu"="(\w+)"/.exec(ir)?.[1];
  for (const logged of log.functions) {
    const setting = settingOf(log, logged, { cpu });
    const steps = stepsOf(logged, true).filter(({ dump }, index, all) => dump !== all[index - 1]?.dump);
    const dumps = steps.map(({ dump, banner }) => {
      const { fn, comments } = readMachineDump(dump, setting);
      const lines = new Map([...comments].filter(([, comment]) => !/:0$/.test(comment)));
      return { pass: banner.pass, lines, outline: outlineOf(fn, setting.target, { keepsNames }) };
    });
    for (const [index, after] of dumps.slice(1).entries()) {
      const before = dumps[index];
      const links = inferLinks(before.outline, after.outline).filter(
        (link) => before.lines.has(link.before!) && after.lines.has(link.after!),
      );
      const right = links.filter((link) => before.lines.get(link.before!) === after.lines.get(link.after!));
      const [had, has, found] = [
        before.lines.values(),
        after.lines.values(),
        [...sourcesOf(right)].map((id) => before.lines.get(id!)!),
      ].map(countsOf);
      let [survivors, linked] = [0, 0];
      for (const [line, count] of had) {
        const surviving = Math.min(count, has.get(line) ?? 0);
        survivors += surviving;
        linked += Math.min(surviving, found.get(line) ?? 0);
      }
      record(`llc ${selector}`, after.pass, { links: links.length, right: right.length, survivors, linked });
    }
  }
}

function countsOf(lines: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

for (const path of positionals) {
  const ir = readFileSync(path, 'utf8');
  againstTraces(ir);
  for (const selector of ['-global-isel=0', '-global-isel=1']) againstLines(ir, selector);
}
let holds = scores.size > 0;
for (const [key, score] of [...scores].sort(([a], [b]) => a.localeCompare(b))) {
  const [right, linked] = score.percentages;
  const isTotal = !key.includes(': ');
  if (isTotal || values.passes) console.log(`${key}: ${score}`);
  if (isTotal) holds &&= right >= LEAST_RIGHT && linked >= LEAST_LINKED;
}
process.exitCode = holds ? 0 : 1;
