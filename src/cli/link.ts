import { Command, Option } from 'commander';
import { parseFlags } from '../compiler/driver/flags.ts';
import { STAGE_KEYS } from '../compiler/driver/stage-names.ts';
import { createSubtarget } from '../compiler/target/subtarget.ts';
import { readLesson } from '../lessons/read-lesson.ts';
import { encodePermalink } from '../link/index.ts';
import type { Permalink } from '../link/index.ts';
import { encodeLessonLink, isLessonText } from '../link/lesson-link.ts';
import { LOCAL_SITE } from '../link/local-site.ts';
import { readAs } from './files.ts';
import { print } from './output.ts';

interface LinkOptions extends Pick<Permalink, 'stage' | 'embed'> {
  readonly site: string;
  readonly function?: string;
}

export const linkCommand = new Command('link')
  .description('print a permalink that opens a file of code, or a lesson, in the playground')
  .usage('[-mcpu=GPU] [-mattr=FEATURES] [options] FILE')
  .argument('<arguments...>')
  .option('--site <url>', 'where the playground is hosted', LOCAL_SITE)
  .option('--function <name>', 'the function to show')
  .addOption(new Option('--stage <stage>', 'the stage to show').choices(STAGE_KEYS))
  .option('--embed', 'the compact view, for an iframe')
  .allowUnknownOption()
  .action(async (args: string[], { site, function: functionName, stage, embed }: LinkOptions) => {
    const { input, cpu, features, unknown, ...others } = parseFlags(args);
    if (unknown.length > 0 || Object.keys(others).length > 0)
      throw new Error("of llc's flags, link takes only -mcpu and -mattr");
    if (input === undefined) throw new Error('link needs a file');
    if (!URL.canParse(site)) throw new Error(`'${site}' is not a URL`);
    // A misspelt GPU is better found now than by whoever opens the link.
    createSubtarget({ cpu, features });
    const url = new URL(site);
    url.hash = await readAs(input, (source) => fragmentFor(source, { cpu, features, functionName, stage, embed }));
    print(`${url.href}\n`);
  });

function fragmentFor(source: string, options: Omit<Permalink, 'source'>): string {
  if (!isLessonText(source)) return encodePermalink({ source, ...options });
  if (Object.values(options).some(Boolean)) throw new Error('a lesson chooses its own views, so it takes only --site');
  readLesson(source);
  return encodeLessonLink({ text: source });
}
