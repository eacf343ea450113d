import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import sirv from 'sirv';
import { print } from './output.ts';

// The built command is lib/cli.js, beside dist/.
const SITE = fileURLToPath(new URL(/* @vite-ignore */ '../dist', import.meta.url));
const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 4280;
export const LOCAL_SITE = `http://${LOOPBACK}:${DEFAULT_PORT}/`;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

export const serveCommand = new Command('serve')
  .description('serve the playground to this computer only')
  .option('--port <number>', 'the port, or 0 for any free one', parsePort, DEFAULT_PORT)
  .action(async ({ port }: { port: number }) => {
    if (!existsSync(SITE)) throw new Error('the site is not built: run `npm run build`');
    const server = createServer(sirv(SITE, { etag: true, maxAge: 0 })).listen(port, LOOPBACK);
    await once(server, 'listening');
    print(`MIRscope is at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/\n`);
  });
