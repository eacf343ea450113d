import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';

export const SITE_FOLDER = join(import.meta.dirname, '../dist');

export interface Site {
  readonly address: string;
  readonly server: Server;
}

/** Serves the built site on a free loopback port, for as long as `use` takes. */
export async function withSite<Result>(use: (site: Site) => Promise<Result>): Promise<Result> {
  const server = createServer(sirv(SITE_FOLDER)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    return await use({ address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, server });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
