// Bars, curves, counts, peak lists, waves and lesson goals agree with each other, and with what a run reads.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Liveness } from '../compiler/analysis/liveness.ts';
import { compile } from '../compiler/index.ts';
import { def } from '../compiler/mir/operands.ts';
import { selectedProgram } from '../compiler/passes/allocate/testing/programs.ts';
import { undefinedBits } from '../compiler/run/bits.ts';
import { execute } from '../compiler/run/execute.ts';
import { Inputs } from '../compiler/run/inputs.ts';
import { Signature } from '../compiler/run/signature.ts';
import { shapeOf } from '../compiler/run/registers.ts';
import { createSubtarget } from '../compiler/target/subtarget.ts';
import { reached } from '../compiler/timeline/timeline.ts';
import { journeyOf } from '../compiler/views/compile.ts';
import { listingOf } from '../compiler/views/listing.ts';
import { EXAMPLES } from '../examples/index.ts';
import { COURSE } from '../lessons/course.ts';
import { measure } from '../lessons/measure.ts';
import { programsIn } from '../lessons/programs.ts';
import { POOLS, REGISTER_FILES } from '../link/selection.ts';
import { liveAtPeak, poolOf } from './peak.ts';

/** For each stage. `VITE_EVERY_STEP=1` takes them all. */
const SAMPLED_STEPS = import.meta.env.VITE_EVERY_STEP ? Infinity : 3;

const mir = (...lines) => `name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n`;
const SGPRS = '$sgpr4_sgpr5_sgpr6_sgpr7';
const VGPRS = '$vgpr4_vgpr5_vgpr6_vgpr7';

const ODDITIES = {
  'a scalar relative read': [
    'gfx900',
    `liveins: ${SGPRS}`,
    '$m0 = S_MOV_B32 2',
    `$sgpr0 = S_MOVRELS_B32 $sgpr4, implicit $m0, implicit ${SGPRS}`,
    'S_ENDPGM 0, implicit $sgpr0',
  ],
  'a vector relative read': [
    'gfx1030',
    `liveins: ${VGPRS}`,
    '$m0 = S_MOV_B32 2',
    `$vgpr0 = V_MOVRELS_B32_e32 $vgpr4, implicit $m0, implicit $exec, implicit ${VGPRS}`,
    'S_ENDPGM 0, implicit $vgpr0',
  ],
  'an early-clobber result': [
    'gfx1100',
    'liveins: $vgpr0, $vgpr2_vgpr3',
    '%a:vgpr_32 = COPY $vgpr0',
    '%b:vreg_64 = COPY $vgpr2_vgpr3',
    'early-clobber %c:vreg_64, %d:sreg_32 = V_MAD_U64_U32_gfx11_e64 %a, %a, %b, 0, implicit $exec',
    'S_ENDPGM 0, implicit %c',
  ],
  'halves of registers': [
    'gfx1100',
    'liveins: $vgpr0',
    'S_NOP 0',
    '$vgpr1_lo16 = COPY $vgpr0_hi16',
    '$vgpr1_hi16 = COPY $vgpr0_lo16',
    '$vgpr2_lo16 = COPY $vgpr1_hi16',
    'S_ENDPGM 0, implicit $vgpr1, implicit $vgpr2_lo16',
  ],
  'a value wider than any tuple': ['gfx900', '%0:_(<40 x s32>) = G_IMPLICIT_DEF', 'S_ENDPGM 0, implicit %0'],
};
const oddity = (name) => ({ cpu: ODDITIES[name][0], source: mir(...ODDITIES[name].slice(1)) });

const choices = fc.sample(fc.array(fc.nat(1000), { minLength: 20, maxLength: 90, size: 'max' }), {
  seed: 12,
  numRuns: 12,
});
const PROGRAMS = [
  ...EXAMPLES.map(({ id, source }) => [id, { source }]),
  ...COURSE.flatMap(programsIn),
  ...choices.map((each, index) => {
    const cpu = ['gfx906', 'gfx90a', 'gfx1100'][index % 3];
    return [`generated program ${index}`, { cpu, source: selectedProgram(each, createSubtarget({ cpu })) }];
  }),
  ...Object.keys(ODDITIES).map((name) => [name, oddity(name)]),
];

