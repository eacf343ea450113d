// Compiles each text that it is sent with the built library, and answers with the milliseconds that this took.
import assert from 'node:assert/strict';
import { parentPort, workerData as flags } from 'node:worker_threads';
import { llc } from '../../lib/index.js';

parentPort.on('message', (input) => {
  const start = performance.now();
  const { status, stderr, stdout } = llc(flags, input);
  assert.equal(status, 0, stderr);
  // A JavaScript string may stay in pieces until it is read.
  Buffer.from(stdout);
  parentPort.postMessage(performance.now() - start);
});
