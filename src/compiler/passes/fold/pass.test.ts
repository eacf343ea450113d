import { describe, expect, it } from 'vitest';
import { readSource } from '../../driver/source.ts';
import { llc } from '../../index.ts';
import { Tracer } from '../../rewrite/trace.ts';
import { noiseOf } from '../../run/draws.ts';
import { printInstruction } from '../../syntax/mir/print.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { branchingIr } from '../../testing/branching-ir.ts';
import { selectedProgram } from '../allocate/testing/programs.ts';
import { fold } from './pass.ts';
import { foldAndCheck } from './testing/check.ts';
import { arithmeticIr, DECLARATIONS } from './testing/programs.ts';

const EXEC = 'implicit-def $exec, implicit-def $scc, implicit $exec';
const START = `
  liveins: $sgpr0, $sgpr1, $vgpr0, $vgpr1, $vgpr2_vgpr3
  %s:sreg_32 = COPY $sgpr0
  %t:sreg_32 = COPY $sgpr1
  %x:vgpr_32 = COPY $vgpr0
  %y:vgpr_32 = COPY $vgpr1
  %p:vreg_64 = COPY $vgpr2_vgpr3`;

function checked(text, cpu) {
  const { functions, diagnostics } = readSource(text, { cpu, features: '', unknown: [] });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return functions.map(({ code, target }) => {
    const { folded, faults, verdict } = foldAndCheck(code.fn, target, { count: 2 });
    expect(faults).toEqual([]);
    return { folded, verdict };
  });
}

/** The folded instructions, without the copies of arguments and what every vector instruction has. */
function folded(body, cpu = 'gfx906') {
  const lines = `${START}\n${body}`.split('\n').map((line) => {
    const needsExec =
      /\b(V|DS|GLOBAL)_/.test(line) && line.replace(/( ::.*)?$/, (memory) => `, implicit $exec${memory}`);
    return (needsExec || line).trim();
  });
  const text = `name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n`;
  return checked(text, cpu)[0]
    .folded.instructions.map((each) => printInstruction(each).replace(/:[a-z]\w+|, implicit \$exec| ::.*/g, ''))
    .filter((line) => !/COPY \$[sv]gpr/.test(line));
}

const countOf = (lines, opcode) => lines.filter((line) => line.includes(opcode)).length;

