import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { answersOf } from '../../../../scripts/fixtures/answers.ts';
import { llc } from '../../index.ts';

// The translator's text has such a register, and llc fails on reading it back.
it('selects a work-item id whose live-in register has no type and no definition', () => {
  const plain = readFileSync(new URL('fixtures/work-item.mir', import.meta.url), 'utf8');
  const liveIn = "registers:\n  - { id: 0, class: vgpr_32 }\nliveins:\n  - { reg: '$vgpr0', virtual-reg: '%0' }\n";
  const flags = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx942', '-run-pass=legalizer,regbankselect,instruction-select'];
  const opcodesOf = (source) =>
    answersOf(llc(flags, source))
      .get('packed_work_item')
      .match(/\b[A-Z][A-Z_\d]+\w*/g);
  expect(opcodesOf(plain.replace('body:', `${liveIn}body:`))).toEqual(opcodesOf(plain));
});
