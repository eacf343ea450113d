import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { displayText, opcodeOf, tokenize } from './tokens.ts';
import { HANGING_INDENT, lineEnds, splitTokens } from './wrap.ts';

const MOVE = '$sgpr4_sgpr5 = S_MOV_B64 killed $sgpr0_sgpr1, implicit $vgpr3';
const LOAD = '%row:sgpr(<4 x s32>) = G_LOAD %at(p4) :: (load (<4 x s32>) from %ir.p, addrspace 4)';
const textOf = (tokens) => tokens.map(({ text }) => text).join('');

describe('instructions on show', () => {
  it('shortens tuples, unless the exact text is wanted', () => {
    expect(displayText(MOVE, false)).toBe('s[4:5] = S_MOV_B64 killed s[0:1], implicit v3');
    expect(displayText(MOVE, true)).toBe(MOVE);
    expect(displayText('$vgpr0_lo16 = COPY $vcc_lo', false)).toBe('$vgpr0_lo16 = COPY $vcc_lo');
  });

  it('knows each register by its full name', () => {
    expect(tokenize(MOVE, false).flatMap(({ register }) => register ?? [])).toEqual([
      '$sgpr4_sgpr5',
      '$sgpr0_sgpr1',
      '$vgpr3',
    ]);
    expect(tokenize(LOAD, false).flatMap(({ register }) => register ?? [])).toEqual(['%row', '%at']);
  });

  it('dims implicit operands', () => {
    expect(textOf(tokenize(MOVE, false).filter(({ isDimmed }) => isDimmed))).toBe('implicit v3');
  });

  it.each([
    [MOVE, 'S_MOV_B64'],
    [LOAD, 'G_LOAD'],
    ['%SUM:vgpr_32 = nofpexcept V_ADD_F32_e64 0, %A', 'V_ADD_F32_e64'],
    ['bb.3.loop:\nsuccessors: %bb.3', 'bb.3'],
    ['%v = call half @f(i32 1)', 'call'],
  ])('finds the opcode of %s', (text, opcode) => {
    expect(opcodeOf(text)).toBe(opcode);
  });

  it('wraps within the width and loses nothing', () => {
    const texts = fc.oneof(
      fc.constantFrom(MOVE, LOAD, 'bb.0:\nliveins: $sgpr0_sgpr1'),
      fc.string({ maxLength: 80, size: 'max' }),
    );
    const holds = fc.property(texts, fc.integer({ min: 8, max: 60 }), fc.boolean(), (text, columns, isExact) => {
      const shown = displayText(text, isExact);
      const lines = splitTokens(tokenize(text, isExact), lineEnds(shown, columns)).map(textOf);
      expect(lines.join('')).toBe(shown);
      lines.forEach((line, index) =>
        expect(line.trimEnd().length + (index > 0 ? HANGING_INDENT : 0)).toBeLessThanOrEqual(columns),
      );
    });
    fc.assert(holds, { seed: 7 });
  });
});
