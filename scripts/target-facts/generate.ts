// Rewrites src/compiler/{target,mir}/generated/. Needs Debian's clang-22, llvm-22, llvm-22-dev and zlib1g-dev.
// Usage: npm run generate:target [-- DUMP.json], where DUMP.json is the saved output of dump.cpp.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compactClasses } from './classes.ts';
import type { Dump } from './dump-types.ts';
import type { Specimen } from './mnemonics.ts';
import { nameTypes } from './names.ts';
import { compactOpcodes } from './opcodes.ts';
import { Pool } from './pool.ts';

const OUTPUT = join(import.meta.dirname, '../../src/compiler/target/generated');

function run(command: string, args: readonly string[] = []): string {
  return execFileSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
}

function askLlvm(file: string): string {
  const directory = mkdtempSync(join(tmpdir(), 'target-facts-'));
  const config = (args: string): string[] => run('llvm-config-22', args.split(' ')).trim().split(/\s+/);
  try {
    const program = join(directory, 'dump');
    const libraries = config('--ldflags --link-static --libs amdgpucodegen amdgpudesc amdgpuinfo');
    const source = join(import.meta.dirname, file);
    run('clang++-22', [...config('--cxxflags'), '-w', source, '-o', program, ...libraries, '-lz', '-l:libzstd.so.1']);
    return run(program);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function write(file: string, source: string): void {
  writeFileSync(
    join(OUTPUT, file),
    `// Written by \`npm run generate:target\` from LLVM's libraries: see licenses/LLVM.txt.\n${source}\n`,
  );
}

function writeTables(file: string, tables: Record<string, string[]>): void {
  const declare = ([name, rows]: [string, string[]]): string =>
    `export const ${name}: readonly string[] = ${JSON.stringify(rows, null, '\t')};`;
  write(file, Object.entries(tables).map(declare).join('\n'));
}

const dump = JSON.parse(process.argv[2] ? readFileSync(process.argv[2], 'utf8') : askLlvm('dump.cpp')) as Dump;
const featureNames = dump.features.map(({ name }) => name);
const featureNumbers = (names: readonly string[]): string => names.map((name) => featureNames.indexOf(name)).join(' ');
const profiles = new Pool();

writeTables('gpus.ts', {
  gpus: dump.gpus.map((gpu) =>
    [gpu.name, gpu.canonical, profiles.add(gpu.encodable), featureNumbers(gpu.features)].join(),
  ),
  features: dump.features.map(({ name, implies }) => [name, featureNumbers(implies)].join()),
});
write('feature.ts', `export type Feature =\n${featureNames.map((name) => `  | '${name}'`).join('\n')};`);
write('../../mir/generated/names.ts', nameTypes(dump));
writeTables('opcodes.ts', compactOpcodes(dump, profiles.rows));
writeTables('classes.ts', compactClasses(dump));

const intrinsicTraits = new Pool();
writeTables('intrinsics.ts', {
  intrinsics: dump.intrinsics.map(({ name, immediateArguments, signature, attributes, resultAlignment, ...flags }) => {
    const traits = [
      Object.keys(flags)
        .filter((flag) => flags[flag])
        .join(' '),
      immediateArguments.join(' '),
    ].join();
    return `${name.slice('llvm.'.length)},${intrinsicTraits.add(traits)}`;
  }),
  traits: intrinsicTraits.rows,
});

const [signatures, attributeLists] = [new Pool(), new Pool()];
writeTables('intrinsic-signatures.ts', {
  rows: [
    dump.intrinsics
      .map(
        (each) =>
          `${signatures.add(each.signature)}:${attributeLists.add(`${each.resultAlignment};${each.attributes}`)}`,
      )
      .join(' '),
  ],
  signatures: signatures.rows,
  attributes: attributeLists.rows,
});

// It reads the tables that have just been written.
const { compactMnemonics } = await import('./mnemonics.ts');
writeTables('mnemonics.ts', compactMnemonics(JSON.parse(askLlvm('specimens.cpp')) as Specimen[]));
