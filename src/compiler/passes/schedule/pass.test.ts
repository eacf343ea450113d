import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { figuresOf } from '../../analysis/figures.ts';
import { readSource } from '../../driver/source.ts';
import { compile } from '../../index.ts';
import { cloneFunction } from '../../mir/clone.ts';
import { Tracer } from '../../rewrite/trace.ts';
import { Trials } from '../../run/check.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { verifyFunction } from '../../verify/verify.ts';
import { selectedProgram } from '../allocate/testing/programs.ts';
import { dependencesOf } from './dependences.ts';
import { schedule } from './pass.ts';
import { regionsOf } from './regions.ts';
import { tangledProgram } from './testing/programs.ts';
import { shuffled } from './testing/shuffle.ts';

const SUM = readFileSync(new URL('fixtures/sum.mir', import.meta.url), 'utf8');

function read(text, cpu = 'gfx906') {
  const { functions, diagnostics } = readSource(text, { cpu });
  expect(diagnostics).toEqual([]);
  return { fn: functions[0].code.fn, target: functions[0].target };
}

const withModule = (text, parameters, attributes = '') =>
  `--- |\n  define void @sum(${parameters}) ${attributes} { ret void }\n...\n${text}`;

/** `steps` has the function as it was before each move. */
function scheduled(text, cpu?) {
  const { fn, target } = read(text, cpu);
  const steps = [];
  const hear = ({ why, root }) => steps.push({ why: why(), root: root.id, fn: cloneFunction(fn) });
  schedule.run({ fn, target, tracer: new Tracer(fn, { listener: { steps: { has: () => true }, hear } }) });
  return { fn, target, steps, figures: figuresOf(fn, target) };
}

const errorsIn = (fn, target) => verifyFunction(fn, target).filter(({ severity }) => severity === 'error');

const verdictOn = (before, after, target) =>
  Trials.choose(before, target, { count: 4, waves: 0 }).judge(after, { overwritten: true, leftInRegisters: false })
    .kind;

const choices = fc.array(fc.nat(1000), { minLength: 60, maxLength: 200, size: 'max' });

