import { memo, type ReactNode } from 'react';
import type { Listing } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import { isHeader } from '../../state/focus.ts';
import { usePreferences } from '../../state/preferences.ts';
import { overlapsRegister } from '../../state/register-names.ts';
import { classes } from '../classes.ts';
import { tokenClasses, valueNamed } from '../mir-text/token-classes.ts';
import type { Token } from '../mir-text/tokens.ts';
import { HANGING_INDENT } from '../mir-text/wrap.ts';
import { describeSpill, spillsByRow } from '../registers/spills.ts';
import { characterWidth } from './character-width.ts';
import { type Column, LINE_HEIGHT, RIGHT_MARGIN, ROW_PADDING, TEXT_INSET } from './list-layout.ts';
import { matches } from './matches.ts';
import type { Change } from './ribbons.ts';
import { linesOf, type RowForm } from './row-lines.ts';
import { markWidth } from './short-rows.ts';

const CHANGE_MARKS: Readonly<Record<Change, string>> = {
  same: '',
  changed: '~',
  rewritten: '»',
  folded: '↘',
  added: '+',
  removed: '−',
};

const BASELINE = ROW_PADDING + 11;

interface Props {
  readonly side: Side;
  readonly row: number;
  readonly listing: Listing;
  readonly column: Column;
  readonly form: RowForm;
  readonly top: number;
  readonly height: number;
  readonly sourceLine: string | undefined;
  readonly change: Change | undefined;
  readonly emphasis: 'primary' | 'related' | undefined;
  readonly pickedRegister: string | undefined;
  /** What Find looks for, or what was sought in this row. */
  readonly pattern: RegExp | undefined;
  readonly isSought: boolean;
}

export function rowElementId(side: Side, row: number): string {
  return `instruction-${side}-${row}`;
}

export const InstructionRow = memo(function InstructionRow(props: Props): ReactNode {
  const { side, row, listing, column, form, top, height, change, emphasis, sourceLine, pickedRegister } = props;
  const { text } = listing.rows[row];
  const marksDivergence = usePreferences((preferences) => preferences.marksDivergence);
  const defined = marksDivergence ? /^(?:[a-z-]+ )*(%[\w-]+)(?=.* = )/.exec(text)?.[1] : undefined;
  const isDivergent = defined === undefined ? undefined : valueNamed(listing, defined)?.isDivergent;
  const uniformity = isDivergent === undefined ? undefined : isDivergent ? 'divergent' : 'uniform';
  const spill = spillsByRow(listing).get(row);
  const pattern = props.pattern && matches(text, props.pattern) ? props.pattern : undefined;
  return (
    <g
      id={rowElementId(side, row)}
      role="option"
      aria-selected={emphasis !== undefined}
      aria-label={[
        text,
        change !== 'same' && change,
        spill && describeSpill(spill),
        uniformity,
        sourceLine && `line ${sourceLine.replace(/^:/, '')}`,
      ]
        .filter(Boolean)
        .join('; ')}
      data-side={side}
      data-row={row}
      className={classes(
        'row',
        isHeader(listing, row) && (change ?? 'same') === 'same' ? 'is-header' : `change-${change ?? 'same'}`,
        emphasis && `is-${emphasis}`,
        props.isSought && 'is-sought',
      )}
      transform={`translate(${column.x},${top})`}
    >
      <rect className="row-band" y={0.5} width={column.width} height={height - 1} />
      {emphasis && (
        <rect className="row-edge" x={side === 'before' ? 0 : column.width - 3} y={0.5} width={3} height={height - 1} />
      )}
      {spill && (
        <rect className={`row-spill is-${spill.kind}`} x={6} y={BASELINE - 10} width={12} height={12.5} rx={3} />
      )}
      <text className={classes('row-mark', spill ? 'is-spill' : uniformity && `is-${uniformity}`)} x={12} y={BASELINE}>
        {(spill?.kind ?? uniformity)?.[0].toUpperCase() ?? (change && CHANGE_MARKS[change])}
      </text>
      <RowText {...{ text, listing, form, pickedRegister, pattern }} characters={column.characters} />
      {sourceLine && (
        <text className="row-line" x={column.width - RIGHT_MARGIN} y={BASELINE}>
          {sourceLine}
        </text>
      )}
    </g>
  );
});

interface TextProps extends Pick<Props, 'listing' | 'form' | 'pickedRegister' | 'pattern'> {
  readonly text: string;
  readonly characters: number;
}

/** Every edit makes a new listing, but leaves most rows looking as they did. */
function looksTheSame(a: TextProps, b: TextProps): boolean {
  const hasSameBank = (name: string): boolean =>
    valueNamed(a.listing, name)?.bank === valueNamed(b.listing, name)?.bank;
  return (
    a.text === b.text &&
    a.form === b.form &&
    a.pattern === b.pattern &&
    a.characters === b.characters &&
    a.pickedRegister === b.pickedRegister &&
    (a.text.match(/%[\w-]+/g) ?? []).every(hasSameBank)
  );
}

const RowText = memo(function RowText(props: TextProps): ReactNode {
  const { text, listing, form, characters, pickedRegister, pattern } = props;
  const { lines, mark } = linesOf(text, form, characters);
  const overlaps = overlapsRegister(pickedRegister ?? '');
  const isPicked = ({ register }: Token): boolean => register !== undefined && overlaps(register);
  const texts = lines.map((tokens) => tokens.map((token) => token.text).join(''));
  const found = pattern ? texts.flatMap((each, line) => [...each.matchAll(pattern)].map((at) => ({ line, at }))) : [];
  const last = lines.length - 1;
  return (
    <>
      {found.map(({ line, at }) => (
        <rect key={`${line} ${at.index}`} className="row-match" {...boxOf(line, at.index, at[0].length)} rx={2} />
      ))}
      {lines.map((tokens, line) => (
        <text key={line} className="row-text" x={boxOf(line, 0, 0).x} y={BASELINE + line * LINE_HEIGHT}>
          {tokens.map((token, index) =>
            token.kind === 'plain' && !token.isDimmed ? (
              token.text
            ) : (
              <tspan
                key={index}
                className={classes(tokenClasses(token, listing), isPicked(token) && 'is-picked')}
                data-register={token.register}
                data-written={token.isWritten || undefined}
              >
                {token.text}
              </tspan>
            ),
          )}
        </text>
      ))}
      {mark && (
        <FoldMark
          mark={mark}
          box={boxOf(last, texts[last].length + 0.7, markWidth(mark) - 0.9)}
          isOpen={form === 'open'}
          hidesMatch={pattern !== undefined && found.length === 0}
        />
      )}
    </>
  );
}, looksTheSame);

type Box = Readonly<Record<'x' | 'y' | 'width' | 'height', number>>;

/** Around some characters of a line. */
function boxOf(line: number, start: number, length: number): Box {
  return {
    x: TEXT_INSET + (start + (line > 0 ? HANGING_INDENT : 0)) * characterWidth(),
    y: ROW_PADDING + line * LINE_HEIGHT + 0.5,
    width: length * characterWidth(),
    height: LINE_HEIGHT - 1,
  };
}

function FoldMark(props: { mark: string; box: Box; isOpen: boolean; hidesMatch: boolean }): ReactNode {
  const { mark, box, isOpen, hidesMatch } = props;
  return (
    <g className={classes('row-fold', hidesMatch && 'hides-match')}>
      <title>{isOpen ? 'Fold the row ( Enter )' : 'Show the whole row ( Enter )'}</title>
      <rect {...box} rx={4} />
      <text x={box.x + box.width / 2} y={box.y + 10}>
        {mark}
      </text>
    </g>
  );
}
