// What check-exports.ts exports.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { compile } from '../../src/compiler/index.ts';
import type { CompileRequest } from '../../src/compiler/index.ts';
import * as awkward from '../../src/compiler/testing/awkward-sources.ts';
import { EDITS, FILE, FORMS, paste, recipe, SAVES, WRAPPERS } from '../../src/compiler/testing/pastes.ts';
import { programsIn } from '../../src/lessons/programs.ts';
import { readLesson } from '../../src/lessons/read-lesson.ts';

export type Case = readonly [title: string, request: CompileRequest];

const ROOT = join(import.meta.dirname, '../..');
const SHARED = join(ROOT, '../shared');
const SUITES = 'core roundtrip expansion lanemasks regbank uniformity select legalize kernels compiled translate'.split(
  ' ',
);

interface SuiteFile {
  readonly file: string;
  readonly module: string;
  readonly inputs: Record<string, string>;
  readonly runs: readonly { readonly args: string[]; readonly expected: Record<string, unknown> }[];
}

function filesIn(folder: string, pattern: RegExp): [name: string, text: string][] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];
  return names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
}

function suite(name: string): SuiteFile[] {
  const path = join(SHARED, `conformance/suites/${name}.json.gz`);
  return existsSync(path) ? JSON.parse(gunzipSync(readFileSync(path)).toString()) : [];
}

function examples(): Case[] {
  return filesIn(join(ROOT, 'src/examples/sources'), /\.(mir|ll)$/).map(([name, source]) => [name, { source }]);
}

function lessons(): Case[] {
  return filesIn(join(ROOT, 'src/lessons/course'), /\.yaml$/).flatMap(([name, text]) =>
    programsIn(readLesson(text)).map(([place, request]): Case => [`${name} ${place}`, request]),
  );
}

function pastes(): Case[] {
  const changes = Object.entries({ ...EDITS, ...WRAPPERS, ...SAVES });
  const texts = [
    ...Object.entries(FORMS),
    ...changes.map(([name, change]) => [name, change(FILE)]),
    ...fc.sample(recipe, { seed: 1, numRuns: 40 }).map((how) => [JSON.stringify(how), paste(how, FORMS[how.form])]),
    ['quoted IR', WRAPPERS.quote(WRAPPERS.fence(awkward.TWO_SHADERS))],
    ...suite('pastes').map(({ file, inputs }) => [file, Object.values(inputs).join('')]),
    ...filesIn(join(SHARED, 'cases/input'), /./),
  ];
  return texts.map(([name, source]) => [`paste ${name}`, { source }]);
}

function awkwardSources(): Case[] {
  const everyFunction = Object.entries(awkward).flatMap(([title, source]) =>
    typeof source === 'string'
      ? compile({ source }).result.functions.map(({ name }): Case => [
          `${title} ${name}`,
          { source, functionName: name },
        ])
      : [],
  );
  return [...everyFunction, ['odd features', { source: FILE, features: "+a'; false %s,+b\nRUN: false,+xnack" }]];
}

/** Up to `count` files of each suite, evenly spread, each with all its functions and one of them chosen. */
function suiteFiles(count: number): Case[] {
  return SUITES.flatMap((name) => {
    const files = suite(name).filter(({ inputs }) => Object.keys(inputs).length > 1);
    const stride = Math.ceil(files.length / count);
    return files.flatMap(({ file, module, inputs, runs }, index): Case[] => {
      if (index % stride !== 0) return [];
      const { args, expected } = runs[index % runs.length];
      const names = Object.keys(expected);
      const functionName = names[index % names.length];
      const code = module + Object.values(inputs).join('');
      const source = `${/^---/m.test(code) ? '#' : ';'} RUN: llc ${args.join(' ')} %s\n${code}`;
      return [[`${name} ${file} ${functionName}`, { source, functionName }]];
    });
  });
}

export function allCases(filesPerSuite: number): Case[] {
  return [...examples(), ...lessons(), ...pastes(), ...awkwardSources(), ...suiteFiles(filesPerSuite)];
}
