// Runs what the Export menu offers in the real llc, lit and FileCheck, and compares the result with the page's.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inflateSync } from 'node:zlib';
import { program } from 'commander';
import which from 'which';
import { shellWord } from '../src/compiler/driver/shell-word.ts';
import type { Listing, StageSummary } from '../src/compiler/index.ts';
import { compilationOf } from '../src/worker/compilations.ts';
import { stageExports } from '../src/worker/stage-exports.ts';
import { allCases } from './exports/sources.ts';
import type { Case } from './exports/sources.ts';
import { LLC } from './fixtures/installed-llc.ts';

program
  .option('--files <count>', 'how many files to take from each suite in ../shared', Number, 4)
  .option('--only <pattern>', 'the cases to run, by title', '')
  .option('--keep', 'keep the folder of scripts and lit tests')
  .parse();
const options = program.opts<{ files: number; only: string; keep?: boolean }>();

const folder = mkdtempSync(join(tmpdir(), 'mirscope-exports-'));
// Beside llc-22's target are llc, lit and FileCheck, under the names that the exports use.
const env = { ...process.env, PATH: dirname(realpathSync(which.sync(LLC))) + delimiter + process.env.PATH };
const tally = { MIR: 0, command: 0, link: 0, 'lit test': 0, 'too long for a link': 0, faults: 0 };
const seen = new Set<string>();
/** What each saved file is an export of. */
const titles = new Map<string, string>();

function fault(title: string, detail: string): void {
  tally.faults++;
  console.log(`${title}\n  ${detail.trim().split('\n', 4).join('\n  ')}`);
}

function save(title: string, extension: string, content: string): string {
  const name = `${titles.size}.${extension}`;
  titles.set(name, title);
  writeFileSync(join(folder, name), content);
  return name;
}

function isNew(...parts: string[]): boolean {
  const key = JSON.stringify(parts);
  return !seen.has(key) && Boolean(seen.add(key));
}

