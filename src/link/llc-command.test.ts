import { spawnSync } from 'node:child_process';
import { inflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { compile } from '../compiler/index.ts';
import { EXAMPLES } from '../examples/index.ts';
import { ADDRESS_LIMIT, compilerExplorerAddress, llcCommand } from './llc-command.ts';

function sessionOf(address) {
  const [, , state, ...rest] = new URL(address).pathname.split('/');
  expect(rest).toEqual([]);
  return JSON.parse(inflateSync(Buffer.from(decodeURIComponent(state), 'base64')).toString()).sessions[0];
}

it.skipIf(process.platform === 'win32')('gives llc its flags and its input untouched by the shell', () => {
  const args = ['-mcpu=gfx900', "-mattr=+a;echo '$x'"];
  const input = '$vgpr0 `echo a` $(echo b) \\\nEOF\nEOF1\necho c\n';
  const script = `llc() { printf '%s\\n' "$@"; cat; }\n${llcCommand({ args, input, isLlvmIr: false })}`;
  expect(spawnSync('sh', ['-c', script], { encoding: 'utf8' }).stdout).toBe(
    ['-x', 'mir', ...args, '-o', '-', input].join('\n'),
  );
});

it.each([
  [false, 'llvm_mir', 'mirllc2210'],
  [true, 'llvm', 'llc2210'],
])("carries any text to Compiler Explorer's LLVM 22 in one path segment (%#)", (isLlvmIr, language, id) => {
  const input = '# größe ??? 😀\n';
  expect(sessionOf(compilerExplorerAddress({ args: ['-O0'], input, isLlvmIr }))).toMatchObject({
    language,
    source: input,
    compilers: [{ id, options: '-O0' }],
  });
});

it('has room for every example, and gives no address that is too long', () => {
  for (const { source } of EXAMPLES) {
    const input = compile({ source }).llcInput();
    expect(compilerExplorerAddress({ args: [], input, isLlvmIr: false }).length).toBeLessThan(ADDRESS_LIMIT);
  }
  const noise = Array.from({ length: 2000 }, (_, index) => index ** 3 % 1_000_000_007).join();
  expect(compilerExplorerAddress({ args: [], input: noise, isLlvmIr: false })).toBeUndefined();
});
