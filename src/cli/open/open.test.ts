import { once } from 'node:events';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { report } from '../../compiler/index.ts';
import { isOpenedByCommand, OPEN_PATHS } from '../../link/opened-file.ts';
import { irArguments, sourceArguments } from './arguments.ts';
import { builderOf } from './builder.ts';
import { findProgram } from './programs.ts';
import { openedFileListener, secretFolder } from './server.ts';
import { sourcesOf } from './sources.ts';
import { WatchedFile } from './watched-file.ts';

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'open-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
  return folder;
}

async function watched(path, job = {}) {
  const file = new WatchedFile(path, await builderOf({ path, flags: [], ...job }));
  onTestFinished(() => file.stop());
  await file.start();
  return file;
}

describe('flags', () => {
  test('go to the program that takes them', () => {
    const flags = ['--offload-arch=gfx942', '-O3', '-I', 'inc', '-global-isel', '-mllvm', '-unroll-count=2'];
    const { clang, llc } = sourceArguments('.cl', flags);
    expect(clang.join(' ')).toMatch(/-mcpu=gfx942 -O2 \S+ -O3 -I inc -mllvm -unroll-count=2 -S -emit-llvm$/);
    expect(llc).toEqual(['-mcpu=gfx942', '-O3', '-global-isel', '-unroll-count=2']);
  });

  test('name a target only for IR that has none', () => {
    expect(irArguments('define void @f()', [])).toEqual(['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900']);
    expect(irArguments('target triple = "amdgcn--"', ['-mcpu=tahiti'])).toEqual(['-mcpu=tahiti']);
  });
});

describe.skipIf(process.platform === 'win32')('programs', () => {
  const script = (version) => `#!/bin/sh\necho "LLVM version ${version}.0.0"\n`;

  test('are the newest in the first folder of the PATH that has any, or of the version of clang', async () => {
    const folder = folderOf({ 'a/llc': script(14), 'a/llc-9': '', 'a/llc-19': '', 'a/llc-tool': '', 'b/llc-22': '' });
    vi.stubEnv('PATH', ['missing', 'a', 'b'].map((name) => join(folder, name)).join(delimiter));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await findProgram('llc')).path).toBe(join(folder, 'a/llc-19'));
    expect((await findProgram('llc', undefined, 14)).path).toBe(join(folder, 'a/llc'));
    await expect(findProgram('clang')).rejects.toThrow('no clang or clang-NN on the PATH');
    await expect(findProgram('clang', join(folder, 'none'))).rejects.toThrow(/cannot run .*none: no such file/);
  });

  test('get a name and flags as they are, with no shell', async () => {
    const name = 'a $(b) `c`;.ll';
    const folder = folderOf({ [name]: 'target triple = ""', llc: '#!/bin/sh\nprintf "*** IR Dump %s\\n" "$@" >&2\n' });
    const file = await watched(join(folder, name), { llc: join(folder, 'llc'), flags: ['$HOME *'] });
    expect(file.text).toContain(`Dump $HOME *\n*** IR Dump ${join(folder, name)}\n`);
  });
});

test('only source code that a text names is read', async () => {
  const folder = folderOf({ 'k.hip': 'kernel', 'inc/k.h': 'header', 'notes.txt': 'private' });
  const log = ['k.hip', 'notes.txt', 'gone.h'].map((name) => `!DIFile(filename: "${name}", directory: "${folder}")`);
  const sources = await sourcesOf(`${log.join('\n')}\n\t.file\t2 "inc" "k.h" md5 0x1`, join(folder, 'k.log'));
  expect(sources.map((source) => source.text)).toEqual(['kernel', 'header']);
});

describe('the server', () => {
  async function serve() {
    const path = join(folderOf({ 'k.mir': 'first' }), 'k.mir');
    const folder = secretFolder();
    const site = ({ url }, response) => response.end(`site ${url}`);
    const server = createServer(openedFileListener(folder, await watched(path), site)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const { port } = server.address();
    const ask = async (url, options) =>
      (await once(request({ host: '127.0.0.1', port, path: url, ...options }).end(), 'response'))[0];
    return { path, folder, port, ask };
  }

  test('answers only to its own host name and secret, and only gives', async () => {
    const { folder, port, ask } = await serve();
    expect(isOpenedByCommand(folder)).toBe(true);
    expect(await text(await ask(`${folder}index.html`))).toBe('site /index.html');
    expect((await ask(folder)).headers['referrer-policy']).toBe('no-referrer');
    const refused = [
      await ask(`/${OPEN_PATHS.text}`),
      await ask(secretFolder() + OPEN_PATHS.text),
      await ask(folder + OPEN_PATHS.text, { headers: { host: `example.org:${port}` } }),
      await ask(folder + OPEN_PATHS.text, { method: 'POST' }),
    ];
    expect(refused.map(({ statusCode }) => statusCode)).toEqual([404, 404, 404, 405]);
  });

  test('tells of a save, also by renaming', async () => {
    const { path, folder, ask } = await serve();
    const editions = (await ask(folder + OPEN_PATHS.editions)).setEncoding('utf8')[Symbol.asyncIterator]();
    expect((await editions.next()).value).toBe('data: {"number":1,"title":"k.mir"}\n\n');
    writeFileSync(`${path}~`, 'the second');
    renameSync(`${path}~`, path);
    expect((await editions.next()).value).toContain('"number":2');
    expect(await text(await ask(folder + OPEN_PATHS.text))).toBe('the second');
  });
});

const [clang, llc] = ['clang-22', 'llc-22'].map((name) => which.sync(name, { nothrow: true }));
if (!clang || !llc)
  console.warn('The tests of `mirscope open` with a compiler are skipped: they need clang-22 and llc-22.');

describe.skipIf(!clang || !llc)('with a compiler', { timeout: 60_000 }, () => {
  const FILES = {
    'k.hip': '#include "k.h"\nextern "C" __attribute__((global)) void k(float* p) { p[1] = p[0] * FACTOR; }',
    'k.cl': '#include "k.h"\nkernel void k(global float* p) { p[1] = p[0] * FACTOR; }',
    'k.c': '#include "k.h"\nfloat k(float x) { return x * FACTOR; }',
    'k.ll': 'define float @k(float %x) {\n  %y = fmul float %x, 3.0\n  ret float %y\n}',
    'k.h': '#define FACTOR 3.0f\n',
  };

  test.each(['k.hip', 'k.cl', 'k.c', 'k.ll'])('%s becomes a log of every pass, and its assembly', async (name) => {
    const file = await watched(join(folderOf(FILES), name), { clang, llc, flags: ['-mcpu=gfx942'] });
    expect(report({ source: file.text }).functions.find((each) => each.name === 'k').steps.length).toBeGreaterThan(50);
    expect(file.text.split('End machine code').at(-1)).toMatch(/amdgcn_target .*gfx942[^]*v_mul_f32/);
    expect(file.sources.map((source) => source.text)).toEqual(
      name === 'k.ll' ? [] : expect.arrayContaining([FILES[name]]),
    );
  });

  test('an error is given in the words of the compiler, and the last good text stays', async () => {
    const path = join(folderOf(FILES), 'k.c');
    const file = await watched(path, { clang, llc });
    const good = file.text;
    writeFileSync(path, 'float k(float x) { return y; }');
    const [edition] = await once(file, 'edition');
    expect(edition).toMatchObject({ number: 1, error: expect.stringMatching(/k\.c:1:27: error: .*'y'/) });
    expect(file.text).toBe(good);
    await expect(watched(path, { clang, llc })).rejects.toThrow('clang-22 failed');
  });
});
