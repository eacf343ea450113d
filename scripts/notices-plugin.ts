// Writes NOTICES.txt beside a build: the licences of LLVM and of the libraries that were bundled.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import license, { type Dependency } from 'rollup-plugin-license';
import type { Plugin } from 'vite';

const FILE = 'NOTICES.txt';
const RULE = '='.repeat(100);

const read = (path: string): string => readFileSync(join(import.meta.dirname, '..', path), 'utf8');

const LLVM = `LLVM (Apache-2.0 WITH LLVM-exception)

MIRscope's facts about the target are generated from the libraries of LLVM 22: opcodes and their operands, mnemonics,
register classes, intrinsics, GPUs and their features. MIRscope is no part of the LLVM Project.

${read('licenses/LLVM.txt')}`;

/** What a package brings along that no bundler sees as a package. */
const BROUGHT_ALONG: Partial<Record<string, () => string>> = {
  'monaco-editor': () =>
    [
      'Monaco includes DOMPurify, (c) Cure53 and other contributors, under the Apache License 2.0, whose text is above.',
      'Its icon font is Codicons, (c) Microsoft, under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/',
      read('node_modules/monaco-editor/ThirdPartyNotices.txt'),
    ].join('\n\n'),
  'workbox-window': () => 'The service worker is made of other packages of Workbox, under the same licence.',
};

function noticeOf({ name, version, license: id, licenseText, noticeText }: Dependency): string {
  if (!licenseText) throw new Error(`${name} is bundled, but has no licence file to pass on.`);
  return [`${name} ${version} (${id})`, licenseText, noticeText, BROUGHT_ALONG[name!]?.()]
    .flatMap((part) => part?.trim() ?? [])
    .join('\n\n');
}

/** `scan` goes into every bundle of a build, since each worker is one of its own. `write` goes into the main one. */
export function notices(): { scan(): Plugin; write: Plugin } {
  const bundled = new Map<string, Dependency>();
  const note = (found: Dependency[]): void =>
    found.forEach((each) => bundled.set(`${each.name} ${each.version}`, each));
  function text(): string {
    const libraries = [...bundled.keys()].sort().map((key) => noticeOf(bundled.get(key)!));
    // The byte order mark tells a browser the encoding, whatever the host says.
    return `\uFEFF${['The work of others in MIRscope', LLVM.trim(), ...libraries].join(`\n\n${RULE}\n`)}\n`;
  }
  return {
    scan: () => license({ sourcemap: false, thirdParty: { multipleVersions: true, output: note } }) as Plugin,
    write: {
      name: 'notices',
      enforce: 'post',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: FILE, source: text() });
      },
      configureServer: ({ middlewares }) => void middlewares.use(`/${FILE}`, (_, response) => response.end(text())),
    },
  };
}
