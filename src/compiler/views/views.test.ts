import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { compile, llc } from '../index.ts';

const example = (id) => EXAMPLES.find((each) => each.id === id).source;
const mir = (...lines) => `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
const rowWith = ({ rows }, text) => rows.find((row) => row.text.includes(text));
const stagesOf = (request) =>
  compile(request).result.stages.map(({ id, outcome }) => (outcome.kind === 'done' ? id : `${id}: ${outcome.kind}`));

describe.each(EXAMPLES.map(({ id }) => id))('the trace of %s', (id) => {
  const compilation = compile({ source: example(id) });
  const views = compilation.result.stages.slice(1).map((stage) => compilation.view(stage.id));

  it('accounts for every instruction that comes or goes', () => {
    for (const { stage, before, after, steps, links } of views) {
      const idsOf = ({ rows }) => rows.flatMap((row) => (row.id >= 0 ? row.id : []));
      const alive = new Set(idsOf(before));
      for (const { created, removed } of steps) {
        for (const each of created) alive.add(each);
        for (const each of removed) expect(alive.delete(each), stage.id).toBe(true);
      }
      expect(alive, stage.id).toEqual(new Set(idsOf(after)));
      expect(new Set(links.flatMap((link) => link.after ?? [])), stage.id).toEqual(alive);
    }
  });

  it('replays, with a sentence for each rewrite', () => {
    for (const { stage, steps } of views) {
      for (const { step, rule } of steps.slice(0, 40)) {
        const explanation = compilation.explain(stage.id, step);
        expect(explanation.rule).toBe(rule);
        expect(explanation.why).toMatch(/\.$/);
        expect(JSON.stringify(explanation)).not.toMatch(/\[object|NaN[^ ,.]| undefined[;,]/);
      }
    }
  });
});

describe('a compilation', () => {
  it('starts where the RUN line, the content or the user says', () => {
    expect(stagesOf({ source: example('copy-sgpr') })).toEqual(['input', 'expand']);
    expect(stagesOf({ source: example('fma-banks') })).toEqual(['input', 'banks', 'select', 'allocate', 'expand']);
    expect(stagesOf({ source: example('load-rejected') })).toEqual(['input', 'select: rejected']);
    expect(stagesOf({ source: example('load-rejected'), from: 'legalize' })).toContain('allocate');
  });

  it('follows the chosen RUN line, and lets a picked GPU beat it', () => {
    const source = example('load-offsets');
    expect(compile({ source, runLine: 1 }).result.settings.cpu).toBe('hawaii');
    expect(compile({ source, runLine: 1, cpu: 'gfx1200' }).result.settings.cpu).toBe('gfx1200');
    expect(compile({ source, cpu: 'gfx90' }).result.diagnostics[0].message).toContain('Did you mean');
  });

  it('credits a folded constant, and follows it through the stages', () => {
    const compilation = compile({ source: example('tour') });
    const { before, after, links } = compilation.view('select');
    const load = rowWith(after, 'S_LOAD_DWORDX4_IMM');
    expect(links).toContainEqual(
      expect.objectContaining({ before: rowWith(before, 'i64 64').id, after: load.id, kind: 'folded' }),
    );
    const { stages } = compilation.history('select', load.id);
    expect(stages[0].instructions.map(({ text }) => /G_\w+/.exec(text)[0])).toEqual([
      'G_CONSTANT',
      'G_PTR_ADD',
      'G_LOAD',
    ]);
    expect(stages.at(-1).instructions[0].text).toMatch(/^\$sgpr.* = S_LOAD/);
  });

  it('steps from the input of a stage to its output', () => {
    const compilation = compile({ source: example('wide-add') });
    const texts = ({ rows }) => rows.map(({ text }) => text);
    const { before, after, steps } = compilation.view('legalize');
    expect(texts(compilation.view('legalize', 0).after)).toEqual(texts(before));
    expect(texts(compilation.view('legalize', 1).after)).not.toEqual(texts(before));
    expect(texts(compilation.view('legalize', steps.length).after)).toEqual(texts(after));
  });

  it('numbers the moves of an overlapping copy from the top', () => {
    const [{ moves }] = compile({ source: example('copy-overlap') }).view('expand').copies;
    expect(moves.map(({ from, to }) => `${from.first}>${to.first}`)).toEqual(['3>5', '2>4', '1>3', '0>2']);
  });

  it('traces a divergent value to its source', () => {
    const compilation = compile({ source: example('mixed-banks') });
    expect(compilation.divergence('input', '%kept').at(-1).text).toContain('COPY $vgpr0');
    expect(compilation.divergence('input', '%start')).toEqual([]);
  });

  it('makes a lit test that expects the block numbers which llc gives on reading it', () => {
    const test = compile({ source: example('image-packed') }).litTest('legalize');
    expect(test).toContain('-mcpu=tonga -run-pass=legalizer %s -o - | FileCheck %s');
    expect(test).toContain('# CHECK: bb.0 (%ir-block.0):');
    expect(test).toMatch(/CHECK(-NEXT)?: \[\[R0:%\[0-9\]\+\]\]/);
  });

  it("follows a RUN line's -O0, and hands it on", () => {
    const source = `# RUN: llc -O0 -mtriple=amdgcn -mcpu=tahiti -run-pass=legalizer %s -o -
