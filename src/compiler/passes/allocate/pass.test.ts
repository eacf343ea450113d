import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { allocatedRegisters } from '../../analysis/pressure.ts';
import { llc } from '../../index.ts';
import { cloneFunction } from '../../mir/clone.ts';
import { withRegister } from '../../mir/operands.ts';
import { Tracer } from '../../rewrite/trace.ts';
import { Trials } from '../../run/check.ts';
import { readSource } from '../../driver/source.ts';
import { printBody } from '../../syntax/mir/print.ts';
import { tuple } from '../../target/physical-registers.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { checkAllocation } from '../../verify/allocation.ts';
import { allocate } from './pass.ts';
import { allocateAndCheck } from './testing/check.ts';
import { selectedProgram } from './testing/programs.ts';

const fileOf = (lines) => `---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n...\n`;

function read(text, cpu = 'gfx900') {
  const { functions, diagnostics } = readSource(text, { cpu });
  expect(diagnostics).toEqual([]);
  return { fn: functions[0].code.fn, target: functions[0].target };
}

function allocated(lines, cpu?) {
  const { fn, target } = read(fileOf(lines), cpu);
  const result = allocateAndCheck(fn, target);
  expect(result.faults).toEqual([]);
  return { ...result, target };
}

function explanations(lines, cpu?) {
  const { fn, target } = read(fileOf(lines), cpu);
  const whys = [];
  const listener = { steps: { has: () => true }, hear: (cause) => whys.push(cause.why()) };
  allocate.run({ fn, target, tracer: new Tracer(fn, { listener }) });
  return whys;
}

const GPUS = ['gfx906', 'gfx90a', 'gfx1100'];

const programsFor = (cpu, maxLength) =>
  fc
    .array(fc.nat(1000), { minLength: 20, maxLength, size: 'max' })
    .map((choices) => selectedProgram(choices, createSubtarget({ cpu })));

const ARGUMENT_AND_DESCRIPTOR = [
  'liveins: $sgpr0_sgpr1',
  '%0:sreg_64 = COPY $sgpr0_sgpr1',
  '%1:sgpr_128 = S_LOAD_DWORDX4_IMM %0, 0, 0',
  'S_ENDPGM 0, implicit %0, implicit %1',
];