describe('schedule', () => {
  it('sinks loads until the most waves fit', () => {
    const { fn, target } = read(SUM);
    expect(figuresOf(fn, target).waves.waves).toBe(7);
    const after = scheduled(SUM);
    expect(after.figures.waves.waves).toBe(10);
    expect(verdictOn(fn, after.fn, target)).toBe('same');
  });

  it('says what each move frees, as the pressure curve shows it', () => {
    const { fn, target, steps } = scheduled(SUM);
    expect(steps[0].why).toBe(
      'This load moves down toward its first use, which frees 4 VGPRs over 8 instructions. After all moves, ' +
        'this part of the block needs 21 VGPRs in place of 35; the aim is 10 waves, with at most 24.',
    );
    const claims = steps.flatMap(({ why, root, fn: before }, index) => {
      const [, freed, passed] = /frees (\d+) VGPRs? over (\d+) instructions?\./.exec(why) ?? [];
      if (!freed) return [];
      const [old, now] = [before, steps[index + 1]?.fn ?? fn].map((each) => {
        const { pressure } = figuresOf(each, target);
        return new Map(each.instructions.map((instruction) => [instruction.id, pressure.at(instruction).vgpr]));
      });
      const eased = [...old].filter(([id, count]) => id !== root && count - now.get(id) === Number(freed));
      return [[eased.length, Number(passed)]];
    });
    expect(claims.length).toBeGreaterThan(2);
    for (const [eased, passed] of claims) expect(eased).toBe(passed);
  });

  it.each([
    ['the GPU has registers to spare', SUM, 'gfx1030'],
    ['an attribute allows no more waves', withModule(SUM, '', '"amdgpu-waves-per-eu"="4,4"'), 'gfx906'],
    ['LDS allows no more waves', SUM.replace('body:', 'machineFunctionInfo:\n  ldsSize: 65536\nbody:'), 'gfx906'],
  ])('moves nothing where %s', (_, text, cpu) => {
    expect(scheduled(text, cpu).steps).toEqual([]);
  });

  it('runs between Select and Allocate only when optimizing', () => {
    const stagesOf = (optimizes) =>
      compile({ source: SUM.replace(/^# RUN.*/, ''), cpu: 'gfx900', optimizes }).result.stages.map(({ id }) => id);
    expect(stagesOf(true).slice(-3)).toEqual(['schedule', 'allocate', 'expand']);
    expect(stagesOf(false)).toEqual(['input', 'allocate', 'expand']);
  });

  it('gives the same order with debug values, and keeps each below its value', () => {
    const { fn } = scheduled(SUM.replace(/^( +)(%\d+):vreg_128.*$/gm, '$&\n$1DBG_VALUE $2, $$noreg'));
    const resultsOf = ({ instructions }) => instructions.flatMap(({ results }) => results.map(String));
    expect(resultsOf(fn)).toEqual(resultsOf(scheduled(SUM).fn));
    const values = fn.instructions.filter(({ isDebug }) => isDebug);
    expect(values.map((each) => each.block.precedes(each.register(0).definition, each))).toEqual(Array(8).fill(true));
  });

  it('leaves valid code after every move, and never raises the peak', () => {
    let moves = 0;
    const property = fc.property(choices, (chosen) => {
      const text = tangledProgram(chosen);
      const [before, { fn, target, steps, figures }] = [read(text).fn, scheduled(text)];
      moves += steps.length;
      expect([...steps, { fn }].flatMap((step) => errorsIn(step.fn, target))).toEqual([]);
      expect(figures.pressure.peak.vgpr.count).toBeLessThanOrEqual(figuresOf(before, target).pressure.peak.vgpr.count);
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
    expect(moves).toBeGreaterThan(0);
  });
});

describe('dependences', () => {
  it.each([
    ['memory and special registers', tangledProgram],
    ['tuples and control flow', (chosen) => selectedProgram(chosen, createSubtarget({ cpu: 'gfx906' }))],
  ])('keep the results of programs with %s, in any order that they allow', (_, programOf) => {
    const property = fc.property(choices, (chosen) => {
      const { fn, target } = read(programOf(chosen));
      const after = shuffled(fn, target, chosen);
      expect(errorsIn(after, target)).toEqual([]);
      expect(verdictOn(fn, after, target)).toBe('same');
    });
    fc.assert(property, { seed: 2, numRuns: 12 });
  });

  it.each([
    ['a load after a store', /^DS_WRITE/, /^DS_READ/],
    ['a store after a load', /^GLOBAL_LOAD/, /^(GLOBAL|FLAT)_STORE/],
    ['a store after a barrier', /^S_BARRIER/, /^DS_WRITE/],
    ['a write to SCC after its reader', /^S_CSELECT/, /^S_(CMP|ADD)/],
    ['a write to VCC after its reader', /^V_CNDMASK/, /^V_CMP/],
    ['a write to M0 after its reader', /^S_MOV_B32/, /^S_MOV_B32/],
  ])('are missed when one is broken: %s', (_, first, second) => {
    const forgets = (earlier, later) => first.test(earlier.opcode) && second.test(later.opcode);
    const isCaught = (chosen) => {
      const { fn, target } = read(tangledProgram(chosen));
      return verdictOn(fn, shuffled(fn, target, chosen, forgets), target) === 'different';
    };
    expect(fc.sample(choices, { seed: 3, numRuns: 60 }).some(isCaught)).toBe(true);
  });

  it.each([
    [true, 'ptr addrspace(1) %a, ptr addrspace(1) %b', 'into %ir.a, addrspace 1', 'from %ir.b, addrspace 1'],
    [false, 'ptr addrspace(1) noalias %a, ptr addrspace(1) %b', 'into %ir.a, addrspace 1', 'from %ir.b, addrspace 1'],
    [true, 'ptr addrspace(1) noalias %a', 'into %ir.a, addrspace 1', 'from %ir.a + 4, addrspace 1'],
    [true, 'ptr addrspace(1) noalias %a', 'into %ir.a, addrspace 1', ', addrspace 1'],
    [false, '', ', addrspace 3', ', addrspace 1'],
    [true, '', ', addrspace 3', ''],
    [false, '', ', addrspace 1', ', addrspace 4'],
    [false, 'ptr addrspace(5) %a', 'into %ir.a, addrspace 5', 'from %ir.a + 4, addrspace 5'],
    [true, 'ptr addrspace(5) %a', 'into %ir.a, addrspace 5', 'from %ir.a + 2, addrspace 5'],
  ])('order a store and a load: %s for (%s), %s and %s', (isOrdered, parameters, store, load) => {
    const body = `FLAT_STORE_DWORD undef %0:vreg_64, undef %1:vgpr_32, 0, 0, implicit $exec, implicit $flat_scr :: (store (s32) ${store})
    %2:vgpr_32 = FLAT_LOAD_DWORD undef %0, 0, 0, implicit $exec, implicit $flat_scr :: (load (s32) ${load})`;
    const { fn } = read(withModule(`---\nname: sum\nbody: |\n  bb.0:\n    ${body}\n...\n`, parameters));
    expect(dependencesOf(regionsOf(fn.blocks[0])[0], fn.ir)[1]).toEqual(isOrdered ? [0] : []);
  });
});