---
name: f
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s8) = G_TRUNC %0
    %2:_(s8) = G_LSHR %1, %1
    S_ENDPGM 0, implicit %2
...`;
    const compilation = compile({ source });
    expect(compilation.result.diagnostics).toEqual([]);
    expect(compilation.mir('legalize').match(/G_AND/g)).toHaveLength(2);
    expect(compilation.llcArguments('legalize')).toContain('-O0');
    expect(compilation.litTest('legalize')).toContain(' -O0 ');
  });

  it('makes a lit test for a name with a quote in it', () => {
    const test = compile({ source: example('divide').replace('name: quotient', `name: "it's"`) }).litTest('legalize');
    expect(test).toContain('CHECK-LABEL: {{^}}name:');
    expect(test).toContain('# CHECK: bb.0:');
  });

  describe('of a function that names its own GPU', () => {
    const attributes = '"target-cpu"="gfx1030" "target-features"="+wavefrontsize64"';
    const module = `--- |\n  define void @f() #0 { ret void }\n  attributes #0 = { ${attributes} }\n...\n`;
    const source = module + mir('$vgpr1 = COPY $vgpr0');

    it.each([
      [{}, 'gfx1030', 64],
      [{ cpu: 'gfx1030' }, 'gfx1030', 64],
      [{ cpu: 'gfx1100' }, 'gfx1100', 32],
      [{ features: '+wavefrontsize32' }, 'gfx1030', 32],
    ])('keeps what %o does not contradict', (picks, cpu, waveSize) => {
      expect(compile({ source, ...picks }).result.settings).toMatchObject({ cpu, waveSize });
    });

    it('exports MIR and a command for the GPU that is picked', () => {
      const compilation = compile({ source, cpu: 'gfx1100' });
      expect(compilation.litTest('expand')).toContain('"target-cpu"="gfx1100" "target-features"=""');
      expect(compilation.llcInput()).toContain('"target-cpu"="gfx1100"');
      expect(compilation.llcArguments('expand')).toContain('-mcpu=gfx1100');
      expect(compile({ source, cpu: 'gfx1030' }).llcArguments('expand')).toContain('-mcpu=gfx1030');
    });
  });

  it('gives the flags with which the command prints the same stage', () => {
    const source = example('tour');
    const compilation = compile({ source });
    expect(llc(compilation.llcArguments('banks'), source).stdout).toBe(compilation.mir('banks'));
    expect(compilation.llcArguments('allocate')).toBeUndefined();
  });
});

describe('pressure', () => {
  const vgprs = (...lines) =>
    compile({ source: mir(...lines) })
      .view('input')
      .after.pressure.vgpr.slice(1);

  it('counts only the lanes of a tuple that are still to be read', () => {
    const lines = [
      '%0:vreg_128 = IMPLICIT_DEF',
      'S_NOP 0, implicit %0.sub0_sub1',
      'S_NOP 0, implicit %0.sub3',
      'S_ENDPGM 0',
    ];
    expect(vgprs(...lines)).toEqual([4, 3, 1, 0]);
  });

  it('keeps the other lanes alive across a partial write, unless it is undef', () => {
    const write = (flag, lane) => `${flag}%0.sub${lane}:vreg_64 = V_MOV_B32_e32 0, implicit $exec`;
    expect(vgprs(write('undef ', 0), 'S_NOP 0', write('', 1), 'S_ENDPGM 0, implicit %0')).toEqual([1, 1, 2, 2]);
    expect(vgprs('%0:vgpr_32 = IMPLICIT_DEF', 'S_NOP 0', 'S_ENDPGM 0, implicit undef %0')).toEqual([1, 0, 0]);
  });

  it('adds an early-clobber result to the sources', () => {
    const move = (flag) => [
      '%0:vgpr_32 = IMPLICIT_DEF',
      `${flag}%1:vgpr_32 = V_MOV_B32_e32 %0, implicit $exec`,
      'S_ENDPGM 0, implicit %1',
    ];
    expect(vgprs(...move(''))).toEqual([1, 1, 1]);
    expect(vgprs(...move('early-clobber '))).toEqual([1, 2, 1]);
  });
});
