// A row may import only from itself and the rows above it. Within a row, so may a folder from those to its left.
const rows = [
  ['compiler/(mir|ir)/'],
  ['compiler/target/'],
  ['compiler/analysis/', 'compiler/syntax/'],
  ['compiler/verify/', 'compiler/run/'],
  ['compiler/rewrite/'],
  ['compiler/lowering/'],
  ['compiler/passes/'],
  ['compiler/driver/'],
  ['compiler/timeline/'],
  ['compiler/language/', 'compiler/command/', 'compiler/views/'],
  ['compiler/index.ts', 'compiler/testing/'],
  ['examples/', 'link/', 'lessons/'],
  ['worker/', 'cli/'],
  ['state/'],
  ['ui/'],
];
const layers = rows.flat().map((path) => `^src/${path}`);

const rules = [
  ...layers.slice(0, -1).map((layer, place) => ({
    name: 'imports-a-later-layer',
    from: { path: layer },
    to: { path: layers.slice(place + 1) },
  })),
  { name: 'belongs-to-no-layer', from: { path: '^src/', pathNot: layers }, to: {} },
  { name: 'belongs-to-no-layer', from: {}, to: { path: '^src/', pathNot: layers } },
  {
    name: 'pass-imports-another-pass',
    from: { path: '^src/compiler/passes/([^/]+)/' },
    to: { path: '^src/compiler/passes/', pathNot: '^src/compiler/passes/$1/' },
  },
  {
    name: 'runs-a-pass-outside-the-table',
    from: { pathNot: ['^src/compiler/passes/', '^src/compiler/driver/(table|.*\\.on-demand)\\.ts$'] },
    to: { path: '^src/compiler/passes/' },
  },
  // An instruction and its block name each other's types, so a circle counts only if it exists at run time.
  { name: 'circle', from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } } },
  {
    name: 'node-outside-the-command',
    from: { path: '^src/', pathNot: '^src/cli/' },
    to: { dependencyTypes: ['core'] },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsPreCompilationDeps: true,
  },
};
