import { describe, expect, it } from 'vitest';
import { compile, llc } from '../index.ts';

const functionOf = (...lines) => `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}`;
const ADD = functionOf('%0:_(s32) = COPY $vgpr0', '%1:_(s32) = G_ADD %0, %0', '$vgpr0 = COPY %1');

describe('mistakes in the flags', () => {
  it.each([
    ['-mcpu=gfx9000', 1, "Did you mean 'gfx900'?"],
    ['-mcpu=sm_80', 1, "'sm_80' is not a known GPU. MIRscope has the GPUs from gfx600"],
    ['-mcpu=gfx1250', 2, "in function 'f'. The GPU 'gfx1250' is not modelled. MIRscope has the GPUs from gfx600"],
    ['-mattr=+wavefront64', 0, "warning: the feature 'wavefront64' is unknown, and is ignored"],
    ['-run-pass=legaliser', 2, "the pass 'legaliser'; did you mean 'legalizer'?"],
    ['-run-pass=instruction-select', 2, '%1, which has no bank; run regbankselect first'],
  ])('names the cause for %s', (flag, status, message) => {
    expect(llc([flag], ADD)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  });

  it('warns the page, too, of an unknown feature', () => {
    const { diagnostics } = compile({ source: ADD, features: '+wavefrontsize46' }).result;
    // In llc, even a misspelt wave size turns the GPU's own off.
    expect(diagnostics).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('did you mean') },
      { message: expect.stringMatching(/^Not modelled/) },
    ]);
  });
});

it('warns of an input with no function', () => {
  expect(llc([], '')).toEqual({
    stdout: '',
    stderr: 'mirscope: warning: there is no function in the input\n',
    status: 0,
  });
});

it.each([
  ['sreg_64', 'gfx1030', 'for waves of 64 lanes, and here they have 32: set -mattr=+wavefrontsize64'],
  ['sreg_32', 'gfx900', 'for waves of 32 lanes, and here they have 64: pick gfx1010 or later'],
])('blames the wave size for a lane mask in %s on %s', (maskClass, cpu, message) => {
  const source = functionOf(
    `%0:${maskClass} = IMPLICIT_DEF`,
    'SI_END_CF %0, implicit-def $exec, implicit-def $scc, implicit $exec',
  );
  expect(llc([`-mcpu=${cpu}`, '-run-pass=none'], source).stderr).toContain(message);
});

it('declines a live-in that has lost its type, on which llc crashes', () => {
  const source = `--- |
  define amdgpu_kernel void @f() { ret void }
...
---
name: f
registers:
  - { id: 0, class: _ }
liveins:
  - { reg: '$sgpr4_sgpr5', virtual-reg: '%0' }
machineFunctionInfo:
  isEntryFunction: true
  argumentInfo:
    kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }
body: |
  bb.0:
    %1:_(p4) = G_INTRINSIC intrinsic(@llvm.amdgcn.kernarg.segment.ptr)
    S_ENDPGM 0, implicit %1
`;
  expect(llc([], source)).toMatchObject({ status: 2, stderr: expect.stringContaining('whose type the text has lost') });
});

it('says how a comment is written in a body', () => {
  expect(llc([], ADD.replace('%0, %0', '%0, %0 # twice')).stderr).toContain(
    "6:30: error: in a body, a comment starts with ';'",
  );
});

describe('a module of several functions', () => {
  const body = (name, line) => `---\nname: ${name}\nbody: |\n  bb.0:\n    ${line}\n...\n`;
  const file = (middle) =>
    [
      '--- |\n  define void @first() { ret void }\n  define void @"the middle"() { ret void }\n',
      '  define void @last() { ret void }\n...\n',
      body('last', 'S_ENDPGM 0'),
      body('the middle', middle),
      body('first', 'S_ENDPGM 0'),
    ].join('');
  const expand = (source) => llc(['-mtriple=amdgcn', '-mcpu=gfx900', '-run-pass=postrapseudos'], source);
  const namesIn = (text) => [...text.matchAll(/^name: +'?(.*?)'?$/gm)].map(([, name]) => name);

  it('comes out in the order of its definitions', () => {
    expect(namesIn(expand(file('S_ENDPGM 0')).stdout)).toEqual(['first', 'the middle', 'last']);
  });

  it('loses the definition of a function that is left out', () => {
    const { stdout, status } = expand(file('$vgpr0_vgpr1 = COPY $vgpr2'));
    expect(status).toBe(2);
    expect(namesIn(stdout)).toEqual(['first', 'last']);
    expect(stdout.match(/define void @[^(]+/g)).toEqual(['define void @first', 'define void @last']);
  });
});
