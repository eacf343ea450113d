// Names a text for what it holds, at a glance. The compiler's readers have the last word.
import { isIrText } from '../compiler/language/ir-text.ts';
import { isAssembly } from '../compiler/syntax/assembly/recognise.ts';
import { hasSeveralBanners } from '../compiler/syntax/log/recognise.ts';

export type TextKind = 'MIR' | 'LLVM IR' | 'Assembly' | 'Log' | 'Source';

const MIR_SIGN = /\bbody: *\||\bbb\.\d|# Machine code |(?:= |^[ \t]{0,40})(?:COPY\b|[GSV]_[A-Z])/m;

/** Selectors ask at every change of state. */
let last: { text: string; kind: TextKind } = { text: '', kind: 'Source' };

export function kindOf(text: string): TextKind {
  if (text !== last.text) last = { text, kind: recognise(text) };
  return last.kind;
}

function recognise(text: string): TextKind {
  if (hasSeveralBanners(text)) return 'Log';
  if (isIrText(text)) return 'LLVM IR';
  if (isAssembly(text)) return 'Assembly';
  return MIR_SIGN.test(text) ? 'MIR' : 'Source';
}
