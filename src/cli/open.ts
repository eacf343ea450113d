import { resolve } from 'node:path';
import { Command } from 'commander';
import { builderOf } from './open/builder.ts';
import { openedFileListener, secretFolder } from './open/server.ts';
import { WatchedFile } from './open/watched-file.ts';
import { print } from './output.ts';
import { listen, parsePort, siteListener } from './site.ts';

/** The browser keeps drafts and preferences by port, so each run tries the same one first. */
const USUAL_PORT = 4281;

interface Options {
  readonly clang?: string;
  readonly llc?: string;
  readonly port?: number;
  readonly browser: boolean;
}

export const openCommand = new Command('open')
  .description('compile a file with your own clang and llc, and show every pass')
  .usage('[options] FILE [-- FLAGS]')
  .argument('<file>', '.hip, .cl, .c, .ll or .bc; or a log, assembly or MIR, which need no compiler')
  .argument('[flags...]', 'for the compiler, such as -mcpu=gfx942, -O3, -I DIR or -global-isel')
  .option('--clang <program>', 'the clang to run, in place of the newest on the PATH')
  .option('--llc <program>', 'the llc to run')
  .option('--port <number>', `the port, or 0 for any free one (default: ${USUAL_PORT} if it is free)`, parsePort)
  .option('--no-browser', 'only print the address')
  .showHelpAfterError("The compiler's flags go after --, as in: mirscope open kernel.hip -- -mcpu=gfx942")
  .action(async (name: string, flags: string[], { port, browser, ...programs }: Options) => {
    const site = siteListener();
    const path = resolve(name);
    const file = new WatchedFile(path, await builderOf({ path, flags, ...programs }));
    file.on('remark', (remark) => console.error(remark));
    await file.start();
    file.on('edition', ({ error }) => console.error(error ? `mirscope: error: ${error}` : `${name} is refreshed.`));

    const folder = secretFolder();
    const listener = openedFileListener(folder, file, site);
    const origin = await listen(listener, port ?? USUAL_PORT).catch((error: unknown) => {
      if (port === undefined) return listen(listener, 0);
      file.stop();
      throw error;
    });
    print(`${name} is at ${origin}${folder}\nSave it to refresh the page. Ctrl+C stops.\n`);
    if (browser) await (await import('open')).default(origin + folder);
  });
