// A row may import only from itself and the rows above it.
const layers = [
  'compiler/mir/',
  'compiler/target/',
  'compiler/(syntax|analysis)/',
  'compiler/(verify|run)/',
  'compiler/rewrite/',
  'compiler/lowering/',
  'compiler/passes/',
  'compiler/([^/]+$|(command|views|language)/)',
  '(link|lessons|examples)/',
  '(worker|cli)/',
  'state/',
  'ui/',
].map((pattern) => `^src/${pattern}`);

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, row) => ({
      name: 'imports-a-later-layer',
      severity: 'error',
      from: { path: layer },
      to: { path: layers.slice(row + 1) },
    })),
    {
      name: 'pass-imports-another-pass',
      severity: 'error',
      from: { path: '^src/compiler/passes/([^/]+)/' },
      to: { path: '^src/compiler/passes/', pathNot: '^src/compiler/passes/$1/' },
    },
    {
      name: 'node-outside-the-command',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/cli/' },
      to: { dependencyTypes: ['core'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsPreCompilationDeps: true,
  },
};
