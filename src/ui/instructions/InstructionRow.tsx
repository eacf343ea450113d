import { memo, type ReactNode } from 'react';
import type { Listing } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import { usePreferences } from '../../state/preferences.ts';
import { overlapsRegister } from '../../state/register-names.ts';
import { classes } from '../classes.ts';
import { tokenClasses, valueNamed } from '../mir-text/token-classes.ts';
import { displayText, type Token, tokenize } from '../mir-text/tokens.ts';
import { HANGING_INDENT, lineEnds, splitTokens } from '../mir-text/wrap.ts';
import { describeSpill, spillsByRow } from '../registers/spills.ts';
import { characterWidth } from './character-width.ts';
import { type Column, LINE_HEIGHT, RIGHT_MARGIN, ROW_PADDING, TEXT_INSET } from './list-layout.ts';
import type { Change } from './ribbons.ts';

const CHANGE_MARKS: Readonly<Record<Change, string>> = {
  same: '',
  changed: '~',
  rewritten: '»',
  folded: '↘',
  added: '+',
  removed: '−',
};

const BASELINE = ROW_PADDING + 11.5;

interface Props {
  readonly side: Side;
  readonly row: number;
  readonly listing: Listing;
  readonly column: Column;
  readonly top: number;
  readonly height: number;
  readonly sourceLine: string | undefined;
  readonly change: Change | undefined;
  readonly emphasis: 'primary' | 'related' | undefined;
  readonly pickedRegister: string | undefined;
}

export function rowElementId(side: Side, row: number): string {
  return `instruction-${side}-${row}`;
}

export const InstructionRow = memo(function InstructionRow(props: Props): ReactNode {
  const { side, row, listing, column, top, height, change, emphasis, sourceLine } = props;
  const { id, text } = listing.rows[row];
  const marksDivergence = usePreferences((preferences) => preferences.marksDivergence);
  const defined = marksDivergence ? /^(?:[a-z-]+ )*(%[\w-]+)(?=.* = )/.exec(text)?.[1] : undefined;
  const isDivergent = defined === undefined ? undefined : valueNamed(listing, defined)?.isDivergent;
  const uniformity = isDivergent === undefined ? undefined : isDivergent ? 'divergent' : 'uniform';
  const spill = spillsByRow(listing).get(row);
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
        id === undefined ? 'is-header' : `change-${change ?? 'same'}`,
        emphasis && `is-${emphasis}`,
      )}
      transform={`translate(${column.x},${top})`}
    >
      <rect className="row-band" y={0.5} width={column.width} height={height - 1} />
      {emphasis && (
        <rect className="row-edge" x={side === 'before' ? 0 : column.width - 3} y={0.5} width={3} height={height - 1} />
      )}
      {spill && (
        <rect className={`row-spill is-${spill.kind}`} x={7} y={BASELINE - 10} width={12} height={12.5} rx={3} />
      )}
      <text className={classes('row-mark', spill ? 'is-spill' : uniformity && `is-${uniformity}`)} x={13} y={BASELINE}>
        {(spill?.kind ?? uniformity)?.[0].toUpperCase() ?? (change && CHANGE_MARKS[change])}
      </text>
      <RowText text={text} listing={listing} characters={column.characters} pickedRegister={props.pickedRegister} />
      {sourceLine && (
        <text className="row-line" x={column.width - RIGHT_MARGIN} y={BASELINE}>
          {sourceLine}
        </text>
      )}
    </g>
  );
});

interface TextProps extends Pick<Props, 'listing' | 'pickedRegister'> {
  readonly text: string;
  readonly characters: number;
}

/** Every edit makes a new listing, but leaves most rows looking as they did. */
function looksTheSame(a: TextProps, b: TextProps): boolean {
  const hasSameBank = (name: string): boolean =>
    valueNamed(a.listing, name)?.bank === valueNamed(b.listing, name)?.bank;
  return (
    a.text === b.text &&
    a.characters === b.characters &&
    a.pickedRegister === b.pickedRegister &&
    (a.text.match(/%[\w-]+/g) ?? []).every(hasSameBank)
  );
}

const RowText = memo(function RowText({ text, listing, characters, pickedRegister }: TextProps): ReactNode {
  const isExact = usePreferences((preferences) => preferences.showsExactText);
  const lines = splitTokens(tokenize(text, isExact), lineEnds(displayText(text, isExact), characters));
  const overlaps = overlapsRegister(pickedRegister ?? '');
  const isPicked = ({ register }: Token): boolean => register !== undefined && overlaps(register);
  return lines.map((tokens, line) => (
    <text
      key={line}
      className="row-text"
      x={TEXT_INSET + (line > 0 ? HANGING_INDENT * characterWidth() : 0)}
      y={BASELINE + line * LINE_HEIGHT}
    >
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
  ));
}, looksTheSame);
