import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compile, report } from '../index.ts';
import { LIMITS } from '../syntax/limits.ts';
import FIGURES from '../syntax/log/samples/figures.json' with { type: 'json' };
import { DUMP } from '../testing/pastes.ts';

const sample = (name: string) =>
  brotliDecompressSync(readFileSync(new URL(`../syntax/log/samples/${name}.log.br`, import.meta.url))).toString();
const LOG = sample('after-22');
const open = (source: string, functionName = 'crowded') => compile({ source, functionName });
const named = (source: string, functionName = 'crowded', more = {}) => report({ source, functionName, ...more });
const machineStages = (source: string) =>
  open(source)
    .result.stages.filter(({ language }) => language === 'mir')
    .map(({ id }) => id);

const dumpOf = (pass: string, body: string) =>
  `# *** IR Dump After A pass (${pass}) ***:\n# Machine code for function f: TracksLiveness\n\nbb.0:\n${body}\n\n# End machine code for function f.\n\n`;

describe("the figures are llc's", () => {
  const whole = ['after-15', 'after-19', 'after-22', 'global-isel-22', 'before-22', 'changed-22', 'diff-22'];
  test.each(whole)('%s', (name) => {
    const { functions, diagnostics, status } = report({ source: sample(name), cpu: 'gfx900' });
    expect({ diagnostics, status }).toEqual({ diagnostics: [], status: 0 });
    const { tiled, crowded } = FIGURES[name];
    // A log with no LLVM IR has no LDS size, and LLVM 15 had another rule for LDS.
    const waves = /changed|diff/.test(name) ? 10 : 4;
    const byName = Object.fromEntries(functions.map((each) => [each.name, each]));
    expect(byName.tiled).toMatchObject({ ...tiled, waves });
    if (/19|after-22|isel|before/.test(name)) expect(tiled.waves).toBe(waves);
    expect(byName.crowded).toMatchObject(crowded);
    expect(byName.crowded.spills.reloadsInLoops).toBe(crowded.spills.reloads);
    expect(byName.tiled.assumptions).toHaveLength(/changed|diff/.test(name) ? 1 : 0);
  });

  test("a kernel pays for its callee's registers, and says so when the log lacks the callee", () => {
    const last = LOG.lastIndexOf('  S_SETPC_B64');
    const source = `${LOG.slice(0, last)}  $vgpr99 = V_MOV_B32_e32 0, implicit $exec\n${LOG.slice(last)}`;
    expect(named(source, 'tiled').functions[0]).toMatchObject({ vgprs: 100, waves: 2, limits: ['vgpr'] });
    const alone = named(LOG.replaceAll('for function ratio', 'for function other'), 'tiled', { minWaves: 1 });
    expect(alone.functions[0].assumptions).toEqual([
      expect.stringContaining("'ratio', whose final code the log lacks"),
    ]);
    expect(alone.status).toBe(1);
  });
});

test.each([
  ['S_ENDPGM 0', 64],
  ['SI_RETURN', 128],
])('a frame of high alignment, in code that ends in %s, takes %i bytes', (end, scratchBytes) => {
  const source = dumpOf('one', `  ${end}`).replace('\n\nbb', '\n  fi#0: size=20, align=64, at location [SP]\nbb');
  expect(report({ source }).functions[0].scratchBytes).toBe(scratchBytes);
});

