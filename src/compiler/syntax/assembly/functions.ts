// Finds where each function starts and ends.
import type { Span } from '../../mir/instruction.ts';
import type { Scanned, Statement, WrittenInstruction } from './statements.ts';

export interface WrittenFunction {
  readonly name: string;
  readonly span: Span;
  /** It has no label of its own, so what comes before it is not known. */
  readonly isFragment: boolean;
  /** A directive or a label marks its end, so the text does not cut it short. */
  isClosed?: boolean;
  readonly address: number | undefined;
  readonly statements: Statement[];
}

const LOCAL_LABEL = /^(?:\.|%bb\.|BB\d+_\d+$|L\d+$)|\$local$/;
const LEAVES = /^s_(?:endpgm|setpc|branch|rfe)/;
const PADDING = /^(?:s_nop 0$|s_code_end)/;
const FRAGMENT = 'fragment';

export function functionsIn({ statements, declarations }: Scanned): WrittenFunction[] {
  const targets = new Set(
    statements.flatMap((each) => (each.kind === 'instruction' && /^s_c?branch\w* +(\S+)/.exec(each.text)?.[1]) || []),
  );
  const functions: WrittenFunction[] = [];
  let open: WrittenFunction | undefined;
  let last: WrittenInstruction | undefined;
  let pending: Statement[] = [];
  const start = (name: string, span: Span, isFragment: boolean, address?: number): void => {
    functions.push((open = { name, span, isFragment, address, statements: isFragment ? pending : [] }));
    [last, pending] = [undefined, []];
  };
  for (const statement of statements) {
    if (statement.kind === 'end') {
      if (open) open.isClosed = true;
      [open, last, pending] = [undefined, undefined, []];
    } else if (statement.kind === 'label' && !LOCAL_LABEL.test(statement.name)) {
      const { name, span, address } = statement;
      const isDeclared = declarations.functions.has(name) || address !== undefined;
      const isReached = open !== undefined && (last ? !LEAVES.test(last.text) : declarations.functions.has(open.name));
      if (isDeclared || !(isReached || targets.has(name))) start(name, span, false, address);
      else (open?.statements ?? pending).push(statement);
    } else {
      if (statement.kind === 'instruction' && !open) start(FRAGMENT, statement.span, true);
      if (statement.kind === 'instruction') last = statement;
      (open?.statements ?? pending).push(statement);
    }
  }
  const written = functions.filter((each) => each.statements.some(({ kind }) => kind === 'instruction'));
  for (const { statements: own } of written) dropPadding(own);
  return withDistinctNames(written);
}

/** A disassembly shows the words that fill the gap to the next function. */
function dropPadding(statements: Statement[]): void {
  const end = statements.findLastIndex((each) => each.kind !== 'instruction' || !PADDING.test(each.text));
  const last = statements[end];
  if (last?.kind === 'instruction' && LEAVES.test(last.text)) statements.length = end + 1;
}

function withDistinctNames(functions: readonly WrittenFunction[]): WrittenFunction[] {
  const counts = new Map<string, number>();
  return functions.map((each) => {
    const count = (counts.get(each.name) ?? 0) + 1;
    counts.set(each.name, count);
    return count === 1 ? each : { ...each, name: `${each.name} (${count})` };
  });
}
