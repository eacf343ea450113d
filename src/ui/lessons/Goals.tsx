import { Circle, CircleCheck, CircleHelp, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InputView, ValueKind } from '../../compiler/views/run-types.ts';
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
  /** Where a goal is a question, the field for its answer. */
  replyTo(index: number): ReactNode;
}

export function Goals({ step, mark, isStale, replyTo }: Props): ReactNode {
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
              {replyTo(index)}
              {found && <small>{found.detail}</small>}
              {found?.counterexample && <CounterexampleTable {...found.counterexample} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

/** The value as an integer or a float, where it is one. */
function readingOf(hexadecimal: string, kind: ValueKind | undefined): string {
  const reading = isDefined(hexadecimal) ? formatValue(hexadecimal, 'auto', kind) : hexadecimal;
  return reading === hexadecimal ? '' : reading;
}

/** More would push the other goals out of sight. */
const MOST_INPUTS_ON_SHOW = 5;

function CounterexampleTable({ inputs, expected, actual, kind }: Counterexample): ReactNode {
  const given = inputs.map((input) => ({ ...input, name: `Input ${input.name}` }));
  const results = [
    { name: 'Should be', value: expected, kind },
    { name: 'Yours is', value: actual, kind },
  ];
  const isLong = given.length > MOST_INPUTS_ON_SHOW;
  return (
    <>
      <table className="counterexample has-results" aria-label="An input on which it fails">
        <Rows rows={[...(isLong ? [] : given), ...results]} />
      </table>
      {isLong && (
        <details className="counterexample">
          <summary>The {given.length} inputs</summary>
          <table className="counterexample">
            <Rows rows={given} />
          </table>
        </details>
      )}
    </>
  );
}

function Rows({ rows }: { readonly rows: readonly InputView[] }): ReactNode {
  return (
    <tbody>
      {rows.map(({ name, value, kind }) => (
        <tr key={name}>
          <th scope="row">{name}</th>
          <td>{value}</td>
          <td>{readingOf(value, kind)}</td>
        </tr>
      ))}
    </tbody>
  );
}
