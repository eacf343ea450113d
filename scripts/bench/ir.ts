// From LLVM IR to Select: the built library against llc, in turns on the same kernel.
import type * as Library from '../../src/compiler/index.ts';
import { timeInTurns } from './engine.ts';
import { irProgramOf } from './ir-program.ts';
import { amount, type Row } from './rows.ts';

const FLAGS = '-x ir -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -stop-after=instruction-select -o -'.split(
  ' ',
);
const SIZES = [
  { instructions: 300, warmUps: 150, turns: 41 },
  { instructions: 3000, warmUps: 8, turns: 21 },
];
const LIMITS = { overLlc: 0.5, growth: 13 };

export function irRows(library: typeof Library): Row[] {
  const [small, large] = SIZES.map((size) => timeInTurns(library, FLAGS, irProgramOf(size.instructions), size));
  return [
    {
      work: 'Warm engine, LLVM IR to Select, 300 instructions',
      measured: amount(small.ours, 'ms'),
      reference: `llc, ${amount(small.theirs, 'ms')}`,
      ratio: small.ours / small.theirs,
      limit: LIMITS.overLlc,
    },
    {
      work: 'Ten times the LLVM IR: time',
      measured: amount(large.ours, 'ms'),
      reference: `${amount(small.ours, 'ms')} for 300`,
      ratio: large.ours / small.ours,
      limit: LIMITS.growth,
    },
  ];
}
