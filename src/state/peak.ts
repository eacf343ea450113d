import type { Listing, RegisterFile, ValueView } from '../compiler/views/types.ts';

/** Lane masks live in SGPRs. */
export function fileOf({ bank }: ValueView): RegisterFile | undefined {
  return bank === 'vcc' ? 'sgpr' : bank;
}

/**
 * The values that make up a file's peak, with how many registers of each are live. An instruction needs the greater
 * of what is live going in and coming out, and only virtual registers count while there are any.
 */
export function liveAtPeak({ values, peak, allocated }: Listing, file: RegisterFile): Map<ValueView, number> {
  const { row } = peak[file];
  const counted = values.filter(
    (value) => fileOf(value) === file && (value.first === undefined) === (allocated === undefined),
  );
  const liveWhere = (holds: (from: number, to: number) => boolean): Map<ValueView, number> =>
    new Map(
      counted.flatMap((value) => {
        const lanes = value.segments.reduce((mask, { from, to, lanes }) => (holds(from, to) ? mask | lanes : mask), 0);
        return lanes === 0 ? [] : [[value, (lanes >>> 0).toString(2).replaceAll('0', '').length]];
      }),
    );
  const goingIn = liveWhere((from, to) => from < row && row <= to);
  const comingOut = liveWhere((from, to) => from <= row && (row < to || from === row));
  const total = (live: Map<ValueView, number>): number => [...live.values()].reduce((a, b) => a + b, 0);
  return total(comingOut) >= total(goingIn) ? comingOut : goingIn;
}
