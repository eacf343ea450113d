import { describe, expect, it } from 'vitest';
import { llc } from '../../index.ts';

const expand = (line, cpu = 'gfx900') =>
  llc(
    ['-mtriple=amdgcn', `-mcpu=${cpu}`, '-run-pass=postrapseudos'],
    `---\nname: f\nbody: |\n  bb.0:\n    ${line}\n...\n`,
  );

describe('postrapseudos', () => {
  it('pairs the dwords of an odd-aligned 96-bit tuple where both sides are even', () => {
    const { stdout, status } = expand('$sgpr9_sgpr10_sgpr11 = COPY $sgpr15_sgpr16_sgpr17');
    expect(status).toBe(0);
    expect(stdout.match(/\S+ = S_MOV_B\d+ \$\w+/g)).toEqual([
      '$sgpr9 = S_MOV_B32 $sgpr15',
      '$sgpr10_sgpr11 = S_MOV_B64 $sgpr16_sgpr17',
    ]);
  });

  it('stops with an error, as llc does, at a copy from a VGPR to an SGPR', () => {
    const { stderr, status } = expand('$sgpr0 = COPY $vgpr0');
    expect(status).toBe(1);
    expect(stderr).toContain('V_READFIRSTLANE_B32');
  });

  it('declines a copy of a virtual register', () => {
    expect(expand('%0:vgpr_32 = COPY $vgpr0').status).toBe(2);
  });
});
