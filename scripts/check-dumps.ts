// Opens every dump of llc's -print-after-all log, and its -stop-after files, for both selectors. llc compiled that code,
// so none may get an error, a rejection, the wrong first stage, or other results from Allocate.
// Takes files of LLVM IR; --run adds the interpreter, which is slow.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { faultsOfDump, distinctDumps } from './fixtures/dumps.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

const STOPS = ['finalize-isel', 'phi-node-elimination', 'register-coalescer', 'machine-scheduler', 'virtregrewriter'];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { run: { type: 'boolean' } } });
let [count, faultCount] = [0, 0];
for (const path of positionals) {
  const ir = readFileSync(path, 'utf8');
  for (const selector of ['-global-isel=0', '-global-isel=1']) {
    const log = runInstalledLlc([selector, '-print-after-all'], ir, 'ir').stderr;
    const stops = STOPS.map((pass) => {
      const source = runInstalledLlc([selector, `-stop-after=${pass}`], ir, 'ir').stdout;
      return { title: `-stop-after=${pass}`, source };
    });
    for (const { title, source } of [...distinctDumps(log), ...stops]) {
      const faults = faultsOfDump(source, values.run ?? false);
      for (const fault of faults) console.log(`${path} ${selector} ${title}: ${fault}`);
      count++;
      faultCount += faults.length;
    }
  }
}
console.log(`${count} dumps and files, ${faultCount} faults`);
process.exitCode = faultCount > 0 || count === 0 ? 1 : 0;
