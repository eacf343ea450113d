// How much LDS a function takes, by the LLVM IR in a log.
import { numbersIn } from '../../analysis/launch.ts';
import { allocationSize, preferredAlignment } from '../../ir/layout.ts';
import type { IrFunction } from '../../mir/function-info.ts';
import { roundUp } from '../../mir/rounding.ts';
import { readIr } from '../ir/read/module.ts';

const LDS_VARIABLE = /^(@(?:"[^"\n]*"|[\w.$-]+)) = [\w ]*addrspace\(3\) .*/gm;
const NAMED_TYPE = /^%.* = type .*/gm;
const GLOBAL_NAME = /@(?:"[^"\n]*"|[\w.$-]+)/g;

/** `amdgpu-lds-size` covers the variables that have an address. llc places any others that `body` names after them. */
export function ldsBytesOf(ir: IrFunction, module: string, body: string): number {
  let [bytes = 0] = numbersIn(ir, 'amdgpu-lds-size');
  const named = new Set(body.match(GLOBAL_NAME));
  const unplaced = [...module.matchAll(LDS_VARIABLE)]
    .filter(([line, name]) => named.has(name) && !line.includes('!absolute_symbol'))
    .map(([line]) => line.replace(/, (?:comdat|!\w).*?(?=, align|$)/g, ''));
  if (unplaced.length === 0) return bytes;
  const { globals } = readIr([...(module.match(NAMED_TYPE) ?? []), ...unplaced].join('\n')).module;
  for (const { valueType, alignment } of globals.values())
    bytes = roundUp(bytes, alignment ?? preferredAlignment(valueType)) + allocationSize(valueType);
  return bytes;
}
