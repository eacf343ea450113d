import type { ReactNode } from 'react';

interface Props<Value> {
  readonly label: string;
  readonly value: Value | undefined;
  readonly choices: readonly (readonly [value: Value, label: string, hint?: string])[];
  onChange(value: Value): void;
}

export function Segmented<Value>({ label, value, choices, onChange }: Props<Value>): ReactNode {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {choices.map(([choice, text, hint]) => (
        <button key={text} aria-pressed={choice === value} title={hint} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}
