// Adding a stage takes one entry in the table. This one is there twice, and nothing else has heard of it.
import { afterAll, beforeAll, expect, it, vi } from 'vitest';

const SOURCE = `name: f
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s32) = G_ADD %0, %0
    $vgpr0 = COPY %1
    S_ENDPGM 0
`;

async function tableWithPadding(original) {
  const { Builder } = await import('../compiler/rewrite/builder.ts');
  const pass = {
    name: 'pad',
    rules: [{ id: 'pad.entry', opcodes: [] }],
    run(input) {
      const [entry] = input.fn.blocks;
      const pad = () => new Builder(input).at(entry, entry.first).emit('S_NOP', [], [0]);
      input.tracer.rewrite({ rule: 'pad.entry', why: () => 'There is room.' }, pad);
    },
  };
  const padding = {
    id: 'pad',
    label: 'Pad',
    purpose: 'Adds a no-op.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'pad', code: () => pass }],
  };
  const { TABLE } = await original();
  return { TABLE: TABLE.flatMap((stage) => (['legalize', 'banks'].includes(stage.id) ? [stage, padding] : stage)) };
}

let compile, llc, buildScene, decodePermalink, encodePermalink, linkCommand;

beforeAll(async () => {
  vi.resetModules();
  vi.doMock('../compiler/driver/table.ts', tableWithPadding);
  ({ compile, llc } = await import('../compiler/index.ts'));
  ({ buildScene } = await import('./build-scene.ts'));
  ({ decodePermalink, encodePermalink } = await import('../link/index.ts'));
  ({ linkCommand } = await import('../cli/link.ts'));
});

afterAll(() => {
  vi.doUnmock('../compiler/driver/table.ts');
  vi.resetModules();
});

const paddingIn = (text) => text.match(/S_NOP/g)?.length ?? 0;
const textOf = ({ rows }) => rows.map(({ text }) => text).join('\n');

it('is in the view twice, each time with its own code, reasons and verdict', () => {
  const compilation = compile({ source: SOURCE });
  const stages = compilation.result.stages.filter(({ label }) => label === 'Pad');
  expect(stages.map(({ id, stepCount }) => [id, stepCount])).toEqual([
    ['pad', 1],
    ['pad.2', 1],
  ]);
  const { before, after, links } = compilation.view('pad.2');
  expect([before, after].map(textOf).map(paddingIn)).toEqual([1, 2]);
  const added = links.find(({ kind }) => kind === 'added');
  expect(compilation.explain('pad.2', added.step).why).toBe('There is room.');
  expect(compilation.history('pad.2', added.after).stages.find(({ instructions }) => instructions[0]).stage).toBe(
    'pad.2',
  );
  expect(compilation.runs.verdict('pad.2').kind).toBe('same');
  expect(compilation.llcArguments('pad.2').at(-1)).toMatch(/^-run-pass=legalizer,pad,.*,regbankselect,pad$/);
});

it('is kept in a link, which opens on it', () => {
  const link = { source: SOURCE, stage: 'pad.2', step: 0, selection: { kind: 'instruction', stage: 'pad.2', id: 1 } };
  const opened = decodePermalink(encodePermalink(link));
  expect(opened).toEqual(link);
  expect(buildScene(opened).picture).toMatchObject({ stage: { id: 'pad.2', purpose: 'Adds a no-op.' }, step: 0 });
  expect(linkCommand.options.find(({ long }) => long === '--stage').argChoices).toContain('pad.2');
});

it.each([
  [[], 2],
  [['-run-pass=pad'], 1],
  [['-run-pass=pad,pad,pad'], 3],
  [['-stop-after=pad'], 1],
  [['-stop-before=pad,1'], 1],
  [['-stop-after=pad,1'], 2],
  [['-start-before=pad,1', '-stop-after=pad,1'], 1],
])('runs on the command line with %j', (flags, count) => {
  const { stdout, stderr } = llc(['-mcpu=gfx900', ...flags], SOURCE);
  expect([stderr, paddingIn(stdout)]).toEqual(['', count]);
});