describe('allocate', () => {
  it.each(GPUS)('keeps every value of generated programs on %s', (cpu) => {
    const property = fc.property(programsFor(cpu, 250), (text) => {
      const { fn, target } = read(text, cpu);
      expect(allocateAndCheck(fn, target).faults).toEqual([]);
    });
    fc.assert(property, { seed: 4, numRuns: 15 });
  });

  it.each(GPUS)('gives every lane of generated programs the same results on %s', (cpu) => {
    const property = fc.property(programsFor(cpu, 120), (text) => {
      const { fn, target } = read(text, cpu);
      // Reading the result back also runs the verifier, which checks alignment and each block's live-ins.
      const expanded = read(llc([`-mcpu=${cpu}`, '-run-pass=allocate,postrapseudos'], text).stdout, cpu).fn;
      const trials = Trials.choose(fn, target, { count: 1 });
      expect(trials.judge(trials.repeat(expanded), { overwritten: true, leftInRegisters: false })).toMatchObject({
        kind: 'same',
      });
    });
    fc.assert(property, { seed: 5, numRuns: 8 });
  });

  it('builds a tuple in place and reads its parts without a move', () => {
    const { allocated: fn } = allocated([
      '%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec',
      '%1:vgpr_32 = V_MOV_B32_e32 2, implicit $exec',
      '%2:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %0, %subreg.sub1',
      '%3:vgpr_32 = COPY %2.sub1',
      'S_ENDPGM 0, implicit %2, implicit %3',
    ]);
    expect(printBody(fn).trim().split(/\n\s*/).slice(1)).toEqual([
      '$vgpr1 = V_MOV_B32_e32 1, implicit $exec',
      '$vgpr0 = V_MOV_B32_e32 2, implicit $exec',
      'S_ENDPGM 0, implicit $vgpr0_vgpr1, implicit $vgpr1',
    ]);
  });

  it.each([
    ['gfx900', 'vreg_64', 3],
    ['gfx90a', 'vreg_64_align2', 4],
  ])('starts a VGPR pair where %s allows', (cpu, pair, count) => {
    const lines = ['liveins: $vgpr0', `%0:${pair} = IMPLICIT_DEF`, 'S_ENDPGM 0, implicit %0, implicit $vgpr0'];
    expect(allocatedRegisters(allocated(lines, cpu).allocated).vgpr).toBe(count);
  });

  it('keeps clear of the return address and the stack pointer', () => {
    const values = ['%0', '%1'];
    const lines = [...values.map((value) => `${value}:sgpr_512 = IMPLICIT_DEF`), 'SI_RETURN implicit %0, implicit %1'];
    expect(allocated(lines).allocated.instructions[1].register(0)).toBe(tuple('sgpr', 36, 16));
  });

  it('says why each value went where it did', () => {
    expect(explanations(ARGUMENT_AND_DESCRIPTOR)).toEqual([
      'Once values are in physical registers, each block lists those that hold one as it starts.',
      '%0 goes in s[0:1], because %0 is copied from or to s[0:1], and staying there saves the move.',
      '%1 goes in s[4:7], because s[2:5], though free, is not 4-aligned.',
      'Both sides of the copy are in s[0:1], so no move is needed.',
    ]);
  });

  it('names the instruction that needs more registers than the GPU has', () => {
    const values = ['%0', '%1', '%2', '%3'];
    const lines = [
      ...values.map((value) => `${value}:sgpr_1024 = IMPLICIT_DEF`),
      `S_ENDPGM 0, implicit ${values.join(', implicit ')}`,
    ];
    const { status, stderr } = llc(['-mcpu=gfx900', '-run-pass=allocate'], fileOf(lines));
    expect(status).toBe(2);
    expect(stderr).toContain('128 are needed at once at S_ENDPGM, and gfx900 allows 102 SGPRs');
  });

  it.each([
    ['%0:_(s32) = G_CONSTANT i32 1', 'not selected yet'],
    ['%0:vgpr_32 = WQM undef %1:vgpr_32, implicit $exec', 'whole quads'],
  ])('declines %s', (line, words) => {
    const { status, stderr } = llc(['-mcpu=gfx900', '-run-pass=allocate'], fileOf([line]));
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});

describe('the allocation checker', () => {
  it('notices a value that is overwritten while live', () => {
    const { lowered, target, allocated: fn } = allocated(ARGUMENT_AND_DESCRIPTOR);
    const [load, end] = fn.instructions;
    const move = (instruction, index) =>
      fn.setOperands(
        instruction,
        instruction.operands.with(index, withRegister(instruction.operands[index], tuple('sgpr', 0, 4))),
      );
    move(load, 0);
    move(end, 2);
    expect(checkAllocation(lowered, fn, target)).toEqual([
      'S_ENDPGM in %bb.0 reads $sgpr0_sgpr1, which may not hold %0.',
    ]);
  });

  it('notices each missing move of a loop that swaps two values', () => {
    const {
      lowered,
      target,
      allocated: whole,
    } = allocated([
      '%0:sreg_32 = S_MOV_B32 0',
      '%1:sreg_32 = S_MOV_B32 1',
      'bb.1:',
      '%2:sreg_32 = PHI %0, %bb.0, %3, %bb.1',
      '%3:sreg_32 = PHI %1, %bb.0, %2, %bb.1',
      'S_CMP_LT_U32 %2, %3, implicit-def $scc',
      'S_CBRANCH_SCC1 %bb.1, implicit $scc',
      'bb.2:',
      'S_ENDPGM 0',
    ]);
    const moves = whole.instructions.flatMap(({ opcode }, position) => (opcode === 'COPY' ? [position] : []));
    expect(moves).toHaveLength(3);
    for (const position of moves) {
      const fn = cloneFunction(whole);
      fn.remove(fn.instructions[position]);
      expect(checkAllocation(lowered, fn, target)).not.toEqual([]);
    }
  });
});
