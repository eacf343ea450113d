// Each kernel that starts from LLVM IR shows what its summary says, and was compiled from the source beside it.
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { compile, report } from '../compiler/index.ts';
import { IR_KERNELS, loadExample } from './index.ts';

const CLAIMS = {
  escape: (text) => expect(text).toMatch(/SI_IF .*SI_IF_BREAK.*SI_LOOP/s),
  transpose: (text) => expect(text).toMatch(/GLOBAL_LOAD.*DS_WRITE.*S_BARRIER.*DS_READ.*GLOBAL_STORE/s),
  polynomial: (text) => {
    expect(text).toMatch(/PHI.*V_FMA.*S_CBRANCH/s);
    expect(text).not.toMatch(/SI_IF|SI_LOOP/);
  },
  blocks: (_, source) => {
    const waves = Object.fromEntries(report({ source }).functions[0].steps.map((step) => [step.stage, step.waves]));
    expect(waves).toMatchObject({ fold: 7, schedule: 10, allocate: 10 });
  },
};

it.each(IR_KERNELS)('$title shows what it says', async ({ id }) => {
  const { source, file } = await loadExample(id);
  const checksum = createHash('md5').update(file.text).digest('hex');
  expect(source).toMatch(new RegExp(`filename: "${file.path}".*"${checksum}"`));
  const compilation = compile({ source });
  expect(compilation.result.diagnostics).toEqual([]);
  expect(compilation.result.stages.filter(({ outcome }) => outcome.kind !== 'done')).toEqual([]);
  CLAIMS[id](
    compilation
      .view('select')
      .after.rows.map((row) => row.text)
      .join('\n'),
    source,
  );
});
