import { describe, expect, it } from 'vitest';
import { allocatedRegisters } from '../../../analysis/pressure.ts';
import { scratchBytesOf, spillsOf } from '../../../analysis/spills.ts';
import { readSource } from '../../../driver/source.ts';
import { llc } from '../../../index.ts';
import { cloneFunction } from '../../../mir/clone.ts';
import { immediate, withRegister } from '../../../mir/operands.ts';
import { Tracer } from '../../../rewrite/trace.ts';
import { checkAllocation } from '../../../verify/allocation.ts';
import { allocate } from '../pass.ts';
import { allocateAndCheck } from '../testing/check.ts';
import {
  differenceBetween,
  judgeTightCase,
  TIGHT_GPUS,
  tightCases,
} from '../../../../../scripts/fixtures/tight-budgets.ts';

const fileOf = (lines, attributes = '') => `--- |
  define amdgpu_ps void @f() ${attributes} { ret void }
...
---
name: f
tracksRegLiveness: true
machineFunctionInfo:
  isEntryFunction: true
body: |
  bb.0:
    ${lines.join('\n    ')}
...
`;

function allocated(lines, vgprBudget?, attributes?, cpu = 'gfx906') {
  const { functions, diagnostics } = readSource(fileOf(lines, attributes), { cpu, vgprBudget, unknown: [] });
  expect(diagnostics).toEqual([]);
  const [{ code, target }] = functions;
  const result = allocateAndCheck(code.fn, target);
  expect([...result.faults, ...differenceBetween(code.fn, result.allocated, target)]).toEqual([]);
  const whys = {};
  const fn = cloneFunction(code.fn);
  const listener = { steps: { has: () => true }, hear: ({ rule, why }) => (whys[rule] ??= []).push(why()) };
  allocate.run({ fn, target, tracer: new Tracer(fn, { listener }) });
  return { ...result, selected: code.fn, target, whys };
}

const add = (result, a, b) => `%${result}:vgpr_32 = V_ADD_U32_e64 ${a}, ${b}, 0, implicit $exec`;
const returning = (value) => [`$vgpr0 = COPY ${value}`, 'S_ENDPGM 0, implicit $vgpr0'];

/** %cold is read twice after the loop, and %hot once in it. Four VGPRs are live there. */
const loopWith = (cold) => [
  'liveins: $vgpr0',
  '%in:vgpr_32 = COPY $vgpr0',
  add('hot', 1, '%in'),
  cold,
  '%start:sreg_32 = S_MOV_B32 3',
  'bb.1:',
  '%sum:vgpr_32 = PHI %in, %bb.0, %next, %bb.1',
  '%count:sreg_32 = PHI %start, %bb.0, %less, %bb.1',
  add('part', '%sum', '%hot'),
  add('more', '%part', '%part'),
  add('next', '%more', '%sum'),
  '%less:sreg_32 = S_ADD_I32 %count, -1, implicit-def dead $scc',
  'S_CMP_LG_U32 %less, 0, implicit-def $scc',
  'S_CBRANCH_SCC1 %bb.1, implicit $scc',
  'bb.2:',
  add('once', '%next', '%cold'),
  add('twice', '%once', '%cold'),
  ...returning('%twice'),
];
const LOOP = loopWith(add('cold', 2, '%in'));

const ARGUMENTS = Array.from({ length: 14 }, (_, index) => index);
const SCALARS = [
  'liveins: $sgpr0, $vgpr0',
  '%in:sreg_32 = COPY $sgpr0',
  '%v0:vgpr_32 = COPY $vgpr0',
  ...ARGUMENTS.map((each) => `%s${each}:sreg_32 = S_MUL_I32 %in, ${each + 2}`),
  ...ARGUMENTS.map((each) => add(`v${each + 1}`, `%s${each}`, `%v${each}`)),
  ...returning('%v14'),
];

