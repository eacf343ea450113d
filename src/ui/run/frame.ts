// The state of the wave after some steps of a run, arranged for drawing.
import { range } from 'd3-array';
import type { RegisterState, RunStep, Track, ValueKind } from '../../compiler/views/run-types.ts';
import type { Row, ValueView } from '../../compiler/views/types.ts';
import { parseSlice } from '../../state/register-names.ts';

/** One dword of a register. */
export interface Dword {
  readonly name: string;
  readonly bank: string;
  /** One for a scalar, and otherwise one for each lane. */
  readonly values: readonly string[];
  readonly kind: ValueKind | undefined;
  readonly isWritten: boolean;
  readonly isSpoilt: boolean;
}

export interface Frame {
  /** The instruction that has just run. */
  readonly row: Row | undefined;
  readonly exec: string;
  /** Each is the dwords of one value. */
  readonly scalars: readonly (readonly Dword[])[];
  readonly vectors: readonly Dword[];
  /** The steps so far that wrote to memory, latest first. */
  readonly stores: readonly RunStep[];
}

const BANKS: Readonly<Partial<Record<string, string>>> = { s: 'sgpr', v: 'vgpr', a: 'agpr' };
const BY_NUMBER = new Intl.Collator('en', { numeric: true });

const isVirtual = ({ name }: RegisterState): boolean => name.startsWith('%');

/** The names under which a run reports the parts of a value. */
function partsOf({ name }: ValueView): string[] {
  const slice = parseSlice(name);
  return slice ? range(slice.first, slice.first + slice.count).map((number) => slice.file[0] + number) : [name];
}

function liveAt({ listing }: Track, row: number): Map<string, ValueView> {
  const live = listing.values.filter(({ segments }) => segments.some(({ from, to }) => from <= row && row <= to));
  // Where tuples overlap, a register goes with the one that was written last.
  return new Map(live.flatMap((value) => partsOf(value).map((part) => [part, value] as const)));
}

export function bankOf({ name, shape }: RegisterState, value?: ValueView): string {
  if (shape === 'mask' || name.startsWith('vcc')) return 'vcc';
  return value?.bank ?? (/^[sva]\d/.test(name) ? BANKS[name[0]] : undefined) ?? 'none';
}

/** Once registers are allocated, all that have held a value are shown. Until then, only the live ones are. */
export function frameOf(track: Track, stepCount: number): Frame {
  const { listing, inputs } = track;
  const steps = track.steps.slice(0, stepCount);
  const last = steps.at(-1);
  const rowIndex = last ? listing.rows.findIndex(({ id }) => id === last.instruction) : 0;
  const live = liveAt(track, rowIndex);
  const latest = new Map([inputs, ...steps.map(({ written }) => written)].flat().map((state) => [state.name, state]));
  const isWritten = (state: RegisterState): boolean => last?.written.includes(state) ?? false;
  const spoilt = new Set(steps.flatMap((step) => step.written.filter(({ name }) => step.spoilt?.includes(name))));
  const shown = [...latest.values()].filter(
    (state) =>
      !state.name.startsWith('exec') && (!last || listing.allocated || live.has(state.name) || isWritten(state)),
  );
  const physical = shown.filter((state) => !isVirtual(state)).sort((a, b) => BY_NUMBER.compare(a.name, b.name));

  const [scalars, vectors]: [Dword[][], Dword[]] = [[], []];
  let previous: ValueView | undefined;
  for (const state of [...physical, ...shown.filter(isVirtual)]) {
    const value = live.get(state.name);
    const dwords = state.dwords.map((values, index) => ({
      name: state.dwords.length > 1 ? `${state.name}[${index}]` : state.name,
      bank: bankOf(state, value),
      values,
      kind: state.kinds[index],
      isWritten: isWritten(state),
      isSpoilt: spoilt.has(state),
    }));
    if (state.shape !== 'scalar') vectors.push(...dwords);
    else if (value && value === previous) scalars.at(-1)!.push(...dwords);
    else scalars.push(dwords);
    previous = value;
  }
  return {
    row: last && listing.rows[rowIndex],
    exec: last?.exec ?? track.exec,
    scalars,
    vectors,
    stores: steps.filter(({ stores }) => stores.length > 0).reverse(),
  };
}
