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

it.each([
  [32, []],
  [33, ['33 VGPRs, where "amdgpu-num-vgpr"="32" allows 32']],
])('the page and the command both say whether %i VGPRs pass a budget of 32', (count, overruns) => {
  const source = holding(count, '"amdgpu-num-vgpr"="32"');
  for (const stage of ['input', 'allocate', 'expand'] as const)
    expect(compile({ source, cpu: 'gfx900' }).view(stage).after.overruns).toEqual(overruns);
  const { status, stderr } = llc(['-mcpu=gfx900', '-run-pass=allocate'], source);
  expect(status).toBe(0);
  expect(
    [...stderr.matchAll(/warning: in function 'k', MIRscope's allocator uses (.*?)\. llc/g)].map(([, what]) => what),
  ).toEqual(overruns);
});
