import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { build } from 'vite';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';

const functionOf = (name, line) => `---\nname: ${name}\nbody: |\n  bb.0:\n    ${line}\n...\n`;
const GOOD = functionOf('good', '$vgpr1 = COPY $vgpr0');
const DECLINED = functionOf('declined', '%0:_(<1 x s32>) = COPY $vgpr0');

const root = fs.mkdtempSync(join(tmpdir(), 'mirscope-'));
const COMMAND = join(root, 'lib/cli.js');
let folder;

const at = (name) => join(folder, name);
const read = (name) => fs.readFileSync(at(name), 'utf8');
function shell(script) {
  const env = {
    ...process.env,
    NODE: process.execPath,
    COMMAND,
    LESSON: resolve('src/lessons/fixtures/lesson-1.yaml'),
  };
  return spawnSync('sh', ['-c', `mirscope() { "$NODE" "$COMMAND" "$@"; }; ${script}`], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
}

afterAll(() => fs.rmSync(root, { recursive: true }));

describe.skipIf(process.platform === 'win32')('the command', () => {
  beforeAll(async () => {
    fs.writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
    fs.symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
    await build({ configFile: 'vite.library.config.ts', logLevel: 'silent', build: { outDir: join(root, 'lib') } });
  });

  beforeEach(() => {
    folder = fs.mkdtempSync(join(root, 'case-'));
    fs.writeFileSync(at('good.mir'), GOOD);
  });

  it.each([
    ['mirscope x.mir -o x.mir', DECLINED, 2],
    ['mirscope x.mir -o ./x.mir', GOOD + DECLINED, 2],
    ['cat x.mir | mirscope -o x.mir', GOOD + DECLINED, 2],
    ['mirscope -o x.mir </dev/null', GOOD, 1],
  ])('loses nothing in %s (%#)', (script, text, status) => {
    fs.writeFileSync(at('x.mir'), text);
    expect(shell(script)).toMatchObject({ status, stderr: expect.stringContaining('x.mir is left as it was') });
    expect(read('x.mir')).toBe(text);
  });

  it('reports on a log, and fails a demand that it misses', () => {
    fs.writeFileSync(
      at('k.log'),
      brotliDecompressSync(fs.readFileSync('src/compiler/syntax/log/samples/after-22.log.br')),
    );
    expect(shell('mirscope report --min-waves 4 k.log')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Waves per SIMD: 4 of 10, limited by LDS'),
    });
    const { status, stdout, stderr } = shell(
      'mirscope report --json --no-spills -mcpu gfx906 --function crowded - <k.log',
    );
    expect([status, stderr]).toEqual([1, 'mirscope: crowded spills: it has 18 spills and 18 reloads.\n']);
    expect(JSON.parse(stdout).functions).toMatchObject([{ gpu: 'gfx906', vgprs: 24 }]);
    expect(shell('mirscope report --min-wave 4 k.log').stderr).toContain("has no option '--min-wave'");
  });

  it('writes the functions that are done to another file', () => {
    fs.writeFileSync(at('x.mir'), GOOD + DECLINED);
    expect(shell('mirscope x.mir -o good.mir').status).toBe(2);
    expect(read('good.mir')).toContain('V_MOV_B32');
  });

  it('keeps the old file, and leaves no other, when a write is cut short', () => {
    const long = GOOD.replace(/.*COPY.*\n/, (line) => line.repeat(100));
    fs.writeFileSync(at('good.mir'), long);
    const { status, stderr } = shell('ulimit -f 1; mirscope good.mir -o good.mir');
    expect([status, stderr]).toEqual([1, expect.stringContaining('cannot write good.mir')]);
    expect([read('good.mir'), fs.readdirSync(folder)]).toEqual([long, ['good.mir']]);
    expect(shell('ulimit -f 1; mirscope good.mir >out').status).toBe(1);
  });

  it('writes through links, and keeps the mode', () => {
    shell('chmod 660 good.mir; mkdir d; ln -s ../good.mir d/old; ln -s ../new.mir d/new');
    expect(shell('umask 022; mirscope good.mir -o d/new && mirscope good.mir -o d/old').status).toBe(0);
    for (const link of ['d/old', 'd/new']) expect(fs.lstatSync(at(link)).isSymbolicLink()).toBe(true);
    for (const file of ['good.mir', 'new.mir']) expect(read(file)).toContain('V_MOV_B32');
    expect(['good.mir', 'new.mir'].map((file) => fs.statSync(at(file)).mode & 0o777)).toEqual([0o660, 0o644]);
  });

  it.skipIf(process.getuid?.() === 0)('does not replace a read-only file', () => {
    expect(shell('chmod 444 good.mir; mirscope good.mir -o good.mir').stderr).toContain('permission denied');
    expect(read('good.mir')).toBe(GOOD);
  });

  it('writes into a pipe or an open file, and does not replace it', () => {
    expect(shell('mkfifo pipe; cat pipe & mirscope good.mir -o pipe; wait').stdout).toContain('V_MOV_B32');
    expect(fs.statSync(at('pipe')).isFIFO()).toBe(true);
    shell('{ echo first; mirscope good.mir -o /dev/fd/1; echo last; } >>log');
    expect(read('log')).toMatch(/^first\n[^]*V_MOV_B32[^]*last\n$/);
  });

  it.each([
    'good.mir',
    'check good.mir',
    'link good.mir',
    'grade --self-test --lesson "$LESSON" --only doubling',
    'link --help',
    '--version',
  ])('fails when %s cannot print', (args) => {
    const { status, stderr } = shell(`ulimit -f 0; mirscope ${args} >out`);
    expect([status, stderr]).toEqual([1, expect.stringContaining('cannot write standard output')]);
  });

  it('fails without a word when its reader has gone', () => {
    fs.writeFileSync(
      at('long.mir'),
      GOOD.replace(/.*COPY.*\n/, (line) => line.repeat(3000)),
    );
    expect(shell('{ mirscope long.mir; echo $? >&2; } | true').stderr).toBe('1\n');
  });
});