describe('allocation within a budget', () => {
  it.each(TIGHT_GPUS)('keeps to it, and to the meaning, in generated programs on %s', (cpu) => {
    const results = tightCases(cpu, 3, 7, 300).map(judgeTightCase);
    expect(results.flatMap(({ faults }) => faults)).toEqual([]);
    expect(results.flatMap(({ spills }) => spills)).not.toEqual([]);
  });

  it('spills nothing that fits', () => {
    expect(spillsOf(allocated(LOOP, 4).allocated)).toEqual([]);
  });

  it('gives one register to a sum in a loop and to its value after a skipped loop, if both start equal', () => {
    const { allocated: fn } = allocated([
      'liveins: $sgpr0',
      '%in:sreg_32 = COPY $sgpr0',
      '%trips:sreg_32 = S_AND_B32 %in, 3, implicit-def dead $scc',
      '%start:vgpr_32 = V_MOV_B32_e32 0, implicit $exec',
      '%none:vgpr_32 = V_MOV_B32_e32 0, implicit $exec',
      'S_CMP_EQ_U32 %trips, 0, implicit-def $scc',
      'S_CBRANCH_SCC1 %bb.2, implicit $scc',
      'bb.1:',
      '%sum:vgpr_32 = PHI %start, %bb.0, %next, %bb.1',
      '%count:sreg_32 = PHI %trips, %bb.0, %less, %bb.1',
      add('next', '%in', '%sum'),
      '%less:sreg_32 = S_ADD_I32 %count, -1, implicit-def dead $scc',
      'S_CMP_LG_U32 %less, 0, implicit-def $scc',
      'S_CBRANCH_SCC1 %bb.1, implicit $scc',
      'bb.2:',
      '%result:vgpr_32 = PHI %none, %bb.0, %next, %bb.1',
      ...returning('%result'),
    ]);
    expect(allocatedRegisters(fn).vgpr).toBe(1);
  });

  it('spills what a loop does not read, and says why', () => {
    const { allocated: fn, whys } = allocated(LOOP, 3);
    expect(allocatedRegisters(fn)).toMatchObject({ vgpr: 3, sgpr: 1 });
    expect(spillsOf(fn).map(({ kind, place, loopDepth }) => [kind, place, loopDepth])).toEqual([
      ['spill', 'memory', 0],
      ['reload', 'memory', 0],
      ['reload', 'memory', 0],
    ]);
    // The slot, and the spare dword that llc adds to every frame.
    expect(scratchBytesOf(fn, false)).toBe(8);
    expect(whys['allocate.spill']).toMatchInlineSnapshot(`
      [
        "%cold is put aside in scratch memory as soon as it is made. At V_ADD_U32_e64 in %bb.1, 4 VGPRs would be taken, and the chosen budget allows 3. Of the 3 values that can make room there, this one costs least for what it frees: 1 spill and 2 reloads (none in a loop) to free 1 register over about 2 crowded instructions. The next, %hot, takes 1 spill and 1 reload (1 in a loop) to free 1 register over about 2 crowded instructions.",
      ]
    `);
  });

  it('remakes a constant, which takes no memory', () => {
    const { allocated: fn, whys } = allocated(loopWith('%cold:vgpr_32 = V_MOV_B32_e32 1000, implicit $exec'), 3);
    expect([allocatedRegisters(fn).vgpr, spillsOf(fn), fn.frame.objects]).toEqual([3, [], []]);
    expect(whys['allocate.remake']).toHaveLength(2);
  });

  it('keeps SGPRs in the lanes of a VGPR, and tells llc which', () => {
    const { allocated: fn } = allocated(SCALARS, undefined, '"amdgpu-num-sgpr"="14"');
    expect(allocatedRegisters(fn)).toMatchObject({ sgpr: 10, vgpr: 2 });
    expect(new Set(spillsOf(fn).map(({ place }) => place))).toEqual(new Set(['lane']));
    expect([fn.frame.objects, fn.header.machineFunctionInfo.wwmReservedRegs]).toEqual([[], ['$vgpr1']]);
  });

  it('spills to spare AGPRs before memory, but not under a chosen budget, whose waves they would take', () => {
    const spare = allocated(LOOP, undefined, '"amdgpu-num-vgpr"="3"', 'gfx90a').allocated;
    expect([allocatedRegisters(spare), spare.frame.objects]).toEqual([{ sgpr: 1, vgpr: 3, agpr: 1 }, []]);
    const chosen = allocated(LOOP, 3, '', 'gfx90a').allocated;
    expect([allocatedRegisters(chosen).agpr, chosen.frame.objects.length]).toEqual([0, 1]);
  });

  it('leaves in its register a value whose idle lanes may be read', () => {
    const lines = LOOP.toSpliced(-2, 1, '%lane:sreg_32_xm0 = V_READLANE_B32 %cold, 5', add('out', '%lane', '%twice'));
    const { whys } = allocated(lines.toSpliced(-1, 0, '$vgpr0 = COPY %out'), 3);
    expect(whys['allocate.spill'].map((why) => why.split(' ')[0])).toEqual(['%hot']);
  });

  it('says what a budget that cannot be met lacks', () => {
    const { status, stderr } = llc(['-mcpu=gfx906', '-run-pass=allocate', '-vgpr-budget=1'], fileOf(LOOP));
    expect(status).toBe(2);
    expect(stderr).toContain('2 are needed at once at V_ADD_U32_e64, and the chosen budget allows 1 VGPR');
  });

  it.each(['0', '-3', 'many'])('refuses -vgpr-budget=%s', (value) => {
    const { status, stderr } = llc(['-mcpu=gfx906', `-vgpr-budget=${value}`], fileOf(LOOP));
    expect([status, stderr]).toEqual([1, expect.stringContaining('-vgpr-budget takes a number')]);
  });
});

describe('a reload that is broken on purpose', () => {
  const reloadIn = (fn) => fn.instructions.find(({ opcode }) => opcode.includes('RESTORE'));

  it.each([
    ['is left out', LOOP, 3, '', (fn) => fn.remove(reloadIn(fn))],
    [
      'reads the wrong lane',
      SCALARS,
      undefined,
      '"amdgpu-num-sgpr"="14"',
      (fn) => fn.setOperands(reloadIn(fn), reloadIn(fn).operands.with(2, immediate(reloadIn(fn).immediate(2) ^ 1n))),
    ],
    [
      'fetches what another register had',
      LOOP,
      3,
      '',
      (fn) => {
        const spill = fn.instructions.find(({ opcode }) => opcode.endsWith('SAVE'));
        const other = withRegister(spill.operands[0], fn.blocks[0].liveIns[0].register);
        fn.setOperands(spill, spill.operands.with(0, other));
      },
    ],
  ])('is caught by the checker and by the interpreter when it %s', (_, lines, budget, attributes, damage) => {
    const { selected, lowered, allocated: fn, target } = allocated(lines, budget, attributes);
    damage(fn);
    expect(checkAllocation(lowered, fn, target)).toContainEqual(expect.stringContaining('which may not hold'));
    expect(differenceBetween(selected, fn, target)).toEqual([expect.stringContaining('different')]);
  });
});
