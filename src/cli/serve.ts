import { Command } from 'commander';
import { SERVE_PORT } from '../link/local-site.ts';
import { print } from './output.ts';
import { listen, parsePort, siteListener } from './site.ts';

export const serveCommand = new Command('serve')
  .description('serve the playground to this computer only')
  .option('--port <number>', 'the port, or 0 for any free one', parsePort, SERVE_PORT)
  .action(async ({ port }: { port: number }) => print(`MIRscope is at ${await listen(siteListener(), port)}/\n`));
