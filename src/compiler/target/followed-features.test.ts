import { expect, test } from 'vitest';
import { llc } from '../index.ts';
import { GPUS, waveSizesOf } from './gpus.ts';
import { createSubtarget } from './subtarget.ts';

const SOURCE = '---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n    $vgpr0 = COPY %0\n';
const run = (cpu, features, pass = 'legalizer') =>
  llc([`-mcpu=${cpu}`, `-mattr=${features}`, `-run-pass=${pass}`], SOURCE);

test.each([
  ['gfx900', '+wavefrontsize32', 'wave32 on gfx900'],
  ['gfx1100', '+wavefrontsize32,+wavefrontsize64', 'keep one of them'],
  ['gfx900', '-16-bit-insts', 'gfx900 with -16-bit-insts'],
  ['gfx803', '+real-true16', 'gfx803 with +real-true16'],
  ['gfx600', '+flat-for-global', 'gfx600 with +flat-for-global'],
])('%s with %s is declined, but can be read', (cpu, features, cause) => {
  expect(run(cpu, features)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
  expect(run(cpu, features, 'none').status).toBe(0);
});

test('a request may restate what the GPU has', () => {
  expect(run('gfx900', '+16-bit-insts,+wavefrontsize64')).toEqual(run('gfx900', ''));
});

test.each(GPUS.map(({ name }) => name))('%s takes just the wave sizes that are offered for it', (cpu) => {
  const taken = [32, 64].filter((size) => !createSubtarget({ cpu, features: `+wavefrontsize${size}` }).notModelled);
  expect(taken).toEqual(waveSizesOf(cpu));
});
