import type { ReactNode } from 'react';

/** Fill a shape with `url(#id)`. */
export function Hatching({ id }: { readonly id: string }): ReactNode {
  return (
    <pattern id={id} width={5} height={5} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <line className="hatching" x1={1} x2={1} y2={5} />
    </pattern>
  );
}
