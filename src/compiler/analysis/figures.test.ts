import { expect, it } from 'vitest';
import { compile, llc } from '../index.ts';

const kernel = (attributes, ...lines) => `--- |
  define amdgpu_kernel void @k() #0 { ret void }
  attributes #0 = { ${attributes} }
...
---
name: k
tracksRegLiveness: true
machineFunctionInfo:
  isEntryFunction: true
body: |
  bb.0:
    ${lines.join('\n    ')}
`;

function holding(count, attributes) {
  const names = Array.from({ length: count }, (_, index) => `%${index}`);
  const moves = names.map((name, index) => `${name}:vgpr_32 = V_MOV_B32_e32 ${index}, implicit $exec`);
  return kernel(attributes, ...moves, `S_ENDPGM 0, ${names.map((name) => `implicit ${name}`).join(', ')}`);
}

it.each([
  ['"amdgpu-waves-per-eu"="2,2"', 2, ['waves-per-eu']],
  ['"amdgpu-lds-size"="20000"', 3, ['lds']],
])('the waves of a function obey %s', (attribute, waves, limits) => {
  const source = holding(8, `${attribute} "amdgpu-flat-work-group-size"="1,256"`);
  for (const stage of ['input', 'allocate'] as const)
    expect(compile({ source, cpu: 'gfx942' }).view(stage).after.waves).toMatchObject({ waves, limits });
});

it('code that passes its budget says so, until Allocate has spilled', () => {
  const moves = Array.from({ length: 33 }, (_, index) => `%${index}:vgpr_32 = V_NOT_B32_e32 ${index}, implicit $exec`);
  const reads = moves.map((_, index) => `S_NOP 0, implicit %${32 - index}`);
  const compilation = compile({ source: kernel('"amdgpu-num-vgpr"="32"', ...moves, ...reads), cpu: 'gfx900' });
  expect(compilation.view('input').after.overruns).toEqual(['33 VGPRs, where "amdgpu-num-vgpr"="32" allows 32']);
  expect(compilation.view('expand').after).toMatchObject({ overruns: [], allocated: { vgpr: 32 }, scratchBytes: 8 });
});

it('the page and the command both say that a register which the code names passes the budget', () => {
  const source = kernel('"amdgpu-num-vgpr"="32"', '%0:vgpr_32 = IMPLICIT_DEF', '$vgpr32 = COPY %0');
  const overrun = '33 VGPRs, where "amdgpu-num-vgpr"="32" allows 32';
  expect(compile({ source, cpu: 'gfx900' }).view('allocate').after.overruns).toEqual([overrun]);
  const { status, stderr } = llc(['-mcpu=gfx900', '-run-pass=allocate'], source);
  expect([status, stderr]).toEqual([0, expect.stringContaining(`it takes ${overrun}`)]);
});