/** The function after each stage, and at steps spread over it. */
function snapshotsOf(request) {
  const { timeline } = journeyOf(request);
  const snapshots = [...reached(timeline)].flatMap(({ key, code, trace }) => {
    const steps = trace()?.steps ?? [];
    const stride = Math.ceil(steps.length / SAMPLED_STEPS) || 1;
    const partial = steps.flatMap(({ step }, index) =>
      index % stride === stride >> 1 ? { where: `${key}, rewrite ${step}`, fn: trace().partway(index).code().fn } : [],
    );
    return [...partial, { where: key, fn: code().fn }];
  });
  return { target: timeline.target, snapshots: snapshots.filter(({ fn }) => fn?.blocks.length > 0) };
}

/** The registers that the bars of a pool fill at a row, read off as a person would. */
function filledAt({ rows }, bars, row) {
  const { id, text } = rows[row];
  const filled = (holds) => {
    const cells = new Set();
    for (const bar of bars) {
      for (const { lanes } of bar.segments.filter((segment) => holds(segment, bar))) {
        for (let lane = 0; lane < bar.dwords; lane++)
          if ((lanes >> Math.min(lane, 31)) & 1)
            cells.add(bar.first === undefined ? `${bar.name}.${lane}` : bar.first + lane);
      }
    }
    return cells.size;
  };
  const below = filled(({ from, to }) => from <= row && (row < to || from === row));
  if (id === undefined) return below;
  const early = [...text.matchAll(/early-clobber (?:renamable )?([%$]\w+)/g)].map(([, name]) => name);
  const above = filled(({ from, to }, { name }) => (from < row && row <= to) || (from === row && early.includes(name)));
  return Math.max(above, below);
}

function disagreementsIn(fn, target) {
  const listing = listingOf(fn, new Map(), target);
  const { rows, blocks, values, pressure, peak, allocated, waves } = listing;
  const found = [];
  const demand = (holds, what) => holds || found.push(what);
  // What is live out of the last row has no row below it to reach.
  const judged = rows.length - Number(blocks.at(-1).successors.length > 0);
  for (const pool of POOLS) {
    const bars = values.filter((value) => poolOf(value) === pool);
    for (let row = 0; row < judged; row++) {
      const filled = filledAt(listing, bars, row);
      demand(
        filled === pressure[pool][row],
        `${pool}: bars ${filled}, curve ${pressure[pool][row]} at ${rows[row].text}`,
      );
    }
    const { count, row } = peak[pool];
    demand(count === Math.max(...pressure[pool]) && count === pressure[pool][row], `${pool}: peak and curve`);
    const listed = [...liveAtPeak(listing, pool)];
    demand(listed.reduce((sum, [, registers]) => sum + registers, 0) === count, `${pool}: peak and list`);
    demand(
      listed.every(([value, registers]) => bars.includes(value) && registers <= value.dwords),
      `${pool}: list and bars`,
    );
  }
  demand((waves === undefined) === peak.none.count > 0, 'waves and banks');
  if (!waves) return found;

  const version = { written: fn, staged: fn };
  const meets = (count, exactly) =>
    measure({ count, atLeast: exactly, atMost: exactly, after: 'input' }, version, () => version, target).isMet;
  demand(meets('waves', waves.waves), 'waves and goal');
  for (const file of REGISTER_FILES) {
    const shown = allocated?.[file] ?? peak[file].count;
    demand(peak[file].count <= shown && shown <= waves.counts[file], `${file}: live, allocated and charged`);
    demand(meets(`${file}s`, shown), `${file}: count and goal`);
  }
  return found;
}

const dwordsIn = (lanes) => [...Array(32).keys()].filter((dword) => (lanes >> dword) & 1);

/** Makes dwords undefined in the lanes that are running. */
function spoil(wave, register, lanes) {
  if (shapeOf(register) === 'mask') return wave.write(def(register), () => undefinedBits(1));
  const width = wave.registers.widthOf(register);
  for (const dword of dwordsIn(lanes).filter((each) => 32 * each < width)) {
    const bits = Math.min(32, width - 32 * dword);
    for (const lane of wave.lanesFor(def(register)))
      wave.registers.setPart(register, lane, 32 * dword, bits, undefinedBits(bits));
  }
}

