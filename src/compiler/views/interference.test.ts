import fc from 'fast-check';
import { expect, test } from 'vitest';
import { selectedProgram } from '../passes/allocate/testing/programs.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { journeyOf } from './compile.ts';
import { interferenceOf } from './interference.ts';

const SOURCE = `---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0, $vgpr1, $sgpr4_sgpr5
    %0:vgpr_32 = COPY $vgpr0
    %1:vgpr_32 = V_NOT_B32_e32 %0, implicit $exec
    %2:vgpr_32 = COPY %1
    %3:vgpr_32 = V_AND_B32_e32 $vgpr1, %0, implicit $exec
    %4:vreg_64 = REG_SEQUENCE %2, %subreg.sub0, %3, %subreg.sub1
    $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu
    S_ENDPGM 0, implicit %1, implicit %4
...
`;

const journey = journeyOf({ source: SOURCE, cpu: 'gfx900', optimizes: false });
const ask = (request) => interferenceOf(journey.timeline, { stage: 'allocate', ...request });
const relationsIn = ({ neighbours }) => neighbours.map(({ label, relation }) => `${label} ${relation}`);

test('a value clashes with those that are live with it, but not with its copies', () => {
  expect(relationsIn(ask({ name: '%2' }))).toEqual(['%4 copy', 'v1 clash', '%0 clash', '%1 copy', '%3 clash']);
  expect(ask({ name: '%2' }).calls).toBeUndefined();
});

test('a value may lie in the part of a tuple that equals it, and must outlast a call', () => {
  const graph = ask({ name: '%1' });
  expect(relationsIn(graph)).toContain('%4 part');
  expect([graph.calls, graph.centre.home]).toEqual([{ count: 1, lowestKept: 'v40' }, 'v40']);
});

test('a physical register stands for the value that has it there', () => {
  const { id } = journey.view('allocate').after.rows.find(({ text }) => text.includes('V_AND_B32'));
  expect(ask({ name: '$vgpr41', instruction: id }).centre.name).toBe('%3');
  expect(ask({ name: '$vgpr0', instruction: id }).centre.name).toBe('%0');
  expect(ask({})).toMatchObject({ isChosen: false, centre: { name: '%1' } });
});

test('the nodes get their registers one by one, while the edges stay', () => {
  const { steps } = journey.view('allocate');
  const first = steps.findIndex(({ rule }) => rule === 'allocate.place');
  const graphs = [0, 1, 2, 3, 4, 5].map((done) => ask({ name: '%2', stepCount: first + done }));
  const placedIn = ({ centre, neighbours }) => [centre, ...neighbours].filter(({ home }) => home).length;
  expect(graphs.map(placedIn)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(new Set(graphs.map((graph) => relationsIn(graph).join())).size).toBe(1);
});

test('values that clash never get the same register, also when some are spilled', () => {
  const span = (home) => home.match(/\d+/g).map(Number);
  const programs = fc.array(fc.nat(1000), { minLength: 40, maxLength: 90, size: 'max' });
  let clashes = 0;
  const property = fc.property(programs, (choices) => {
    const source = selectedProgram(choices, createSubtarget({ cpu: 'gfx906' }));
    const generated = journeyOf({ source, cpu: 'gfx906', optimizes: false, vgprBudget: 16 });
    for (const { name } of generated.view('allocate').before.values.filter((_, index) => index % 3 === 0)) {
      const { centre, neighbours } = interferenceOf(generated.timeline, { stage: 'allocate', name });
      for (const { home, label, isFixed, relation } of centre.home ? neighbours : []) {
        if (relation !== 'clash') continue;
        const [ours, theirs] = [centre.home, isFixed ? label : home].map(span);
        expect(ours.at(-1) < theirs[0] || theirs.at(-1) < ours[0], `${name} and ${label}`).toBe(true);
        clashes++;
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 4 });
  expect(clashes).toBeGreaterThan(50);
});
