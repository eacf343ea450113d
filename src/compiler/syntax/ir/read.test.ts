import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readIr } from './read.ts';

const shader = (...lines) =>
  `define amdgpu_ps float @f(<8 x i32> inreg %image, i32 %x, float %y) {\n${lines.join('\n')}\n}\n`;
const LOAD = '%t = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)';
const VALID = shader(LOAD, '%sum = fadd float %t, %y', 'ret float %sum');

const faults = (text) => readIr(text).diagnostics.map(({ span, message }) => `${span.line}:${span.column} ${message}`);

describe('readIr', () => {
  it('reads arguments and instructions, each with its place', () => {
    const [definition] = readIr(VALID).functions;
    expect(definition.arguments.map(({ name, isInRegister }) => [name, isInRegister])).toEqual([
      ['%image', true],
      ['%x', false],
      ['%y', false],
    ]);
    expect(definition.body.map(({ opcode, span }) => [opcode, span.line])).toEqual([
      ['call', 2],
      ['fadd', 3],
      ['ret', 4],
    ]);
    expect(definition.body[0].callee).toBe('llvm.amdgcn.image.load.1d');
  });

  it('reads the same from a file with a byte order mark, Windows line ends, comments and declarations', () => {
    const saved =
      `\uFEFF; a shader\ndeclare void @g(i32,\n  i32) #0\n${VALID}attributes #0 = { nounwind }\n`.replaceAll(
        '\n',
        '\r\n',
      );
    const { functions, diagnostics } = readIr(saved);
    expect(diagnostics).toEqual([]);
    expect(functions[0].body.map(({ opcode }) => opcode)).toEqual(['call', 'fadd', 'ret']);
  });

  it.each([
    [shader('ret float %z'), "2:11 unknown value '%z'"],
    [shader('ret float %x'), "2:11 '%x' is i32, not float"],
    [shader('ret i32 %x'), '2:5 the function returns float, not i32'],
    [shader('%y = fadd float %y, %y'), "2:1 '%y' is defined twice"],
    [shader('%s = fadd float %y, %y'), "3:1 the function needs a 'ret' before its end"],
    [shader('%s = faddd float %y, %y'), "2:6 unknown instruction 'faddd'; did you mean 'fadd'?"],
    [shader('ret float 0.1'), "2:11 expected a value that float holds exactly, but found '0.1'"],
    [shader('store float %y, ptr null, align 3'), '2:33 an alignment is a power of two'],
    [shader('%d = fpext float %y to half'), '2:24 float cannot become half'],
    [shader(LOAD.replace('i32 1', 'i32 %x')), '2:56 this argument is encoded in the instruction'],
    [shader(LOAD.replace('i32 %x, ', '')), 'takes 5 arguments, not 4'],
    [shader(LOAD.replace('i32 %x', 'float %y')), 'needs i16 or i32 as argument 2, not float'],
    [shader(LOAD.replace('load', 'lod')), "did you mean 'llvm.amdgcn.image.load.1d'?"],
    [VALID + VALID, "6:24 the function 'f' is defined twice"],
    [VALID.slice(0, -2), "expected '}', but the text ends here"],
  ])('reports fault %#', (text, expected) => {
    expect(faults(text)).toEqual([expect.stringContaining(expected)]);
  });

  it.each([
    [shader('br label %next', 'next:', 'ret float %y'), "the LLVM IR instruction 'br'"],
    [shader('%s = call float @llvm.sin.f32(float %y)', 'ret float %s'), 'a call to llvm.sin'],
    [shader('store float %y, ptr @g', 'ret float %y'), "the constant '@g'"],
  ])('declines valid IR that it does not model, and reads on: %#', (text, reason) => {
    const { functions, diagnostics } = readIr(text + VALID.replace('@f', '@next'));
    expect(diagnostics).toEqual([]);
    expect(functions.map(({ notModelled }) => notModelled)).toEqual([reason, undefined]);
  });

  it('keeps every fault inside the text, whatever is cut out or put in', () => {
    const place = fc.nat(VALID.length);
    const property = fc.property(place, fc.nat(12), fc.string({ maxLength: 3 }), (start, length, inserted) => {
      const text = VALID.slice(0, start) + inserted + VALID.slice(start + length);
      return readIr(text).diagnostics.every(({ span }) => span.line >= 1 && span.line <= text.split('\n').length);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