describe('operands', () => {
  const TWO_SCALARS = `
    %a:vgpr_32 = COPY %s
    %b:vgpr_32 = COPY %t
    %r:vgpr_32 = V_ADD3_U32_e64 %a, %b, %a
    S_ENDPGM 0, implicit %r`;

  it.each([
    ['gfx906', '%r = V_ADD3_U32_e64 %s, %b, %s'],
    ['gfx1030', '%r = V_ADD3_U32_e64 %s, %t, %s'],
  ])('fill the constant bus of %s and no more', (cpu, line) => expect(folded(TWO_SCALARS, cpu)).toContain(line));

  const withConstant = (value, operation) => `
    %k:sreg_32 = S_MOV_B32 ${value}
    %c:vgpr_32 = COPY %k
    %r:vgpr_32 = ${operation}
    S_ENDPGM 0, implicit %r`;

  it.each([
    ['gfx906', 64, 'V_MUL_LO_U32_e64 %x, %c', 'V_MUL_LO_U32_e64 %x, 64'],
    ['gfx906', 65, 'V_MUL_LO_U32_e64 %x, %c', 'V_MUL_LO_U32_e64 %x, %k'],
    ['gfx1030', 65, 'V_MUL_LO_U32_e64 %x, %c', 'V_MUL_LO_U32_e64 %x, 65'],
    ['gfx906', 65, 'V_SUB_U32_e64 %x, %c, 0', 'V_SUBREV_U32_e32 65, %x'],
    ['gfx906', 65, 'V_SUB_U32_e64 %x, %c, 1', 'V_SUB_U32_e64 %x, %k, 1'],
    ['gfx906', 65, 'V_LSHLREV_B32_e64 %x, %c', 'V_LSHLREV_B32_e64 %x, %k'],
    ['gfx906', 6, 'V_LSHRREV_B32_e64 %c, $sgpr0', 'V_LSHRREV_B32_e64 6, $sgpr0'],
    ['gfx906', 6, 'V_LSHRREV_B32_e64 %c, undef %s', 'V_LSHRREV_B32_e64 6, undef %s'],
    // The high half of an inline constant is not that of a register which holds it.
    ['gfx906', 1, 'V_PK_ADD_U16 8, %x, 8, %c, 0, 0, 0, 0, 0', 'V_PK_ADD_U16 8, %x, 8, %k, 0, 0, 0, 0, 0'],
  ])('on %s take %i into %s as far as they can', (cpu, value, before, after) => {
    expect(folded(withConstant(value, before), cpu)).toContain(`%r = ${after}`);
  });

  it('say what ruled out a literal', () => {
    const body = `${START}${withConstant(65, 'V_MUL_LO_U32_e64 %x, %c, implicit $exec')}`.replace(/\n */g, '\n    ');
    const [{ code, target }] = readSource(`name: f\nbody: |\n  bb.0:${body}\n`, { cpu: 'gfx906' }).functions;
    const reasons = [];
    const hear = ({ candidates }) => reasons.push(...candidates().map(({ rule, reason }) => `${rule}: ${reason}`));
    fold.run({ fn: code.fn, target, tracer: new Tracer(code.fn, { listener: { steps: { has: () => true }, hear } }) });
    expect(reasons).toContain('fold.constant.literal: On gfx906, the long encoding has no room for a literal.');
  });

  it('leave the tuple of a relative move alone', () => {
    const lines = folded(`
      %pair:sreg_64 = REG_SEQUENCE %s, %subreg.sub0, %t, %subreg.sub1
      $m0 = S_MOV_B32 1
      %r:sreg_32 = S_MOVRELS_B32 %pair.sub0, implicit $m0, implicit %pair
      S_ENDPGM 0, implicit %r`);
    expect(lines).toContain('%r = S_MOVRELS_B32 %pair.sub0, implicit $m0, implicit %pair');
  });

  it('give a debugger the constant or the original', () => {
    const lines = folded(`
      %k:sreg_32 = S_MOV_B32 7
      %c:vgpr_32 = COPY %x
      DBG_VALUE %k, $noreg
      DBG_VALUE %c, $noreg
      %r:vgpr_32 = V_AND_B32_e64 %k, %c
      S_ENDPGM 0, implicit %r`);
    expect(lines.slice(0, 3)).toEqual(['DBG_VALUE 7, $noreg', 'DBG_VALUE %x, $noreg', '%r = V_AND_B32_e32 7, %x']);
  });
});

describe('lanes', () => {
  it('keep their own copy of an SGPR after a loop that they leave at different times', () => {
    const lines = folded(`
      %none:sreg_64_xexec = S_MOV_B64 0
      %zero:sreg_32 = S_MOV_B32 0
      %limit:vgpr_32 = V_AND_B32_e64 3, %x
    bb.1:
      %left:sreg_64_xexec = PHI %none, %bb.0, %done, %bb.1
      %trip:sreg_32 = PHI %zero, %bb.0, %next, %bb.1
      %next:sreg_32 = S_ADD_I32 %trip, 1, implicit-def dead $scc
      %own:vgpr_32 = COPY %trip
      %over:sreg_64_xexec = V_CMP_GE_U32_e64 %own, %limit
      %done:sreg_64_xexec = SI_IF_BREAK %over, %left, implicit-def $scc
      SI_LOOP %done, %bb.1, ${EXEC}
      S_BRANCH %bb.2
    bb.2:
      SI_END_CF %done, ${EXEC}
      %r:vgpr_32 = V_XOR_B32_e64 %own, %y
      S_ENDPGM 0, implicit %r`);
    expect(lines).toContain('%over = V_CMP_GE_U32_e64 %trip, %limit');
    expect(lines).toContain('%r = V_XOR_B32_e32 %own, %y');
  });

  const aroundBranch = ({ above = '', inside = '', beforeJoin = '', below }) => `
      ${above}
      %odd:vgpr_32 = V_AND_B32_e64 1, %x
      %takes:sreg_64_xexec = V_CMP_NE_U32_e64 0, %odd
      %waiting:sreg_64_xexec = SI_IF %takes, %bb.2, ${EXEC}
      S_BRANCH %bb.1
    bb.1:
      ${inside}
    bb.2:
      ${beforeJoin}
      SI_END_CF %waiting, ${EXEC}
      ${below}
      S_ENDPGM 0, implicit %r`;
  const stored = (name) => `GLOBAL_STORE_DWORD %p, ${name}, 0, 0 :: (store (s32), addrspace 1)`;
  const PRODUCT = `%a:vgpr_32 = V_MUL_LO_U32_e64 %x, %y\n${stored('%a')}`;

  it.each([
    ['above', 1],
    ['inside', 2],
    ['beforeJoin', 2],
  ])('share a product from %s only if all of them made it', (place, count) => {
    const lines = folded(aroundBranch({ [place]: PRODUCT, below: '%r:vgpr_32 = V_MUL_LO_U32_e64 %x, %y' }));
    expect(countOf(lines, 'V_MUL_LO')).toBe(count);
  });

  it('vote again under another EXEC', () => {
    const vote = (name) => `${name}:sreg_64_xexec = V_CMP_EQ_U32_e64 %y, %y`;
    const inside = `${vote('%few')}\n%low:vgpr_32 = COPY %few.sub0\n${stored('%low')}`;
    expect(countOf(folded(aroundBranch({ above: vote('%r'), inside, below: '' })), 'V_CMP_EQ')).toBe(2);
  });
});

