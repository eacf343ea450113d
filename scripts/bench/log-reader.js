// Opens a log with the built library, and prints the milliseconds to the data of its first picture and of its chart.
import { readFileSync } from 'node:fs';
import { compile } from '../../lib/index.js';

const source = readFileSync(process.argv[2], 'utf8');
const start = performance.now();
const compilation = compile({ source });
compilation.view(compilation.result.suggestedStage);
const picture = performance.now() - start;
compilation.course();
console.log(JSON.stringify({ picture, chart: performance.now() - start }));
