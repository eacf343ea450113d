import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compile } from '../compiler/index.ts';
import { buildScene } from './build-scene.ts';
import { course, excerpt, passes } from './logs.ts';
import { receiver, sender } from './long-texts.ts';

const unpacked = (path) => brotliDecompressSync(readFileSync(new URL(path, import.meta.url))).toString();
const sample = (name) => unpacked(`../compiler/syntax/log/samples/${name}.log.br`);
const recorded = (name) => unpacked(`../examples/recorded/run-${name}.br`);
const [SCHEDULER, SPILLS, ASSEMBLY] = ['scheduler', 'spills', 'assembly'].map(recorded);
const said = (text, word) => Number(new RegExp(`; ${word}: (\\d+)`).exec(text)[1]);
const pictureOf = (request) => buildScene(request).picture;
const textsOf = ({ listing }) => listing.rows.map(({ text }) => text);

describe('the recorded runs show what their titles say', () => {
  test('the scheduler wins waves', () => {
    let answer;
    do answer = course({ source: SCHEDULER });
    while (typeof answer === 'number');
    const place = answer.passes.findIndex(({ stage }) => stage === 'machine-scheduler');
    expect(answer.moves[0]).toMatchObject({ stage: 'machine-scheduler', file: 'vgprs' });
    expect(answer.passes[place].waves.waves).toBeGreaterThan(answer.passes[place - 1].waves.waves);
  });

  test.each([SCHEDULER, SPILLS, ASSEMBLY].map((source, index) => ({ source, index })))(
    'run $index ends with llc’s figures',
    ({ source }) => {
      const { stage, panes } = pictureOf({ source });
      const { allocated, waves, spills, scratchBytes } = panes.after.listing;
      expect(stage.language).toBe('assembly');
      expect([allocated.vgpr, waves.waves, scratchBytes]).toEqual(
        ['NumVgprs', 'Occupancy', 'ScratchSize'].map((word) => said(source, word)),
      );
      expect(spills.length).toBe(
        source.slice(0, source.indexOf('-- End function')).match(/Folded (?:Spill|Reload)/g)?.length ?? 0,
      );
      expect(spills.length > 0).toBe(source === SPILLS);
    },
  );
});

test('the dumps and the assembly have one name for a source file', () => {
  const source = SCHEDULER.replace(/(\.file\t0 )"[^"]*"/, '$1"/work"');
  expect(source).not.toBe(SCHEDULER);
  const { before, after } = pictureOf({ source }).panes;
  expect(new Set([before, after].flatMap(({ listing }) => listing.source.lines.map(({ file }) => file))).size).toBe(1);
});

describe('assembly among the dumps', () => {
  const start = SPILLS.indexOf('\t.amdgcn_target');
  const [log, assembly] = [SPILLS.slice(0, start), SPILLS.slice(start)];
  const lastBanner = log.lastIndexOf('*** IR Dump After DummyCGSCCPass');

  test('each instruction is linked to the last dump, and has its line in the log', () => {
    const { links, panes } = pictureOf({ source: SPILLS });
    const lines = SPILLS.split('\n');
    expect(links.filter(({ kind }) => kind === 'added' || kind === 'removed')).toEqual([]);
    for (const row of panes.after.listing.rows.filter(({ id }) => id !== undefined))
      expect(lines[row.lines[0] - 1]).toContain(row.text.split(' ')[0]);
  });

  test.each([1, 700, 2001, 4096])(
    'it may be cut by a banner after %i characters of code, as a pipe gives it',
    (count) => {
      const cut = assembly.indexOf('; %bb.0') + count;
      const end = log.indexOf('\n\n', log.lastIndexOf('# End machine code')) + 2;
      const source = log.slice(0, end) + assembly.slice(0, cut) + log.slice(lastBanner) + assembly.slice(cut);
      const own = textsOf(pictureOf({ source }).panes.after);
      expect(own).toEqual(textsOf(pictureOf({ source: assembly }).panes.after));
    },
  );
});

