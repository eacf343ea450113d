// A listing's rows and values in columns. On the page, each is a small object that reads its fields from them.
import type { Listing, Row, ValueView } from '../compiler/views/types.ts';
import {
  choiceAt,
  type Choices,
  countAt,
  listAt,
  type Lists,
  packChoices,
  packCounts,
  packLists,
  packTexts,
  recordsAt,
  tabulate,
  textAt,
  type Texts,
} from './columns.ts';

export interface PackedListing extends Omit<Listing, 'rows' | 'values'> {
  readonly rows: RowColumns;
  readonly values: ValueColumns;
}

interface RowColumns {
  readonly id: Int32Array;
  /** The user's block numbers may need more than 31 bits. */
  readonly block: Float64Array;
  readonly text: Texts;
  readonly lines: Lists;
}

type Chosen = 'type' | 'bank' | 'dwords' | 'first' | 'isDivergent';
type ValueColumns = { readonly [Field in Chosen]: Choices<ValueView[Field]> } & Readonly<
  Record<'name' | 'shortName', Texts> & Record<'definitionRows' | 'useRows' | 'segments', Lists>
>;

export function packListing({ rows, values, ...rest }: Listing): PackedListing {
  const ofValues = <Field extends keyof ValueView>(field: Field): ValueView[Field][] =>
    values.map((value) => value[field]);
  return {
    ...rest,
    rows: {
      id: packCounts(rows.map(({ id }) => id)),
      block: Float64Array.from(rows.map(({ block }) => block)),
      text: packTexts(rows.map(({ text }) => text)),
      lines: packLists(rows.map(({ lines }) => lines)),
    },
    values: {
      name: packTexts(ofValues('name')),
      shortName: packTexts(ofValues('shortName')),
      type: packChoices(ofValues('type')),
      bank: packChoices(ofValues('bank')),
      dwords: packChoices(ofValues('dwords')),
      first: packChoices(ofValues('first')),
      isDivergent: packChoices(ofValues('isDivergent')),
      definitionRows: packLists(ofValues('definitionRows')),
      useRows: packLists(ofValues('useRows')),
      segments: packLists(values.map(({ segments }) => segmentNumbers(segments))),
    },
  };
}

export function unpackListing({ rows, values, ...rest }: PackedListing): Listing {
  return {
    ...rest,
    rows: tabulate(rows.id.length, (index) => new PackedRow(rows, index)),
    values: tabulate(values.name.ends.length, (index) => new PackedValue(values, index)),
  };
}

type Segment = ValueView['segments'][number];

function segmentNumbers(segments: readonly Segment[]): number[] {
  const numbers: number[] = [];
  for (const { from, to, lanes } of segments) numbers.push(from, to, lanes);
  return numbers;
}

function segmentAt(numbers: Int32Array, start: number): Segment {
  return { from: numbers[start], to: numbers[start + 1], lanes: numbers[start + 2] };
}

/** Its fields, like those of `PackedValue`, are getters, which a spread does not copy. */
class PackedRow implements Row {
  constructor(
    private readonly columns: RowColumns,
    private readonly index: number,
  ) {}

  get id(): number | undefined {
    return countAt(this.columns.id, this.index);
  }

  get block(): number {
    return this.columns.block[this.index];
  }

  get text(): string {
    return textAt(this.columns.text, this.index);
  }

  get lines(): number[] {
    return listAt(this.columns.lines, this.index);
  }
}

class PackedValue implements ValueView {
  constructor(
    private readonly columns: ValueColumns,
    private readonly index: number,
  ) {}

  get name(): string {
    return textAt(this.columns.name, this.index);
  }

  get shortName(): string {
    return textAt(this.columns.shortName, this.index);
  }

  get type(): string {
    return choiceAt(this.columns.type, this.index);
  }

  get bank(): ValueView['bank'] {
    return choiceAt(this.columns.bank, this.index);
  }

  get dwords(): number {
    return choiceAt(this.columns.dwords, this.index);
  }

  get first(): number | undefined {
    return choiceAt(this.columns.first, this.index);
  }

  get isDivergent(): boolean | undefined {
    return choiceAt(this.columns.isDivergent, this.index);
  }

  get definitionRows(): number[] {
    return listAt(this.columns.definitionRows, this.index);
  }

  get useRows(): number[] {
    return listAt(this.columns.useRows, this.index);
  }

  get segments(): Segment[] {
    return recordsAt(this.columns.segments, this.index, 3, segmentAt);
  }
}