/** Registers and blocks numbered in order of appearance, as llc numbers them afresh. */
function canonical(body: string): string {
  const numbers = new Map<string, number>();
  const lines = body.split('\n').map((line) => line.trim());
  return lines
    .filter((line) => line !== '' && line !== '}')
    .join('\n')
    .replace(/ \{$/gm, '')
    .replace(/!\d+/g, '!0')
    .replace(
      /(%|bb\.)\d+\b/g,
      (name, sigil) => sigil + (numbers.get(name) ?? numbers.set(name, numbers.size).size - 1),
    );
}

/** Says what is wrong with a run of llc, if anything is. */
type Judge = (stdout: string, stderr: string, status: number | null) => string | undefined;

function judgeOf({ outcome }: StageSummary, { rows }: Listing): Judge {
  return (stdout, stderr, status) => {
    if (outcome.kind === 'not modelled') return /^\S*llc: error|^error: /m.test(stderr) ? stderr : undefined;
    if (outcome.kind === 'rejected')
      return /^failedISel: +true|LLVM ERROR/m.test(stdout + stderr) ? undefined : `llc does not reject it\n${stderr}`;
    if (status !== 0) return stderr || 'llc crashes';
    const bodies = [...stdout.matchAll(/^body:.*\n([^]*?)^\.\.\.$/gm)];
    if (bodies.length !== 1) return `llc prints ${bodies.length} functions`;
    const [theirs, ours] = [bodies[0][1], rows.map((row) => row.text).join('\n')].map((body) =>
      canonical(body).split('\n'),
    );
    const at = [...ours, undefined].findIndex((line, index) => line !== theirs[index]);
    return at < 0 ? undefined : `llc:  ${theirs[at]}\npage: ${ours[at]}`;
  };
}

async function runScript(kind: 'MIR' | 'command' | 'link', title: string, script: string, judge: Judge): Promise<void> {
  if (!isNew(script)) return;
  tally[kind]++;
  const name = save(title, 'sh', script);
  const shell = spawn('sh', [name], { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [status]] = await Promise.all([text(shell.stdout), text(shell.stderr), once(shell, 'close')]);
  const problem = judge(stdout, stderr, status);
  if (problem) fault(`${title}: the ${kind} (${name})`, problem);
}

/** Does here what Compiler Explorer does with an address. Nothing is sent. */
function scriptOfLink(title: string, address: string): string {
  const state = Buffer.from(decodeURIComponent(address.split('/').at(-1)!), 'base64');
  const [{ language, source, compilers }] = JSON.parse(inflateSync(state).toString()).sessions;
  const file = save(title, language === 'llvm' ? 'ce.ll' : 'ce.mir', source);
  return `llc -o - ${compilers[0].options} ${file}`;
}

async function check([caseTitle, request]: Case): Promise<void> {
  const compilation = compilationOf(request);
  const { stages, diagnostics } = compilation.result;
  const lastForLlc = stages.findLast(({ id }) => compilation.llcArguments(id));
  // With a register that only older LLVM has, nothing is offered for llc, and a warning says why.
  if (!lastForLlc && diagnostics.some(({ message }) => message.includes('LLVM 22 no longer has'))) return;
  const target = lastForLlc && compilation.llcArguments(lastForLlc.id);
  const reread = target
    ?.filter((word) => /^-m/.test(word))
    .map(shellWord)
    .join(' ');
  const work = stages.map((stage) => ({ stage, ...stageExports(request, stage.id) }));
  for (const { stage, mir, litTest, command, address } of work) {
    const title = `${caseTitle}, ${stage.id}`;
    if (stage.language === 'ir') continue;
    const judge = judgeOf(stage, compilation.view(stage.id).after);
    const isDone = stage.outcome.kind === 'done';
    if (isDone && stage.author !== 'input' && isNew('MIR', reread!, mir))
      await runScript('MIR', title, `llc ${reread} -run-pass=none ${save(title, 'out.mir', mir)} -o -`, judge);
    if (command) await runScript('command', title, command, judge);
    if (command && !address) tally['too long for a link']++;
    // The link differs from the command only in how it is packed, so one stage of each function is enough.
    if (address && stage === lastForLlc && isNew(address))
      await runScript('link', title, scriptOfLink(title, address), judge);
    if (!litTest && isDone && stage.isLlvm) fault(title, 'there is no lit test');
    if (litTest && isNew(litTest)) {
      tally['lit test']++;
      save(title, `test.${litTest.startsWith(';') ? 'll' : 'mir'}`, litTest);
    }
  }
}

function runLitTests(): void {
  const config = [
    'import lit.formats',
    "config.name = 'exports'",
    "config.suffixes = ['.ll', '.mir']",
    'config.test_format = lit.formats.ShTest()',
  ];
  writeFileSync(join(folder, 'lit.cfg'), config.join('\n'));
  const tests = [...titles.keys()].filter((name) => name.includes('.test.'));
  const { stdout, stderr } = spawnSync('lit', ['-o', 'report.json', ...tests], {
    cwd: folder,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (!existsSync(join(folder, 'report.json')))
    throw new Error(`lit did not run: install llvm-22-tools.\n${stdout}${stderr}`);
  const report: { tests: { name: string; code: string; output: string }[] } = JSON.parse(
    readFileSync(join(folder, 'report.json'), 'utf8'),
  );
  for (const { name, code, output } of report.tests.filter((test) => test.code !== 'PASS')) {
    const file = name.split(' ').at(-1)!;
    fault(
      `${titles.get(file)}: the lit test (${file})`,
      `${code}\n${/.*(?:error|ERROR)[^]*/.exec(output)?.[0] ?? output}`,
    );
  }
}

try {
  const queue = allCases(options.files)
    .filter(([title]) => new RegExp(options.only).test(title))
    .values();
  const worker = async (): Promise<void> => {
    for (const each of queue) await check(each);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  runLitTests();
} finally {
  if (options.keep) console.log(`The files are in ${folder}`);
  else rmSync(folder, { recursive: true });
}
console.log(
  Object.entries(tally)
    .map(([what, count]) => `${what}: ${count}`)
    .join(', '),
);
process.exitCode = tally.faults > 0 ? 1 : 0;
