import { expect, it } from 'vitest';
import { compile, llc } from '../index.ts';

const MODULE = 'define amdgpu_ps float @twice(float %x) {\n    %y = fadd float %x, %x\n    ret float %y\n  }';
const fileWith = (body, module = MODULE) =>
  `--- |\n  ${module}\n...\n---\nname: twice\nexposesReturnsTwice: false\nregisters:       []\nbody:             |\n${body}...\n`;

it.each(['\n', '\r\n'])('the output of -stop-before=irtranslator is compiled as its LLVM IR (%j)', (lineEnd) => {
  const { stdout, status } = llc(['-mcpu=gfx900'], fileWith('').replaceAll('\n', lineEnd));
  expect([status, stdout]).toEqual([0, llc(['-mcpu=gfx900'], MODULE).stdout]);
  expect(stdout).toContain('V_ADD_F32');
});

it('its errors are at their lines in the file', () => {
  const { diagnostics } = compile({ source: fileWith('', MODULE.replace('%x, %x', '%x, %z')) }).result;
  expect(diagnostics.find(({ severity }) => severity === 'error').span.line).toBe(3);
});

it('it stays MIR for passes on MIR, and so does a file with any machine code', () => {
  expect(llc(['-run-pass=none'], fileWith('')).stdout).not.toContain('FADD');
  expect(llc(['-mcpu=gfx900'], fileWith('  bb.0:\n    S_ENDPGM 0\n')).stdout).not.toContain('ADD_F32');
});
