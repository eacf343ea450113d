import { expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { describeIrOpcode } from './glossary/ir-words.ts';
import { irHoverAt } from './ir-hover.ts';
import { irBlocksIn, irDefinitionNote, irFunctionsIn, irReferencesAt } from './ir-symbols.ts';
import { IR_OPCODES, isIrLine, isIrText } from './ir-text.ts';

const TEXT = `%pair = type { i32, i32 }
@tile = addrspace(3) global [4 x i32] poison
define i32 @first(ptr byval(%pair) %p, i32 range(i32 0, 9) %x) #0 {
body:
  %x.1 = add nsw i32 %x, 1 ; not %x
  br label %"the end"
"the end":
  store i32 %x.1, ptr addrspace(3) @tile, !note !0
  ret i32 %x.1
}
define i32 @second(i32 %x) {
  %y = call i32 @first(ptr byval(%pair) null, i32 %x)
  ret i32 %y
}
attributes #0 = { "a"="%x" }
!0 = !{}`;
const LINES = TEXT.split('\n');
const place = (line, word) => [LINES, line, LINES[line - 1].indexOf(word) + 2];
const references = (line, word) =>
  irReferencesAt(...place(line, word))
    .map(({ span, role }) => role[0] + span.line)
    .join(' ');
const hover = (line, word) => irHoverAt(line, line.indexOf(word))?.notes[0].text;

it('tells IR from MIR, logs and assembly', () => {
  expect([TEXT, `\uFEFF${TEXT}`, TEXT.replaceAll('\n', '\r\n'), `; ---\n${TEXT}`].every(isIrText)).toBe(true);
  expect(['', 's_endpgm', `--- |\n${TEXT}`, `*** IR Dump After x ***\n${TEXT}`].some(isIrText)).toBe(false);
  for (const { source } of EXAMPLES) {
    expect(isIrText(source)).toBe(source.startsWith(';'));
    expect(
      source
        .split(/^body:/m)[1]
        ?.split('\n')
        .filter(isIrLine) ?? [],
    ).toEqual([]);
  }
});

it('finds a local in its own function, and anything else in the whole module', () => {
  expect(references(5, '%x,')).toBe('d3 u5');
  expect(references(12, '%x')).toBe('d11 u12');
  expect(references(9, '%x.1')).toBe('d5 u8 u9');
  expect(references(6, '%"the')).toBe('u6 d7');
  expect(references(12, '%pair')).toBe('d1 u3 u12');
  expect(references(12, '@first')).toBe('d3 u12');
  expect([references(8, '@tile'), references(8, '!0'), references(3, '#0')]).toEqual(['d2 u8', 'u8 d16', 'u3 d15']);
  expect(references(15, '%x')).toBe('');
});

it('outlines functions and blocks', () => {
  const functions = irFunctionsIn(LINES);
  expect([...functions, ...irBlocksIn(LINES, functions[0])].map((each) => Object.values(each).join())).toEqual([
    'first,3,10',
    'second,11,14',
    'body,4,6',
    '"the end",7,10',
  ]);
});

it('says what a name stands for', () => {
  expect(irDefinitionNote(...place(5, '%x,'))).toEqual({ title: '%x, an argument', text: 'i32 range(i32 0, 9) %x' });
  expect(irDefinitionNote(...place(13, '%y'))).toEqual({ title: '%y, from line 12', text: LINES[11].trim() });
  expect(irDefinitionNote(...place(6, '%"the')).text).toBe('The block that starts on line 7.');
});

it('explains every opcode, and words by where they stand', () => {
  expect(IR_OPCODES.filter((opcode) => !describeIrOpcode(opcode))).toEqual([]);
  expect(hover('%c = icmp ult i32 %a, 1', 'ult')).toBe('Holds if less than, as unsigned integers.');
  expect(hover('%c = fcmp nnan ult float %a, 1.0', 'ult')).toBe('Holds if less than, or if either is a NaN.');
  expect(hover('%o = atomicrmw add ptr %p, i32 1 monotonic', 'add')).toContain('as one step');
  expect(hover('%m = call i32 @llvm.umin.i32(i32 %a, i32 1)', '@')).toContain('unsigned');
  expect(hover('%m = call i64 @llvm.amdgcn.if.break.i64(i1 %a, i64 0)', '@')).toContain('leave a loop');
  expect(hover('call void @llvm.amdgcn.s.sleep(i32 1)', '@')).toContain('The intrinsic llvm.amdgcn.s.sleep');
  expect([hover('ret i32 %add', 'add'), hover('ret void ; add', 'add'), hover('call void @llvm.nope()', '@')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
