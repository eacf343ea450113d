// Serves the site and one opened file. No request names a file or starts a program: each gets what is in memory.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type Edition, OPEN_FOLDER_PREFIX, OPEN_PATHS } from '../../link/opened-file.ts';
import { LOOPBACK } from '../../link/local-site.ts';
import type { WatchedFile } from './watched-file.ts';

export function secretFolder(): string {
  return `/${OPEN_FOLDER_PREFIX}${randomBytes(16).toString('hex')}/`;
}

export function openedFileListener(folder: string, file: WatchedFile, site: RequestListener): RequestListener {
  return (request, response) => {
    if (!isAdmitted(request, folder)) return void response.writeHead(404).end();
    if (request.method !== 'GET') return void response.writeHead(405, { allow: 'GET' }).end();
    // The address holds the secret, so links to other sites must not tell it.
    response.setHeader('referrer-policy', 'no-referrer');
    response.setHeader('x-content-type-options', 'nosniff');
    const path = request.url!.slice(folder.length);
    if (path === OPEN_PATHS.text) answer(response, 'text/plain').end(file.text);
    else if (path === OPEN_PATHS.sources) answer(response, 'application/json').end(JSON.stringify(file.sources));
    else if (path === OPEN_PATHS.editions) sendEditions(file, answer(response, 'text/event-stream'));
    else site(Object.assign(request, { url: `/${path}` }), response);
  };
}

/** Another site's name can be made to resolve to this computer, so the host must be our own. */
function isAdmitted({ headers, socket, url = '' }: IncomingMessage, folder: string): boolean {
  const [given, wanted] = [Buffer.from(url.slice(0, folder.length)), Buffer.from(folder)];
  const isOwnHost = headers.host === `${LOOPBACK}:${socket.localPort}`;
  return isOwnHost && given.length === wanted.length && timingSafeEqual(given, wanted);
}

function answer(response: ServerResponse, type: string): ServerResponse {
  return response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' });
}

function sendEditions(file: WatchedFile, response: ServerResponse): void {
  const send = (edition: Edition): void => void response.write(`data: ${JSON.stringify(edition)}\n\n`);
  send(file.edition);
  file.on('edition', send);
  response.on('close', () => file.off('edition', send));
}
