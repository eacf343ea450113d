import { describe, expect, it } from 'vitest';
import { llc } from '../../../index.ts';

/** The undefined boolean is edited to be 32 bits, and the extension then wants 32 undefined bits for its top half. */
function run(booleans) {
  const compares = Array.from(
    { length: booleans },
    (_, index) => `%c${index}:_(s1) = G_ICMP intpred(eq), %word, %word`,
  );
  const body = [
    '%word:_(s32) = COPY $sgpr0',
    '%unset:_(s1) = G_IMPLICIT_DEF',
    ...compares.flatMap((compare, index) => [compare, `%z${index}:_(s32) = G_ZEXT %c${index}`]),
    '%low:_(s32) = G_ZEXT %unset',
    '%wide:_(s64) = G_ANYEXT %low',
    'S_ENDPGM 0, implicit %wide',
  ];
  const source = `---\nname: f\nlegalized: true\nbody: |\n  bb.0:\n    ${body.join('\n    ')}\n...\n`;
  return llc(['-mtriple=amdgcn', '-mcpu=gfx1030', '-run-pass=amdgpu-regbankselect,amdgpu-regbanklegalize'], source);
}

describe('an instruction that the pass has edited', () => {
  it('is not reused in a small function', () => {
    expect(run(2).stdout.match(/G_IMPLICIT_DEF/g)).toHaveLength(2);
  });

  it("is declined once llc's table may have grown", () => {
    expect(run(50).stderr).toMatch(/not modelled.*reuses an edited G_IMPLICIT_DEF/);
  });
});
