// LLVM 22's regbankselect fails on DBG_VALUE. The way on is to take them out of the text, so that llc agrees with the page.
import { isIrText } from '../compiler/language/ir-text.ts';
import type { Outcome } from '../compiler/views/types.ts';

const DEBUG_VALUE = /^[ \t]*DBG_VALUE(?:_LIST)? .*(?:\r\n?|\n|$)/gm;
const DEBUG_RECORD = /^[ \t]*(?:#dbg_|(?:tail )?call void @llvm\.dbg\.)(?:value|declare|assign)\(.*(?:\r\n?|\n|$)/gm;

export function failsOnDebugValue(outcome: Outcome): boolean {
  return outcome.kind === 'rejected' && (outcome.text?.startsWith('DBG_VALUE') ?? false);
}

/** Source lines stay. */
export function withoutDebugValues(source: string): string {
  return source.replace(isIrText(source) ? DEBUG_RECORD : DEBUG_VALUE, '');
}
