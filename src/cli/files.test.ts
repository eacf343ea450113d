import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { readInput } from './files.ts';

const folder = mkdtempSync(join(tmpdir(), 'mirscope-'));
afterAll(() => rmSync(folder, { recursive: true }));

it.each([
  ['utf-16.mir', Buffer.from('\uFEFFname: f\r\n', 'utf16le'), /utf-16\.mir: it is not UTF-8 text; if it is UTF-16/],
  ['module.bc', Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]), /module\.bc: it is LLVM bitcode/],
])('says what %s is', async (name, bytes, message) => {
  writeFileSync(join(folder, name), bytes);
  await expect(readInput(join(folder, name))).rejects.toThrow(message);
});

it('names the path that it cannot read', async () => {
  const missing = join(folder, 'missing.mir');
  await expect(readInput(missing)).rejects.toThrow(`cannot read ${missing}: no such file or directory`);
  await expect(readInput(folder)).rejects.toThrow(`cannot read ${folder}: illegal operation on a directory`);
});
