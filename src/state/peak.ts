import type { Listing, RegisterFile, ValueView } from '../compiler/views/types.ts';

type Segment = ValueView['segments'][number];

/** Lane masks live in SGPRs. */
export function fileOf({ bank }: ValueView): RegisterFile | undefined {
  return bank === 'vcc' ? 'sgpr' : bank;
}

/**
 * The values that make up a file's peak, with how many registers of each are live. An instruction needs the greater
 * of what is live going in and coming out, and only virtual registers count while there are any.
 */
export function liveAtPeak({ rows, values, peak, allocated }: Listing, file: RegisterFile): Map<ValueView, number> {
  const { row } = peak[file];
  const counted = values.filter(
    (value) => fileOf(value) === file && (value.first === undefined) === (allocated === undefined),
  );
  const liveWhere = (holds: (segment: Segment) => boolean): Map<ValueView, number> =>
    new Map(
      counted.flatMap((value) => {
        const lanes = value.segments.reduce((mask, segment) => (holds(segment) ? mask | segment.lanes : mask), 0);
        return lanes === 0 ? [] : [[value, (lanes >>> 0).toString(2).replaceAll('0', '').length]];
      }),
    );
  const isHeader = rows[row]?.id === undefined;
  const goingIn = liveWhere(({ from, to }) => (isHeader ? from <= row && row < to : from < row && row <= to));
  const comingOut = liveWhere(({ from, to }) => from <= row && (row < to || from === row));

  // As in llc, every operand of a phi counts as live above it.
  let phisEnd = isHeader ? row + 1 : row;
  while (/ = (?:[a-z]+ )*(?:G_)?PHI /.test(rows[phisEnd]?.text ?? '')) phisEnd++;
  for (const value of counted)
    if (value.useRows.some((use) => row <= use && use < phisEnd)) goingIn.set(value, value.dwords);

  const total = (live: Map<ValueView, number>): number => [...live.values()].reduce((a, b) => a + b, 0);
  return total(comingOut) >= total(goingIn) ? comingOut : goingIn;
}
