// A report as tables for a terminal.
import type { Limit } from '../compiler/analysis/waves.ts';
import type { FunctionReport, PeakMove, PeakShare, ReportStep } from '../compiler/index.ts';
import { counted } from '../compiler/views/changes.ts';

const NAMED_MOVES = 3;
const NAMED_LINES = 8;
const COLUMNS = ['Pass', 'Instructions', 'SGPRs', 'VGPRs', 'AGPRs', 'Waves', 'Spills', 'Reloads', 'Scratch'];

const LIMIT_NAMES: Readonly<Record<Limit, string>> = {
  sgpr: 'SGPRs',
  vgpr: 'VGPRs',
  agpr: 'AGPRs',
  'fixed-sgprs': "this GPU's fixed count of SGPRs",
  lds: 'LDS',
  'group-size': 'the work-group size',
  'waves-per-eu': 'amdgpu-waves-per-eu',
  descriptor: 'the unused registers that its descriptor claims',
};

const ALLOCATORS: Readonly<Record<FunctionReport['allocator'], string>> = {
  compiler: 'Allocated',
  mirscope: "Allocated by MIRscope, an estimate of llc's",
  nobody: 'Not yet allocated, so an estimate from the live ones',
};

export function reportText(each: FunctionReport): string {
  const { name, gpu, steps, problem, assumptions } = each;
  const lines = [
    ...tableOf(steps),
    '',
    ...(problem ? [problem] : summaryOf(each)),
    ...peakLinesOf(each),
    ...assumptions.map((assumption) => `Note: ${assumption}`),
  ];
  return printable([`${name}${gpu ? ` on ${gpu}` : ''}`, ...lines.map((line) => line && `  ${line}`)].join('\n'));
}

/** A source's own text must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');
}

function tableOf(steps: readonly ReportStep[]): string[] {
  const cellsOf = ({ instructions, live, waves, spills, scratchBytes }: ReportStep): string[] =>
    [instructions, live?.sgprs, live?.vgprs, live?.agprs, waves, spills?.spills, spills?.reloads, scratchBytes].map(
      (figure) => String(figure ?? '-'),
    );
  const rows = steps
    .filter((step, index) => index === 0 || cellsOf(step).join() !== cellsOf(steps[index - 1]).join())
    .map((step) => [step.passes.length > 1 ? step.passes.join('+') : step.stage, ...cellsOf(step)]);
  if (rows.length === 0) return [];
  const table = [COLUMNS, ...rows];
  const widths = COLUMNS.map((_, column) => table.reduce((most, row) => Math.max(most, row[column].length), 0));
  const hidden = steps.length - rows.length;
  return [
    ...table.map((row) =>
      row.map((cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]))).join('  '),
    ),
    `Registers are the most that are live at once.${hidden > 0 ? ` Passes that changed none of these figures are left out: ${hidden}.` : ''}`,
  ];
}

function summaryOf({
  allocator,
  sgprs,
  vgprs,
  agprs,
  waves,
  maxWaves,
  limits,
  spills,
  scratchBytes,
  moves,
}: FunctionReport): string[] {
  if (vgprs === undefined) return ['It ends before its values have banks, so it has no final figures.'];
  const limit = limits.length > 0 ? `, limited by ${limits.map((each) => LIMIT_NAMES[each]).join(' and ')}` : '';
  const inLoops = (count: number, noun: string, looped: number): string =>
    `${counted(count, noun)} (${looped} in loops)`;
  return [
    `${ALLOCATORS[allocator]}: ${counted(sgprs!, 'SGPR')}, ${counted(vgprs, 'VGPR')}, ${counted(agprs!, 'AGPR')}`,
    ...(waves === undefined ? [] : [`Waves per SIMD: ${waves} of ${maxWaves}${limit}`]),
    spills!.spills + spills!.reloads === 0
      ? 'Spills: none'
      : `Spills: ${inLoops(spills!.spills, 'spill', spills!.spillsInLoops)}, ${inLoops(spills!.reloads, 'reload', spills!.reloadsInLoops)}`,
    `Scratch: ${counted(scratchBytes!, 'byte')} for each lane`,
    ...(moves.length > 0 ? [`Moved the peak most: ${moves.slice(0, NAMED_MOVES).map(moveText).join(', ')}`] : []),
  ];
}

/** Vector registers only, since SGPRs seldom cost a wave. */
function peakLinesOf({ peakLines }: FunctionReport): string[] {
  return (['vgprs', 'agprs'] as const).flatMap((file) => {
    const shares = peakLines?.[file] ?? [];
    const sum = (some: readonly PeakShare[]): number => some.reduce((all, { registers }) => all + registers, 0);
    const row = (registers: number, what: string): string => `${String(registers).padStart(5)}  ${what}`;
    const rest = shares.slice(NAMED_LINES);
    if (shares.length === 0) return [];
    return [
      `The peak of ${counted(sum(shares), `live ${file.slice(0, -1).toUpperCase()}`)} in the last code, by source line:`,
      ...shares
        .slice(0, NAMED_LINES)
        .map(({ registers, file, line, variable }) =>
          row(registers, `${file ? `${file}:${line}` : 'no line'}${variable ? ` (${variable})` : ''}`),
        ),
      ...(rest.length > 0 ? [row(sum(rest), `in ${counted(rest.length, 'smaller share')}`)] : []),
    ];
  });
}

function moveText({ stage, file, from, to }: PeakMove): string {
  return `${stage} (${from} to ${to} ${file.slice(0, -1).toUpperCase()}s)`;
}
