import { Circle, CircleCheck, CircleHelp, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { goalsOf } from '../../lessons/goals.ts';
import type { Counterexample, Mark } from '../../lessons/marking.ts';
import type { ExerciseStep } from '../../lessons/schema.ts';
import { formatValue, isDefined } from '../run/numbers.ts';
import { InlineMarkup } from './Markup.tsx';

const SIGNS = {
  passed: [CircleCheck, 'Met:'],
  failed: [CircleX, 'Not met:'],
  undecided: [CircleHelp, 'Cannot be judged:'],
  unchecked: [Circle, 'Not checked:'],
} as const;

interface Props {
  readonly step: ExerciseStep;
  readonly mark: Mark | undefined;
  readonly isStale: boolean;
}

export function Goals({ step, mark, isStale }: Props): ReactNode {
  return (
    <ul className="goals" aria-label="Goals" aria-busy={isStale}>
      {goalsOf(step).map((goal, index) => {
        const found = mark?.goals.at(index);
        const status = found?.status ?? 'unchecked';
        const [Icon, label] = SIGNS[status];
        return (
          <li key={index} className={`is-${status}`}>
            <Icon role="img" aria-label={label} />
            <div>
              <InlineMarkup text={goal} />
              {found && <small>{found.detail}</small>}
              {found?.counterexample && <CounterexampleTable {...found.counterexample} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

/** The value as an integer or a float, where it looks like one. */
function readingOf(hexadecimal: string): string {
  const reading = isDefined(hexadecimal) ? formatValue(hexadecimal, 'auto') : hexadecimal;
  return reading === hexadecimal ? '' : reading;
}

function CounterexampleTable({ inputs, expected, actual }: Counterexample): ReactNode {
  const rows = [
    ...inputs.map(({ name, value }) => [`Input ${name}`, value]),
    ['Should be', expected],
    ['Yours is', actual],
  ];
  return (
    <table className="counterexample" aria-label="An input on which it fails">
      <tbody>
        {rows.map(([name, value]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{value}</td>
            <td>{readingOf(value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