describe('loops', () => {
  /** The opcodes that are left in a loop which lanes leave on different trips. */
  function inLoop(body, entryEnd = '') {
    const lines = folded(`
      %none:sreg_64_xexec = S_MOV_B64 0
      %few:vgpr_32 = V_AND_B32_e64 3, %x
      ${entryEnd}
    bb.1:
      %left:sreg_64_xexec = PHI %none, %bb.0, %done, %bb.1
      %trip:vgpr_32 = PHI %few, %bb.0, %next, %bb.1
      ${body}
      GLOBAL_STORE_DWORD %p, %r, 0, 0 :: (volatile store (s32), addrspace 1)
      %next:vgpr_32 = V_ADD_U32_e64 1, %trip, 0
      %over:sreg_64_xexec = V_CMP_GT_U32_e64 %next, 3
      %done:sreg_64_xexec = SI_IF_BREAK %over, %left, implicit-def $scc
      SI_LOOP %done, %bb.1, ${EXEC}
      S_BRANCH %bb.2
    bb.2:
      SI_END_CF %done, ${EXEC}
      S_ENDPGM 0`);
    const placeOf = (text) => lines.findLastIndex((line) => line.includes(text));
    return lines
      .slice(placeOf('PHI') + 1, placeOf('%next =') - 1)
      .map((line) => /\b[SVG][A-Z]*_[A-Z]+/.exec(line)?.[0]);
  }
  const SCALAR_SUM = '%k:sreg_32 = S_ADD_U32 %s, %t, implicit-def dead $scc\n%r:vgpr_32 = V_XOR_B32_e64 %k, %trip';

  it.each([
    ['a chain', '%a:vgpr_32 = V_MUL_LO_U32_e64 %x, %y\n%r:vgpr_32 = V_XOR_B32_e64 %a, %x', []],
    ['a scalar sum', SCALAR_SUM, ['V_XOR']],
    ['no load', '%r:vgpr_32 = GLOBAL_LOAD_DWORD %p, 8, 0 :: (invariant load (s32), addrspace 1)', ['GLOBAL_LOAD']],
    [
      'no read of a lane',
      '%k:sreg_32_xm0 = V_READFIRSTLANE_B32 %x\n%r:vgpr_32 = V_XOR_B32_e64 %k, %y',
      ['V_READFIRSTLANE', 'V_XOR'],
    ],
    [
      'no vote',
      '%k:sreg_64_xexec = V_CMP_EQ_U32_e64 %y, %y\n%r:vgpr_32 = V_XOR_B32_e64 %k.sub0, %y',
      ['V_CMP', 'V_XOR'],
    ],
    ['no read of EXEC', '%r:vgpr_32 = V_XOR_B32_e64 $exec_lo, %y', ['V_XOR']],
  ])('lose %s', (_, body, left) => expect(inLoop(body)).toEqual(left));

  it('keep a write to SCC that would come between a compare and its branch', () => {
    const branch =
      'S_CMP_EQ_U32 %s, 0, implicit-def $scc\nS_CBRANCH_SCC1 %bb.3, implicit $scc\nS_BRANCH %bb.1\nbb.3:\nS_ENDPGM 0';
    expect(inLoop(SCALAR_SUM, branch)).toEqual(['S_ADD', 'V_XOR']);
  });

  it('hold at most 8 VGPRs for what was hoisted', () => {
    const terms = Array.from({ length: 11 }, (_, index) => {
      const [sum, last] = [index === 10 ? '%r' : `%sum${index}`, index ? `%sum${index - 1}` : '%trip'];
      return `%term${index}:vgpr_32 = V_MUL_LO_U32_e64 %x, ${index + 3}\n${sum}:vgpr_32 = V_XOR_B32_e64 %term${index}, ${last}`;
    });
    expect(countOf(inLoop(terms.join('\n')), 'V_MUL')).toBe(3);
  });
});

