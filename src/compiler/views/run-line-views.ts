// What the page says of a RUN line.
import type { RunLine } from '../driver/run-lines.ts';
import { switchArguments } from '../target/switches.ts';
import type { Diagnostic, RunLineView } from './types.ts';

export function runLineView({ line, flags }: RunLine): RunLineView {
  const passes = flags.runPasses?.join(', ') ?? flags.stopAfter ?? flags.stopBefore;
  return {
    line,
    summary: [
      flags.cpu ?? 'no -mcpu',
      flags.features,
      flags.optimizationLevel === 0 && '-O0',
      ...switchArguments(flags),
      flags.vgprBudget && `${flags.vgprBudget} VGPRs`,
      passes,
    ]
      .filter(Boolean)
      .join(' · '),
  };
}

export function runLineWarning({ line }: RunLine, message: string): Diagnostic {
  return { severity: 'warning', message, span: { line, column: 1, endColumn: 7 } };
}
