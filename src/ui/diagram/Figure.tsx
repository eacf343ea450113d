import type { ComponentProps, ReactNode } from 'react';
import type { Size } from './use-size.ts';

export type FigureName = 'passes' | 'instructions' | 'registers' | 'moves' | 'waves' | 'graph' | 'interference';

interface Props extends ComponentProps<'svg'> {
  /** An export sets the figures of one name side by side, each under its caption. */
  readonly name: FigureName;
  readonly caption: string;
  readonly size: Size;
}

export function Figure({ name, caption, size: { width, height, scale }, ...rest }: Props): ReactNode {
  return (
    <svg
      className="figure"
      data-figure={name}
      data-caption={caption}
      width={width * scale}
      height={height * scale}
      viewBox={`0 0 ${width} ${height}`}
      {...rest}
    />
  );
}
