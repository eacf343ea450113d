import { describe, expect, it } from 'vitest';
import { llc } from '../../index.ts';

const LOWERING = 'amdgpu-global-isel-divergence-lowering';

function run(passes, body) {
  const source = `---\nname: f\nbody: |\n  bb.0:\n    %lane:_(s32) = COPY $vgpr0\n${body}...\n`;
  return llc(['-mtriple=amdgcn', '-mcpu=gfx1030', `-run-pass=${passes}`], source);
}

/** A loop in block `number`. It makes `1 + spare` registers, and lanes leave it by the first. */
const loop = (number, spare) => `  bb.${number}:
    %go${number}:_(s1) = G_ICMP intpred(eq), %lane, %lane
${Array.from({ length: spare }, (_, index) => `    %spare${number}${index}:_(s32) = COPY %lane\n`).join('')}
    G_BRCOND %go${number}, %bb.${number}
    G_BR %bb.${number + 1}
`;

describe('the order of booleans that outlive loops', () => {
  const twoLoops = (spare) => `${loop(1, spare)}${loop(2, 0)}  bb.3:\n    S_ENDPGM 0, implicit %go1, implicit %go2\n`;

  it("is declined where those of two loops want one slot of llc's table", () => {
    expect(run(LOWERING, twoLoops(2)).status).toBe(0);
    expect(run(LOWERING, twoLoops(3)).stderr).toMatch(/not modelled.*booleans that outlive loops/);
  });

  it('is declined where the legalizer made them, as their numbers in llc are unknown', () => {
    const body = `    %pair:_(<2 x s32>) = COPY $vgpr2_vgpr3
    %go:_(s1) = G_ICMP intpred(eq), %lane, %lane
  bb.1:
    %both:_(<2 x s1>) = G_ICMP intpred(eq), %pair, %pair
    G_BRCOND %go, %bb.1
    G_BR %bb.2
  bb.2:
    %a:_(s1), %b:_(s1) = G_UNMERGE_VALUES %both
    S_ENDPGM 0, implicit %a, implicit %b
`;
    expect(run(`legalizer,${LOWERING}`, body).stderr).toMatch(/not modelled.*booleans that outlive loops/);
  });
});
