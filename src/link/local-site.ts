// Where `mirscope serve` puts the site.
export const LOOPBACK = '127.0.0.1';
export const SERVE_PORT = 4280;
export const LOCAL_SITE = `http://${LOOPBACK}:${SERVE_PORT}/`;