describe('a timeline', () => {
  test('is one for each function, kernels first, with its IR passes and then its machine passes', () => {
    const { functions, stages, settings, suggestedStage } = compile({ source: LOG }).result;
    expect(functions.map(({ name }) => name)).toEqual(['tiled', 'crowded', 'ratio']);
    expect(settings.cpu).toBe('gfx900');
    expect(stages.map(({ language }) => language[0]).join('')).toMatch(/^i+m+$/);
    expect(suggestedStage).toBe(stages.at(-1).id);
    expect(stages.filter(({ purpose }) => purpose.includes('no description'))).toEqual([]);
  });

  test('folds the same passes away in every form of the log', () => {
    const expected = machineStages(LOG);
    expect(expected).toContain('greedy.3');
    expect(expected).not.toContain('fentry-insert');
    // An analysis that prints nothing marks dead results here, which one form shows a pass earlier.
    expect(machineStages(sample('before-22')).filter((id) => id !== 'slotindexes.2')).toEqual(expected);
    const passes = (ids: string[]) => ids.map((id) => id.split('.')[0]).filter((id) => id !== 'liveintervals');
    expect(passes(machineStages(sample('changed-22')))).toEqual(passes(expected));
    expect(machineStages(sample('diff-22'))).toEqual(machineStages(sample('changed-22')));
  });

  test('of chosen passes blames a pass only for what lies between its own dumps', () => {
    const { stages } = open(sample('chosen-22')).result;
    expect(stages[0].label).toBe('Input of Machine Instruction Scheduler');
    expect(stages.at(-1).purpose).toContain('may be the work of others');
    const around = dumpOf('one', '  S_NOP 0').replace('After', 'Before') + dumpOf('one', '  S_NOP 1');
    expect(compile({ source: around }).result.stages[1].purpose).not.toContain('others');
  });

  test.each(['after-15', 'after-22', 'global-isel-22'])('of %s links every instruction, and claims no rule', (name) => {
    const compilation = open(sample(name));
    for (const [index, { id, language }] of compilation.result.stages.entries()) {
      const { before, after, links, steps } = compilation.view(id);
      expect(steps).toEqual([]);
      expect(compilation.changes(id).length > 0).toBe(index > 0);
      if (compilation.result.stages[index - 1]?.language !== language) continue;
      for (const [side, { rows }] of Object.entries({ before, after })) {
        const ids = (list) => new Set(list.filter((each) => each !== undefined));
        expect(ids(links.map((link) => link[side]))).toEqual(ids(rows.map((row) => row.id)));
      }
    }
  });

  test('follows an instruction through all passes, and knows where it first appeared', () => {
    const compilation = open(LOG);
    const last = compilation.result.stages.at(-1).id;
    const { rows, spills } = compilation.view(last).after;
    const load = compilation.history(last, rows.find(({ text }) => /GLOBAL_LOAD.* 3072,/.test(text)).id);
    expect(load.firstStage).toBe('amdgpu-isel');
    const texts = load.stages.flatMap(({ instructions }) => instructions.map(({ text }) => text));
    expect(texts.filter((text) => /GLOBAL_LOAD.* 3072,/.test(text))).toHaveLength(machineStages(LOG).length);
    expect(texts).toHaveLength(machineStages(LOG).length);
    const spill = spills.findLast(({ kind }) => kind === 'spill');
    expect(spill.loopDepth).toBe(1);
    expect(compilation.history(last, spill.id).firstStage).toBe('greedy.3');
    expect(compilation.changes('greedy.3').join(' ')).toMatch(
      /Added .*SI_SPILL.*peak of live VGPRs fell.*Spills rose from 0/,
    );
  });

  test("gives a stage's dump back as code for our own passes", () => {
    const { stages, diagnostics } = compile({ source: open(sample('global-isel-22')).mir('irtranslator') }).result;
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(stages.map(({ id }) => id)).toContain('legalize');
  });

  test('leaves a link to one dump of a function as it was', () => {
    const source = `${DUMP}\n\n${DUMP.replace('Before', 'After')}`;
    expect(compile({ source, functionName: 'f.after-legalizer' }).result.stages[0].id).toBe('input');
  });
});

describe('a log as people keep it', () => {
  const short = sample('changed-22');
  const expected = named(short).functions;
  test.each([
    ['with Windows line ends and a byte order mark', `\uFEFF${short.replaceAll('\n', '\r\n')}`],
    ['quoted', short.replace(/^/gm, '> ')],
    ['indented, in a fence', `See:\n\`\`\`\n${short.replace(/^/gm, '    ')}\n\`\`\`\nThanks`],
    ['with time stamps', short.replace(/^/gm, (_, at) => `2026-01-02T03:04:${at % 60}.5Z `)],
    ['with spaces for tabs', short.replaceAll('\t', '    ')],
    ['in colour', short.replace(/^\*\*\*.*/gm, '\x1b[1m$&\x1b[0m')],
  ])('%s', (_, source) => expect(named(source).functions).toEqual(expected));

  test('with two runs in it has both', () => {
    const source = LOG + LOG.replaceAll('gfx900', 'gfx906');
    expect(compile({ source, functionName: 'tiled (2)' }).result.settings.cpu).toBe('gfx906');
    expect(open(short + short).result.functions).toHaveLength(6);
  });

  test("leaves out the host's code, and refuses a log of nothing else", () => {
    const host = LOG.replaceAll('amdgcn-amd-amdhsa', 'x86_64-linux-gnu');
    expect(compile({ source: LOG + host }).result.functions).toHaveLength(3);
    expect(compile({ source: host }).result.diagnostics[0].message).toMatch(/is for x86_64/);
  });

  test('cut off anywhere never throws, and never passes a demand on registers that were not chosen', () => {
    for (let end = 1000; end < short.length; end += 19_997) {
      const { functions, status } = report({ source: short.slice(0, end), forbidsSpills: true });
      if (functions.some(({ allocator }) => allocator !== 'compiler')) expect(status).toBe(1);
    }
    const cut = LOG.slice(0, LOG.indexOf('SI_SPILL'));
    expect(open(cut).result.diagnostics[0].message).toMatch(/ends inside this dump/);
  });

  test('cut short by a crash opens at the pass that crashed, with the error', () => {
    const end = LOG.lastIndexOf('# *** IR Dump After Greedy');
    const source = `${LOG.slice(0, end)}LLVM ERROR: out of luck\nStack dump:\n0.\tProgram arguments: llc\n1.\tRunning pass 'Greedy Register Allocator' on function '@crowded'\n`;
    const { stages, settings, suggestedStage } = compile({ source }).result;
    expect([settings.functionName, suggestedStage]).toEqual(['crowded', 'greedy.3']);
    expect(stages.at(-1).outcome).toMatchObject({ kind: 'rejected', message: 'LLVM ERROR: out of luck' });
    expect(report({ source })).toMatchObject({ status: 1, functions: [{ vgprs: undefined }, {}, {}] });
  });

  test('that does not say which pass crashed blames none that finished', () => {
    const source = `${dumpOf('one', '  S_NOP 0')}${dumpOf('two', '  S_NOP 1')}LLVM ERROR: out of luck\n`;
    const outcomes = compile({ source }).result.stages.map(({ id, outcome }) => `${id} ${outcome.kind}`);
    expect(outcomes).toEqual(['one done', 'two done', 'crash rejected']);
  });

  test('past the limit is refused', () => {
    const source = LOG.padEnd(LIMITS.log + 1);
    expect(compile({ source }).result.diagnostics[0].message).toMatch(/too many characters in a log/);
  });
});

