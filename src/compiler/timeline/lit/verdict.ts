// A test's CHECK lines against what our passes make of one function.
import { copyOf } from '../../driver/code.ts';
import type { Code } from '../../driver/code.ts';
import type { FileCheckCall } from '../../driver/file-check.ts';
import type { Flags } from '../../driver/flags.ts';
import { requestedPasses } from '../../driver/plan.ts';
import { runPasses } from '../../driver/run.ts';
import type { Directive } from '../../syntax/checks/directives.ts';
import { firstFinding } from '../../syntax/checks/match.ts';
import type { Diagnostic } from '../../syntax/diagnostics.ts';
import { printMir } from '../../syntax/mir/print.ts';
import type { Subtarget } from '../../target/subtarget.ts';

/** Undefined where the passes give no result to hold the lines against. */
export function verdictOn(
  directives: readonly Directive[],
  { unsupported }: FileCheckCall,
  input: Code,
  flags: Flags,
  target: Subtarget,
): Diagnostic | undefined {
  const [{ span }] = directives;
  if (unsupported)
    return { severity: 'note', message: `These lines are not checked: ${unsupported} is not supported.`, span };
  let code = copyOf(input);
  for (const pass of requestedPasses(code, flags)) {
    if (typeof pass === 'string' || pass.stage.author === 'ours') return undefined;
    const { output, failure } = runPasses(code, [pass], target);
    if (failure) return undefined;
    code = output;
  }
  if (code.language !== 'mir') return undefined;
  const file = printMir([code.fn], undefined, target);
  // llc indents the empty lines of a body too, and tests look for that.
  const document = file.slice(file.search(/^---\nname:/m)).replaceAll('\n\n', '\n  \n');
  const finding = firstFinding(directives, document);
  const common = { span: finding?.directive.span ?? span, functionName: code.fn.name };
  if (finding?.kind === 'fails')
    return {
      ...common,
      severity: 'warning',
      message: `This CHECK line is the first that fails on MIRscope's output: it ${finding.reason}.`,
    };
  const message = finding
    ? `The CHECK lines above this one match. The rest are not checked: this one ${finding.reason}, which is not supported.`
    : `All of this function's CHECK lines match MIRscope's output, the numbers of registers and metadata aside.`;
  return { ...common, severity: 'note', message };
}
