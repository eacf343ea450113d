import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, runnerImport } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { notices } from './scripts/notices-plugin.ts';
import { recordings } from './scripts/recordings-plugin.ts';

// Monaco needs the inline styles. Exports draw an SVG from a data URL.
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'";

/** The dev server is exempt, as it injects scripts of its own. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY }, injectTo: 'head-prepend' },
  ],
};

/** Compiles the opening example during the build, so that its diagrams show before the compiler has downloaded. */
const opening: Plugin = {
  name: 'opening-example',
  resolveId: (id) => (id === 'virtual:opening' ? `\0${id}` : undefined),
  async load(id) {
    if (id !== '\0virtual:opening') return undefined;
    if (this.environment.mode !== 'build') return 'export default undefined;';
    const { module } = await runnerImport<{ compileOpening(): unknown }>('./src/state/opening.ts');
    return `export default ${JSON.stringify(module.compileOpening())};`;
  },
};

/** The page needs the names of the stages, and would get every pass with them. */
const stageNames: Plugin = {
  name: 'stage-names',
  apply: 'build',
  async load(id) {
    if (!id.endsWith('/driver/stage-names.ts')) return undefined;
    const { module } = await runnerImport<object>(id);
    const exports = Object.entries(module).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`);
    return exports.join('\n');
  },
};

/** Puts each `*.on-demand.ts` of the compiler in a file of its own. See `src/worker/on-demand.ts`. */
const onDemand: Plugin = {
  name: 'on-demand',
  load(id) {
    if (!id.endsWith('.on-demand.ts')) return undefined;
    return `import { onDemand } from '/src/worker/on-demand.ts';
      export default onDemand(() => import(${JSON.stringify(`${id}?loaded`)}));`;
  },
};

/** Has Chromium compile the editor's functions in the background as it loads, and not during the first key. */
function compileHint({ name }: { name: string }): string {
  return name === 'CodeEditor' ? '//# allFunctionsCalledOnLoad' : '';
}

const credit = notices();

export default defineConfig({
  base: './',
  plugins: [
    react(),
    contentSecurityPolicy,
    opening,
    stageNames,
    recordings,
    credit.scan(),
    credit.write,
    VitePWA({
      injectRegister: false,
      manifest: {
        name: 'MIRscope',
        short_name: 'MIRscope',
        theme_color: '#2b2466',
        icons: [{ src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' }],
      },
      workbox: {
        globPatterns: ['**/*.{html,js,css,ttf,txt}'],
        globIgnores: ['**/run-{scheduler,spills,assembly}-*.js'],
        maximumFileSizeToCacheInBytes: 8 * 1024 * 1024,
        clientsClaim: true,
        // Other pages may be hosted below the playground's path.
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
        // Tabs that still run the release before this one load its parts from a cache that `ui/shell/offline.ts` fills.
        runtimeCaching: [
          {
            urlPattern: /\/assets\//,
            handler: async ({ request, url }) => {
              const cacheName = `mirscope-earlier-${new URL('..', url).href}`;
              return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
            },
          },
        ],
      },
    }),
  ],
  worker: { format: 'es', plugins: () => [onDemand, credit.scan()] },
  optimizeDeps: { entries: ['index.html', 'src/worker/compiler.worker.ts'] },
  build: {
    chunkSizeWarningLimit: 5000,
    reportCompressedSize: false,
    rolldownOptions: { output: { postBanner: compileHint } },
  },
});