describe('an excerpt', () => {
  const figures = ({ stage, listing }) => {
    const { peak, allocated, waves, spills, scratchBytes, source, rows } = listing;
    return {
      label: stage.label.split(' + ').at(-1),
      peak,
      allocated,
      waves,
      spills,
      scratchBytes,
      source,
      rows: rows.map(({ id, text }) => [id, text]),
    };
  };

  test('states what the callees need, in a form that stays readable', () => {
    const request = { source: sample('after-22'), functionName: 'tiled' };
    const { stage } = passes(request).findLast(({ stage }) => stage.startsWith('postrapseudos'));
    const { text, keys } = excerpt(request, [stage]);
    const source = text.replace(/"mirscope-callees"="[\d,]+"/, '"mirscope-callees"="40,90,0,48,1,0"');
    const { callees } = pictureOf({ source, stage: keys[stage] }).panes.after.listing;
    expect(callees).toMatchObject({ sgpr: 40, vgpr: 90, scratchBytes: 48, usesVcc: true, usesFlatScratch: false });
  });

  test.each([
    ['LDS', { source: sample('after-22'), functionName: 'tiled' }],
    ['spills', { source: sample('after-19'), functionName: 'crowded' }],
    ['chosen passes', { source: sample('chosen-22'), functionName: 'crowded' }],
    ['assembly', { source: SPILLS }],
  ])('has the code and the figures of the whole log: %s', (_, request) => {
    const stages = passes(request)
      .filter(({ isIdle }) => !isIdle)
      .filter((__, index, all) => index % 5 === 0 || index === all.length - 1);
    const wholes = stages.map(({ stage }) => pictureOf({ ...request, stage }));
    const parts = wholes.map(({ panes }) => excerpt(request, [panes.before.stage.id, panes.after.stage.id]));
    wholes.forEach(({ stage, panes }, index) => {
      const { text, keys } = parts[index];
      const part = pictureOf({ source: text, stage: keys[stage.id] });
      expect([part.panes.before, part.panes.after].map(figures)).toEqual([panes.before, panes.after].map(figures));
      // Which slots are for spills matters only to code that has slots.
      const applies = (sentence) => panes.after.listing.spills.length > 0 || !sentence.includes('stack slots');
      expect(part.panes.after.assumptions.filter(applies)).toEqual(panes.after.assumptions.filter(applies));
      expect(text.match(/IR Dump/g)).toHaveLength(2);
    });
  });

  test('keeps a crash', () => {
    const log = sample('after-22');
    const source = `${log.slice(0, log.indexOf('# *** IR Dump After Greedy'))}LLVM ERROR: out of registers\n`;
    const { stage, panes } = pictureOf({ source });
    const { text, keys } = excerpt({ source }, [panes.before.stage.id, stage.id]);
    expect(pictureOf({ source: text, stage: keys[stage.id] }).stage.outcome.message).toBe(
      'LLVM ERROR: out of registers',
    );
  });

  test('of the first format still opens', () => {
    const dump = (pass, code) =>
      `# *** IR Dump After A pass (${pass}) ***:\n# Machine code for function f: NoVRegs\n\nbb.0:\n  ${code}\n  S_ENDPGM 0\n\n# End machine code for function f.\n\n`;
    const head =
      'target triple = "amdgcn-amd-amdhsa"\ndefine amdgpu_kernel void @f() "target-cpu"="gfx942" "amdgpu-flat-work-group-size"="1,256" "amdgpu-lds-size"="32768" "mirscope-first-spill-slot"="0" {\n  unreachable\n}\n';
    const compilation = compile({ source: head + dump('a', 'S_NOP 0') + dump('b', 'S_NOP 1') });
    expect(compilation.result).toMatchObject({ diagnostics: [], settings: { cpu: 'gfx942' } });
    expect(compilation.view('b').after.waves).toMatchObject({ waves: 2, limits: ['lds'] });
  });
});

describe('side by side', () => {
  test('two passes, in either order, have every instruction in some link', () => {
    const [forward, backward] = [
      ['amdgpu-isel', 'prologepilog'],
      ['prologepilog', 'amdgpu-isel'],
    ].map(([base, stage]) => pictureOf({ source: SPILLS, base, stage }));
    for (const side of ['before', 'after']) {
      const rows = forward.panes[side].listing.rows.flatMap(({ id }, row) => (id === undefined ? [] : row));
      expect(new Set(forward.links.flatMap((link) => link[side] ?? []))).toEqual(new Set(rows));
    }
    expect(backward.links.map(({ before, after }) => [after, before])).toEqual(
      forward.links.map(({ before, after }) => [before, after]),
    );
    const fmas = forward.links.filter(({ before }) => /V_FMA/.test(textsOf(forward.panes.before)[before]));
    expect(fmas.map(({ after }) => /V_FMA/.test(textsOf(forward.panes.after)[after]))).toEqual(Array(24).fill(true));
  });

  test('LLVM IR and machine code are not linked', () => {
    const { links, inferred } = pictureOf({ source: SPILLS, base: passes({ source: SPILLS })[0].stage });
    expect([links, inferred]).toEqual([[], ['Nothing is linked between LLVM IR and machine code.']]);
  });

  test('two files differ by what was changed', () => {
    const source = ASSEMBLY.replace('\ts_endpgm', '\ts_nop 0\n\ts_endpgm');
    const { links, panes } = pictureOf({ source: ASSEMBLY, rival: { title: 'new.s', source } });
    expect(
      links.filter(({ kind }) => kind !== 'same').map(({ kind, after }) => [kind, textsOf(panes.after)[after]]),
    ).toEqual([['added', 's_nop 0']]);
  });

  test('two selectors meet at the same pass', () => {
    const request = { source: sample('after-22'), functionName: 'crowded', stage: 'machine-scheduler' };
    const { panes } = pictureOf({ ...request, rival: { title: 'b.log', source: sample('global-isel-22') } });
    expect(panes.after.title).toBe('b.log, after Machine Instruction Scheduler');
  });

  test('a file with no code is refused', () => {
    const { result } = buildScene({ source: ASSEMBLY, rival: { title: 'empty.s', source: '' } });
    expect(result.diagnostics.at(-1).message).toMatch(/^empty.s is not compared/);
  });
});

test('a long text crosses to a worker once, and comes back whole', async () => {
  const [send, receive, sizes] = [sender(), receiver(), []];
  const [a, b, c] = [...'abc'].map((letter) => letter.repeat(2 ** 20));
  const echo = (request) =>
    send([request], async (parcel) => {
      const answer = await receive(structuredClone(parcel), async ([seen]) => ({
        request: seen,
        letters: seen.source[0] + (seen.rival?.source[0] ?? ''),
      }));
      sizes.push(Math.floor(JSON.stringify([parcel, answer]).length / 2 ** 20));
      return answer;
    });
  const letters = [];
  for (const request of [
    { source: a },
    { source: a, rival: { source: b } },
    { source: b },
    { source: c },
    { source: a },
    { source: 'short' },
  ]) {
    const answer = await echo(request);
    expect(answer.request).toEqual(request);
    letters.push(answer.letters);
  }
  expect([letters, sizes]).toEqual([
    ['a', 'ab', 'b', 'c', 'a', 's'],
    [1, 1, 0, 1, 1, 0],
  ]);
});
