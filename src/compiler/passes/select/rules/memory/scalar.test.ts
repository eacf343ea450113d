import { describe, expect, it } from 'vitest';
import { compile } from '../../../../index.ts';

function explainLoad(cpu: string, offset: number) {
  const source = `name: load
legalized: true
regBankSelected: true
body: |
  bb.0:
    %0:sgpr(p4) = COPY $sgpr0_sgpr1
    %1:sgpr(s64) = G_CONSTANT i64 ${offset}
    %2:sgpr(p4) = G_PTR_ADD %0, %1
    %3:sgpr(s32) = G_LOAD %2 :: (load (s32), addrspace 4)
    S_ENDPGM 0, implicit %3
`;
  const compilation = compile({ source, cpu });
  const { step } = compilation.view('select').steps.find(({ rule }) => rule.startsWith('select.memory'))!;
  return compilation.explain('select', step)!;
}

describe('the explanation of a scalar load', () => {
  it.each([
    ['tahiti', 1020, "Offset 1020 is 255 dwords, and tahiti's field holds 255, so it goes in the instruction."],
    ['tahiti', 1024, "Offset 1024 is 256 dwords, and tahiti's field holds 255, so it goes in an SGPR."],
    ['hawaii', 1024, "Offset 1024 is 256 dwords, and hawaii's field holds 255, so it follows as a 32-bit literal."],
    ['hawaii', 6, "Offset 6 is not a whole number of dwords, which hawaii's field counts, so it goes in an SGPR."],
    ['gfx900', -4, 'No form of scalar load holds offset -4, so a 64-bit add computes %2 first.'],
  ])('on %s at offset %i', (cpu, offset, why) => {
    expect(explainLoad(cpu, offset).why).toBe(why);
  });

  it('says on which condition each other form fell', () => {
    expect(explainLoad('tahiti', 1024).candidates).toContainEqual({
      rule: 'select.memory.scalar.literal-offset',
      verdict: 'guard failed',
      reason: 'tahiti lacks the literal offset of generation 7.',
    });
  });
});