describe('memory', () => {
  const load = (name, offset, memory = 'load (s32), addrspace 1') =>
    `${name}:vgpr_32 = GLOBAL_LOAD_DWORD %p, ${offset}, 0 :: (${memory})`;

  it.each([
    ['nothing', 1, ''],
    ['a store to LDS', 1, 'DS_WRITE_B32_gfx9 %x, %y, 0, 0 :: (store (s32), addrspace 3)'],
    ['a store to the same memory', 2, 'GLOBAL_STORE_DWORD %p, %y, 4, 0 :: (store (s32), addrspace 1)'],
    ['a barrier', 2, 'S_BARRIER'],
  ])('two loads with %s between become %i', (_, count, between) => {
    const lines = folded([load('%a', 0), between, load('%b', 4), 'S_ENDPGM 0, implicit %a, implicit %b'].join('\n'));
    expect(countOf(lines, 'GLOBAL_LOAD')).toBe(count);
  });

  it('volatile loads stay apart', () => {
    const loads = [load('%a', 0), load('%b', 4, 'volatile load (s32), addrspace 1')];
    expect(countOf(folded(`${loads.join('\n')}\nS_ENDPGM 0, implicit %a, implicit %b`), 'GLOBAL_LOAD')).toBe(2);
  });

  it.each([
    ['3', 'DS_READ_B64', 'DS_WRITE_B64'],
    ['2', 'DS_READ2_B32', 'DS_WRITE_B32'],
    ['%y', 'DS_READ2_B32', 'DS_WRITE_B32'],
  ])('LDS at a lane value shifted by %s takes %s and %s', (shift, read, write) => {
    const lines = folded(`
      %at:vgpr_32 = V_LSHLREV_B32_e64 ${shift}, %x
      %a:vgpr_32 = DS_READ_B32_gfx9 %at, 0, 0 :: (load (s32), addrspace 3)
      %b:vgpr_32 = DS_READ_B32_gfx9 %at, 4, 0 :: (load (s32), addrspace 3)
      DS_WRITE_B32_gfx9 %at, %b, 0, 0 :: (store (s32), addrspace 3)
      DS_WRITE_B32_gfx9 %at, %a, 4, 0 :: (store (s32), addrspace 3)
      S_ENDPGM 0`);
    expect([...new Set(lines.join().match(/DS_\w+?B\d+/g))]).toEqual([read, write]);
  });
});

describe('generated programs keep their results', () => {
  const selected = (ir, cpu) => llc([`-mcpu=${cpu}`, '-global-isel', '-stop-after=instruction-select'], ir).stdout;
  const choices = (seed) => Array.from({ length: 100 }, (_, step) => noiseOf(seed, step) % 1000);
  const SOURCES = {
    selected: (seeds, cpu) =>
      seeds.map((seed) => selectedProgram(choices(seed), createSubtarget({ cpu }), `f${seed}`)).join(''),
    branching: (seeds, cpu) => selected(seeds.map((seed) => branchingIr(seed, { blockCount: 7 })).join(''), cpu),
    arithmetic: (seeds, cpu) => selected(DECLARATIONS + seeds.map(arithmeticIr).join(''), cpu),
  };

  it.each([
    ['selected', 'gfx90a', [1, 2]],
    ['branching', 'gfx1030', [3, 4]],
    ['arithmetic', 'gfx900', [5, 6]],
  ])('%s ones on %s', (kind, cpu, seeds) => {
    expect(checked(SOURCES[kind](seeds, cpu), cpu).map(({ verdict }) => verdict.kind)).toEqual(['same', 'same']);
  });
});

it('leaves code alone that is not in SSA form', () => {
  const lines = ['%a = COPY %x', '%b = COPY %a', '%a = COPY %y', 'S_ENDPGM 0, implicit %a, implicit %b'];
  expect(folded(lines.map((line) => line.replace(' =', ':vgpr_32 =')).join('\n'))).toEqual(lines);
});
