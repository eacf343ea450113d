import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { verifyDefinition } from '../../verify/ir.ts';
import { LIMITS } from '../limits.ts';
import { printDefinition } from './print/globals.ts';
import { printModule } from './print/module.ts';
import { readIr, soundFunctions } from './read/module.ts';

const EVERYTHING = readFileSync(new URL('samples/everything.ll', import.meta.url), 'utf8');
const inFunction = (...lines) => `define float @f(i32 %x, float %y, ptr %p) {\n${lines.join('\n')}\n}\n`;
const reprinted = (text) => printModule(readIr(text).module);

function faults(text, options) {
  const file = readIr(text, options);
  const found = [...file.diagnostics, ...[...soundFunctions(file)].flatMap(verifyDefinition)];
  return found.map(({ span, message }) => `${span.line}:${span.column} ${message}`);
}

function bodyOf(text) {
  const [definition] = readIr(text).module.definitions;
  return printDefinition(definition)
    .split('\n')
    .slice(1, -1)
    .map((line) => line.trim());
}

describe('reading and printing', () => {
  it('gives back every construct as it was written', () => {
    expect(faults(EVERYTHING)).toEqual([]);
    expect(reprinted(EVERYTHING)).toBe(EVERYTHING.replace(/^;.*\n/, ''));
  });

  it.each([
    ['a byte order mark and Windows line ends', `\uFEFF${EVERYTHING.replaceAll('\n', '\r\n')}`],
    ['tabs and non-breaking spaces', EVERYTHING.replaceAll('\n  ', '\n\t\u00a0')],
    ['comments', EVERYTHING.replaceAll('\n  %', ' ; "a\n/* }\n */ %')],
    ['no line breaks', EVERYTHING.replace(/^;.*/, '').replaceAll('\n', ' ')],
  ])('is the same with %s', (_, saved) => {
    expect(reprinted(saved)).toBe(reprinted(EVERYTHING));
  });

  it('gives the alignments that LLVM assumes', () => {
    const lines = [
      '%a = alloca { i8 }, addrspace(5)',
      '%b = load <3 x i16>, ptr %p',
      '%c = load i128, ptr %p',
      'ret float %y',
    ];
    expect(
      bodyOf(inFunction(...lines))
        .join()
        .match(/(?<=align )\d+/g),
    ).toEqual(['8', '8', '8']);
  });

  it('reads what LLVM 15 wrote as LLVM 22 has it', () => {
    const old = `@g = addrspace(3) global i32 undef
      define void @f(i32 addrspace(1)* nocapture %p) argmemonly {
        %s = alloca i32, addrspace(5)
        %b = bitcast i32 addrspace(5)* %s to i8 addrspace(5)*
        call void @llvm.lifetime.start.p5i8(i64 4, i8 addrspace(5)* %b)
        %n = call i32 @llvm.amdgcn.atomic.inc.i32.p3i32(i32 addrspace(3)* @g, i32 9, i32 2, i32 0, i1 false)
        call void @llvm.dbg.value(metadata i32 %n, metadata !0, metadata !DIExpression()), !dbg !0
        store i32 shl (i32 ptrtoint (i32 addrspace(3)* @g to i32), i32 2), i32 addrspace(1)* %p
        ret void
      }
      !0 = !{}`;
    expect(faults(old)).toEqual([]);
    expect(bodyOf(old).slice(2, -1)).toEqual([
      'call void @llvm.lifetime.start(ptr addrspace(5) %s)',
      '%n = atomicrmw uinc_wrap ptr addrspace(3) @g, i32 9 syncscope("agent") monotonic, align 4',
      '#dbg_value(i32 %n, !0, !DIExpression(), !0)',
      '%shl = shl i32 ptrtoint (ptr addrspace(3) @g to i32), 2',
      'store i32 %shl, ptr addrspace(1) %p, align 4',
    ]);
  });

  it('reads a function that a dump shows alone', () => {
    const dump = `; *** IR Dump After Early CSE (early-cse) ***
define i32 @f(ptr %0) #2 !dbg !9 {
  %2 = call %struct.pair @make(ptr addrspace(3) @tile), !dbg !10
  %3 = extractvalue %struct.pair %2, 1
  %4 = getelementptr %struct.pair, ptr %0, i64 0, i32 1
  ret i32 %3
}`;
    const file = readIr(dump, { allowsUndeclared: true });
    expect(file).toMatchObject({ diagnostics: [], undeclared: ['#2', '!9', '%struct.pair', '@make', '@tile', '!10'] });
    expect(printDefinition(file.module.definitions[0])).toBe(dump.replace(/.*\n/, ''));
    expect(faults(dump)).toContain("3:49 unknown global '@tile'");
  });
});

