// Installs the package outside the checkout, from a tarball and from a git URL, and uses it as a user would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const ROOT = join(import.meta.dirname, '..');
const EXAMPLE = join(ROOT, 'src/examples/sources/copy-overlap.mir');

const TYPED_USE = `
import { compile, llc, type CompileResult } from 'mirscope';
const result: CompileResult = compile({ source: '' }).result;
// @ts-expect-error The types are real: the status is no string.
const status: string = llc(['-run-pass=none'], '').status;
if (result.settings.cpu !== 'gfx900' || typeof status !== 'number') throw new Error('The library gave no answer.');
`;

function run(folder: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

async function checkServer(command: string): Promise<void> {
  const server = spawn(command, ['serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [greeting] = await once(server.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
    const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(greeting))!;
    const page = await (await fetch(address)).text();
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(page)!;
    assert.equal((await fetch(new URL(script, address))).status, 200);
  } finally {
    server.kill();
  }
}

async function checkInstall(specifier: string, scratch: string): Promise<void> {
  const folder = mkdtempSync(join(scratch, 'user-'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module", "private": true }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', specifier);
  const command = join(folder, 'node_modules/.bin/mirscope');
  assert.match(run(folder, command, EXAMPLE), /\$vgpr5 = V_MOV_B32_e32 \$vgpr3/);
  for (const part of ['lib', 'dist'])
    assert.match(readFileSync(join(folder, 'node_modules/mirscope', part, 'NOTICES.txt'), 'utf8'), /LLVM Exceptions/);

  writeFileSync(join(folder, 'use.ts'), TYPED_USE);
  run(folder, join(ROOT, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'use.ts');
  run(folder, 'node', 'use.js');
  await checkServer(command);
  console.log(`Installed from ${specifier}: the command, the server and the library work.`);
}

const scratch = mkdtempSync(join(tmpdir(), 'mirscope-install-'));
try {
  const tarball = run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', scratch).trim().split('\n').at(-1)!;
  await checkInstall(join(scratch, tarball), scratch);
  await checkInstall(`git+${pathToFileURL(ROOT)}`, scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
