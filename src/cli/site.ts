// The built site, served to this computer only.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError } from 'commander';
import sirv from 'sirv';
import { LOOPBACK } from '../link/local-site.ts';

// The built command is lib/cli.js, beside dist/.
const SITE = fileURLToPath(new URL(/* @vite-ignore */ '../dist', import.meta.url));

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

export function siteListener(): RequestListener {
  if (!existsSync(SITE)) throw new Error('the site is not built: run `npm run build`');
  return sirv(SITE, { etag: true, maxAge: 0 });
}

/** Gives the server's origin. */
export async function listen(listener: RequestListener, port: number): Promise<string> {
  const server = createServer(listener).listen(port, LOOPBACK);
  await once(server, 'listening');
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}