describe('faults', () => {
  const loop = (phi) => inFunction('br label %a', 'a:', phi, 'br label %a');
  it.each([
    [inFunction('ret float %z'), "2:11 unknown value '%z'"],
    [inFunction('ret float %x'), "2:11 '%x' is i32, not float"],
    [inFunction('ret i32 %x'), '2:5 the function returns float, not i32'],
    [inFunction('%y = fneg float %y', 'ret float %y'), "2:1 '%y' is defined twice"],
    [inFunction('%s = fadd float %y, %y'), "3:1 the block '%0' needs a terminator"],
    [inFunction('%s = faddd float %y, %y', 'ret float %s'), "2:6 unknown instruction 'faddd'; did you mean 'fadd'?"],
    [inFunction('%s = add float %y, %y', 'ret float %s'), '2:6 add takes integers, not float'],
    [inFunction('ret float 1'), "2:11 expected a value of type float, but found '1'"],
    [inFunction('ret float 0.1'), "2:11 LLVM 22 has no float '0.1': it is read as 0x3FB99999A0000000"],
    [inFunction('store float %y, ptr %p, align 3', 'unreachable'), '2:31 an alignment is a power of two'],
    [inFunction('%d = fpext float %y to half', 'unreachable'), '2:6 fpext cannot make half from float'],
    [inFunction('br label %dnoe', 'done:', 'ret float %y'), "2:10 unknown block '%dnoe'"],
    [inFunction('%a = fneg float %b', '%b = fneg float %y', 'ret float %a'), "2:1 '%b' is not defined on every path"],
    [loop('%i = phi i32 [ 0, %0 ]'), "4:1 this phi needs one value for each edge from '%a'"],
    [inFunction('%a = alloca i8', 'unreachable'), '2:1 on AMD GPUs an alloca is in private memory'],
    [
      inFunction('call void @llvm.amdgcn.s.sleep(i32 %x)', 'unreachable'),
      '2:1 argument 1 of llvm.amdgcn.s.sleep is encoded',
    ],
    [inFunction('%r = call float @llvm.fma(float %y)', 'ret float %r'), '2:1 llvm.fma takes 3 arguments, not 1'],
    [inFunction('%r = call float @llvm.pow(float %y, i32 %x)', 'ret float %r'), 'needs float as argument 2, not i32'],
    [inFunction('call void @llvm.amdgcn.s.barier()', 'unreachable'), "did you mean 'llvm.amdgcn.s.barrier'?"],
    ['declare void @f(i32 inregg)', "1:21 unknown attribute 'inregg'; did you mean 'inreg'?"],
    ['attributes #0 = { of_next_year(1) }', "1:19 LLVM 22 has no attribute 'of_next_year'"],
    ['@a = global [2 x i8] [i8 1]', '1:22 [2 x i8] has 2 members, not 1'],
    ['%a = type { %b }\n%b = type { [1 x %a] }', '1:1 this type holds itself'],
    ['declare void @f()\ndeclare void @f()', "2:14 '@f' is defined twice"],
    ['source_filename = "a.c', '1:19 this quote is never closed'],
    [inFunction('ret float %y').slice(0, -2), "2:11 expected '}', but the text ends here"],
    [`@a = global ${'[1 x '.repeat(99)}`, 'too deeply nested'],
    [`@a = global i${LIMITS.typeBits + 1} 0`, 'too many bits in a type'],
  ])('are reported at their place: %#', (text, expected) => {
    expect(faults(text)).toEqual([expect.stringContaining(expected)]);
  });

  it('in one function leave the others sound', () => {
    const file = readIr(
      inFunction('%a = mull', '%b = sub i32 %a', 'ret float %y') + inFunction('ret float %y').replace('@f', '@g'),
    );
    expect(file.diagnostics.map(({ functionName }) => functionName)).toEqual(['f', 'f']);
    expect([...soundFunctions(file)].map(({ name }) => name)).toEqual(['g']);
  });

  it('lie inside the text, whatever is cut out or put in, and what has none prints stably', () => {
    const piece = fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom(...EVERYTHING.split(/(?=[ ,(\n])/)));
    const property = fc.property(fc.nat(EVERYTHING.length), fc.nat(20), piece, (start, length, inserted) => {
      const text = EVERYTHING.slice(0, start) + inserted + EVERYTHING.slice(start + length);
      const lines = faults(text).map((fault) => parseInt(fault));
      expect(lines.filter((line) => !(line >= 1 && line <= text.split('\n').length))).toEqual([]);
      if (lines.length === 0) expect(reprinted(reprinted(text))).toBe(reprinted(text));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
