// Compiles standard input with the built library, and prints the process's peak resident size in kilobytes.
// It is plain JavaScript so that no TypeScript loader adds to that size.
import { text } from 'node:stream/consumers';
import { llc } from '../../lib/index.js';

process.exitCode = llc(process.argv.slice(2), await text(process.stdin)).status;
console.log(process.resourceUsage().maxRSS);