describe("another LLVM's code", () => {
  const lines = [
    '%0:vreg_192_new = V_NEW_OP_e64 7, mystery(3), implicit $newreg :: (load sideways)',
    'S_ENDPGM 0, implicit %0.sub0_sub1',
  ];
  const source = dumpOf('one', '  S_ENDPGM 0') + dumpOf('two', lines.map((line) => `  ${line}`).join('\n'));

  test('is shown as it is, and the figures say what they assumed', () => {
    const compilation = compile({ source });
    expect(
      compilation
        .view('two')
        .after.rows.slice(1)
        .map(({ text }) => text),
    ).toEqual(lines);
    const { live, assumptions } = compilation.course().passes[1];
    expect(live.vgprs).toBe(6);
    expect(assumptions.join(' ')).toMatch(/V_NEW_OP_e64.*vreg_192_new.*192 bits.*\$newreg/);
  });

  test('with debug instructions keeps them, and counts none', () => {
    const debug =
      '  DBG_VALUE $noreg, $noreg, !"n", !DIExpression(DW_OP_constu, 1), debug-location !54; k.hip:0 line no:3';
    const end = '  S_ENDPGM 0, debug-location !7; k.hip:9:1';
    const compilation = compile({
      source: dumpOf('one', `${debug}\n${end}`) + dumpOf('two', `${debug}\n${debug}\n${end}`),
    });
    expect(compilation.changes('two')).toEqual(['Added 1 DBG_VALUE.']);
    expect(compilation.course().passes.map(({ instructions }) => instructions)).toEqual([1, 1]);
  });

  test('with no GPU named has no waves in a report', () => {
    expect(report({ source }).functions[0]).toMatchObject({ gpu: undefined, waves: undefined });
    expect(report({ source, cpu: 'gfx1030' }).functions[0].waves).toBe(16);
  });
});

describe("a report's demands", () => {
  test('fail just the functions that miss them', () => {
    expect(report({ source: LOG, minWaves: 4 }).status).toBe(0);
    expect(report({ source: LOG, minWaves: 5, forbidsSpills: true })).toMatchObject({
      status: 1,
      failures: ['tiled has 4 waves per SIMD, and needs 5.', 'crowded spills: it has 18 spills and 18 reloads.'],
    });
  });

  test('are never met by an estimate', () => {
    const source = '%0:_(s32) = COPY $vgpr0\n%1:_(s32) = G_ADD %0, %0\n$vgpr0 = COPY %1';
    expect(report({ source })).toMatchObject({ status: 0, functions: [{ allocator: 'mirscope', vgprs: 1 }] });
    expect(report({ source, minWaves: 1 }).failures).toEqual([expect.stringContaining("MIRscope's choice")]);
  });

  test('are not met by nothing', () => {
    expect(report({ source: '', minWaves: 1 }).status).toBe(1);
    expect(report({ source: LOG, functionName: 'absent' }).failures).toEqual(["There is no function 'absent'."]);
  });
});

describe('a log with no attributes', () => {
  const body =
    '  $vgpr100 = V_MOV_B32_e32 0, implicit $exec\n  DBG_VALUE $vgpr100, $noreg, !"x", !DIExpression()\n  S_ENDPGM 0';
  const source = dumpOf('one', '  S_ENDPGM 0') + dumpOf('two', body);
  const listingOf = (text) => compile({ source: text, cpu: 'gfx900' }).view('two').after;

  test('is not said to pass a budget that it does not state', () => {
    expect(listingOf(source).overruns).toEqual([]);
    expect(
      listingOf(
        `target triple = "amdgcn-amd-amdhsa"\ndefine amdgpu_kernel void @f() "amdgpu-num-vgpr"="32" {\n  unreachable\n}\n${source}`,
      ).overruns,
    ).toHaveLength(1);
  });

  test('has debug values that are not counted as instructions', () => {
    expect(listingOf(source).instructionCount).toBe(2);
  });
});
