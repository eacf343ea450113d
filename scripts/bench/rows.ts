export interface Row {
  readonly work: string;
  readonly measured: string;
  /** What `measured` is compared with. */
  readonly reference?: string;
  readonly ratio?: number;
  /** The greatest ratio that meets the target. A row without one only informs. */
  readonly limit?: number;
}

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function amount(value: number, unit: string): string {
  return `${number.format(value)} ${unit}`;
}

export function tableOf(rows: readonly Row[]): string {
  const lines = rows.map(({ work, measured, reference = '', ratio, limit }) => {
    const verdict = limit === undefined ? ['', ''] : [`at most ${limit}`, ratio! <= limit ? 'yes' : '**no**'];
    return [work, measured, reference, ratio === undefined ? '' : number.format(ratio), ...verdict];
  });
  const head = ['Work', 'MIRscope', 'Compared with', 'Ratio', 'Target', 'Holds'];
  return [head, head.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
