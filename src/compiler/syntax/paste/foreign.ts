// Names what a text is, when it is not MIR for AMD GPUs.
import type { Diagnostic } from '../diagnostics.ts';
import { START_OF_TEXT } from '../diagnostics.ts';
import { spanOfMatch } from './lines.ts';

const OTHER_TARGETS: readonly (readonly [name: string, sign: RegExp])[] = [
  ['X86', /\$(?:[er](?:[abcd]x|[sd]i|[sb]p|ip)|[xyz]mm\d+|eflags)\b|:(?:gr(?:8|16|32|64)|vr(?:128|256|512)|vecr)\b/],
  ['RISC-V', /\bPseudo(?:RET|CALL|V[A-Z])|:(?:gprb|fprb|vrb)\b/],
  ['PowerPC', /\bBLR8?\b.*\$(?:lr|rm)|:(?:g8rc|gprc)\b/],
  ['ARM', /\$cpsr\b|\b(?:t?BX_RET|t2[A-Z]{3})|:[tr]gpr\b/],
  ['AArch64', /\bRET_ReallyLR\b|\$(?:nzcv|[wx]zr|[wx]\d+)\b|:(?:gpr|fpr)(?:16|32|64|128)/],
  ['R600', /\$(?:t\d+_[xyzw]|pred_sel_off)\b|:r600_/],
  ['another processor', /:(?:gpr|fpr)\w*\b|\$[rdqf]\d+\b/],
];

const OTHER_LANGUAGES: readonly (readonly [description: string, sign: RegExp])[] = [
  [
    'AMD GPU assembly, on which no pass runs; the page and `mirscope report` show its registers',
    /^(?:[ \t]*[\da-f]+:)?[ \t]*(?:(?:[sv]|ds|t?buffer|global|flat|scratch|image)_[a-z]\w+(?:[ \t]+[-|a-z\d]|$)|\.amd(?:gcn|hsa)_)/m,
  ],
  [
    "another processor's assembly",
    /^[ \t]*(?:\.(?:text|globl|section)\b|(?:mov|add|sub|push|ld|st)[a-z.\d]*[ \t]+[%$\w]+(?:,|$))/m,
  ],
  ['a SelectionDAG', /^[ \t]*t\d+: \w[^\n]* = /m],
];

const C_SOURCE =
  /^[ \t]*#[ \t]*(?:include[ \t]*["<]|pragma |define )|\b(?:__global__|__device__|__kernel|kernel void|void main)\b|^(?:[\w*]{1,40} +){1,8}\**\w{1,80} ?\([^()\n]{0,400}\)\s?\{/m;
/** Macros in C can look like opcodes, but not like these. */
const SURELY_MIR =
  /^[^"\n]{0,200}?(?:[$:][sva](?:gpr|reg)|\bG_[A-Z]{2}.{0,40}%|%\w+:\w+.{0,40} = [A-Z])|^ *(?:bb\.\d+\b.*:|S_ENDPGM 0)$/m;
const DEBUG_TRACE = /^ *Selecting: *$(?=[^]{0,2000}^ *Into: *$)|^ *Legalizing: .*G_[A-Z]/m;

const HOW_TO_GET_MIR = 'MIRscope reads MIR, which `llc -global-isel -stop-after=irtranslator` makes from LLVM IR';

function firstSign(text: string, signs: typeof OTHER_TARGETS): { name: string; span: Diagnostic['span'] } | undefined {
  for (const [name, sign] of signs) {
    const found = sign.exec(text);
    if (found) return { name, span: spanOfMatch(found) };
  }
  return undefined;
}

/** For MIR that could not be read. */
export function recogniseOtherTarget(text: string): Diagnostic | undefined {
  if (/[$:][sva](?:gpr|reg)|amdgcn/.test(text)) return undefined;
  const found = firstSign(text, OTHER_TARGETS);
  return (
    found && {
      severity: 'error',
      message: `this is MIR for ${found.name}, and MIRscope models only AMD GPUs (amdgcn)`,
      span: found.span,
    }
  );
}

/** Whether the lines that look like loose instructions are part of something else. */
export function onlyResemblesMir(text: string): boolean {
  return DEBUG_TRACE.test(text) || (C_SOURCE.test(text) && !SURELY_MIR.test(text));
}

/** For text with neither MIR nor LLVM IR in it. */
export function describeOtherText(text: string): Diagnostic {
  const trace = DEBUG_TRACE.exec(text);
  if (trace) {
    const message =
      "this is a trace from llc's -debug, which has instructions from both before and after a pass. " +
      'Paste only those from before it, or the function that -print-before=PASS writes';
    return { severity: 'error', message, span: spanOfMatch(trace) };
  }
  const source = C_SOURCE.exec(text);
  if (source) {
    const message = `this is source code in C or one of its kin, such as HIP or OpenCL. ${HOW_TO_GET_MIR}; \`clang -S -emit-llvm\` makes the IR`;
    return { severity: 'error', message, span: spanOfMatch(source) };
  }
  const found = firstSign(text, OTHER_LANGUAGES);
  const message = found ? `this is ${found.name}. ${HOW_TO_GET_MIR}` : 'there is no MIR or LLVM IR here';
  return { severity: 'error', message, span: found?.span ?? START_OF_TEXT };
}