/** All that a run gives. With `liveness`, whatever it calls dead is wiped after every instruction. */
function outcomeOf(fn, target, inputs, liveness?) {
  const liveAfter = new Map();
  for (const block of liveness ? fn.blocks : [])
    liveness.walkBack(block, (instruction, live) => liveAfter.set(instruction, new Map(live)));
  let held = new Map(inputs.signature.registers.map((register) => [register, 1]));
  const results = [];
  let awaitsBranch = false;
  const onStep = (instruction, wave) => {
    if (!instruction.next && instruction.block.successors.length === 0) {
      for (const operand of instruction.operands.filter(({ kind }) => kind === 'register'))
        results.push(wave.activeLanes.map(wave.reader(operand)));
    }
    if (!liveness || instruction.isPhi) return;
    const live = liveAfter.get(instruction);
    for (const { register, lanes } of liveness.accesses.writes(instruction))
      held.set(register, (held.get(register) ?? 0) | lanes);
    // The interpreter reads the operand of these intrinsics only at the branch on their result.
    awaitsBranch ||= /^llvm\.amdgcn\.(if|else|loop)$/.test(instruction.operation);
    awaitsBranch &&= instruction.opcode !== 'G_BRCOND';
    if (awaitsBranch) return;
    for (const [register, lanes] of held) {
      const dead = lanes & ~(live.get(register) ?? 0);
      if (dead) spoil(wave, register, dead);
    }
    held = new Map(live);
  };
  const { wave, steps, stop } = execute(fn, target, inputs, { stepLimit: 400, onStep });
  const stored = Object.values(wave.memory.histories).map((history) => [...history]);
  return JSON.stringify({ results, steps, stop: stop?.message, stored }, (_, value) =>
    typeof value === 'bigint' ? String(value) : value,
  );
}

it.each(PROGRAMS)(
  'the figures of %s agree, and what a run reads is live',
  (_, request) => {
    const { snapshots, target } = snapshotsOf(request);
    const inputs =
      snapshots[0] &&
      new Inputs(new Signature(snapshots.find(({ where }) => !where.includes(',')).fn, target), { seed: 5 });
    for (const { where, fn } of snapshots) {
      expect(disagreementsIn(fn, target), where).toEqual([]);
      const wiped = outcomeOf(fn, target, inputs, new Liveness(fn, target));
      expect(wiped === outcomeOf(fn, target, inputs), `${where}: the run needs a register that is not live`).toBe(true);
    }
  },
  SAMPLED_STEPS === Infinity ? 900_000 : 120_000,
);

describe('the peak', () => {
  const example = (id) => compile({ source: EXAMPLES.find((each) => each.id === id).source });
  const input = (name) => compile(oddity(name)).view('input').after;

  it('holds the tuple of an indirect move', () => {
    expect(example('insert-vgpr').view('expand').after.peak.vgpr.count).toBe(9);
    expect(example('insert-offset').view('expand').after.peak.sgpr.count).toBe(11);
    expect(input('a scalar relative read').peak.sgpr.count).toBe(4);
  });

  it('counts physical registers beside virtual ones', () => {
    const matrices = example('kernel-matrices');
    const { peak, waves } = matrices.view('allocate', 150).after;
    const done = matrices.view('allocate').after;
    expect(peak.vgpr.count).toBeGreaterThanOrEqual(done.peak.vgpr.count);
    expect(waves.waves).toBeLessThanOrEqual(done.waves.waves);
  });

  it('counts the values that have no bank', () => {
    expect(input('a value wider than any tuple').peak.none.count).toBe(40);
  });

  it('lists an early-clobber result', () => {
    const listed = [...liveAtPeak(input('an early-clobber result'), 'vgpr')];
    expect(listed.map(([{ name }, registers]) => `${name} ${registers}`)).toEqual(['%a 1', '%b 2', '%c 2']);
  });

  it('leaves out a register before either half of it is written', () => {
    expect(input('halves of registers').pressure.vgpr).toEqual([1, 1, 2, 2, 2, 2]);
  });
});
