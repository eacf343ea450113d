import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { EXAMPLES, IR_KERNELS, loadExample } from '../examples/index.ts';
import { kindOf } from './text-kind.ts';

const recorded = (id) => brotliDecompressSync(readFileSync(`src/examples/recorded/${id}.br`)).toString();

test('each example is named for its language', async () => {
  for (const { id, source } of EXAMPLES) expect(kindOf(source), id).toBe(id.startsWith('image-') ? 'LLVM IR' : 'MIR');
  for (const { id } of IR_KERNELS) expect(kindOf((await loadExample(id)).source), id).toBe('LLVM IR');
  expect(kindOf(recorded('run-spills'))).toBe('Log');
  expect(kindOf(recorded('run-assembly'))).toBe('Assembly');
});

test.each([
  ['%1:_(s32) = G_ADD %0, %0', 'MIR'],
  ['; CHECK-NEXT: [[A:%[0-9]+]]:vgpr_32 = COPY $vgpr0', 'MIR'],
  ['v_add_f32 v0, v1, v2', 'Assembly'],
  ['int main() { return 0; }', 'Source'],
  ['', 'Source'],
])('%j is %s', (text, kind) => expect(kindOf(text)).toBe(kind));
