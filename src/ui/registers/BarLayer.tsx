// One bar for each value: as wide as its tuple, and as long as it is live.
import { memo, type ReactNode, useMemo } from 'react';
import type { ValueView } from '../../compiler/views/types.ts';
import { selectValue } from '../../state/picked-values.ts';
import { usePreferences } from '../../state/preferences.ts';
import { select } from '../../state/store.ts';
import { classes } from '../classes.ts';
import { plural } from '../plural.ts';
import { type BarShape, barShape } from './bar-shape.ts';
import { crowdPaths } from './crowd.ts';
import type { Plot } from './plot.ts';

/** With more in view than this, bars are too small to tell apart, and each bank is drawn as one shape. */
const MOST_BARS = 300;

export function BarLayer({ plot, lit }: { readonly plot: Plot; readonly lit: ReadonlySet<ValueView> }): ReactNode {
  const marksDivergence = usePreferences((preferences) => preferences.marksDivergence);
  const { inView, crowds } = useMemo(() => {
    const [left, right] = plot.x.domain();
    const [first, end] = plot.visible;
    const bars = plot.layout.bars.filter(
      ({ from, to, column, value }) => to >= first && from < end && column < right && column + value.dwords >= left,
    );
    return { inView: bars, crowds: bars.length > MOST_BARS ? [...crowdPaths(plot, bars)] : undefined };
  }, [plot]);
  const drawn = crowds ? inView.filter(({ value }) => lit.has(value)).slice(0, MOST_BARS) : inView;
  return (
    <>
      {crowds?.map(([bank, path]) => (
        <path key={bank} className={`crowd bank-${bank}`} d={path} />
      ))}
      {drawn.map((bar, index) => {
        const { shortName, type, bank, dwords, isDivergent } = bar.value;
        const facts = { shortName, type, bank, dwords, isDivergent };
        const label = shortName + (marksDivergence && isDivergent ? ' D' : '');
        return (
          <g key={index} onClick={() => select(selectValue(plot.listing, plot.side, bar.value))}>
            <ValueBar {...facts} {...barShape(plot, bar, label)} label={label} isLit={lit.has(bar.value)} />
          </g>
        );
      })}
    </>
  );
}

/** Only strings, numbers and booleans, so that a bar that an edit leaves alone is not drawn again. */
interface Props extends BarShape, Pick<ValueView, 'shortName' | 'type' | 'bank' | 'dwords' | 'isDivergent'> {
  readonly label: string;
  readonly isLit: boolean;
}

const ValueBar = memo(function ValueBar(props: Props): ReactNode {
  const { shortName, type, bank = 'none', dwords, isDivergent, labelTransform } = props;
  const uniformity = isDivergent === undefined ? '' : isDivergent ? ', divergent' : ', uniform';
  return (
    <g className={classes('bar', `bank-${bank}`, props.isLit && 'is-lit')} data-value={shortName} data-dwords={dwords}>
      <title>{`${shortName}: ${type}, ${plural(dwords, 'register')}${uniformity}`}</title>
      <path className="bar-body" d={props.body} />
      <path className="bar-cap" d={props.cap} />
      {labelTransform && (
        <text className="bar-label" transform={labelTransform}>
          {props.label}
        </text>
      )}
    </g>
  );
});
