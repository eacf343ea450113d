import { ChevronDown } from 'lucide-react';
import { type ReactNode, useId } from 'react';

interface Props {
  readonly label: string;
  readonly value: string;
  readonly children: ReactNode;
  onChange(value: string): void;
}

export function Picker({ label, value, children, onChange }: Props): ReactNode {
  const id = useId();
  return (
    <span className="picker">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value)}>
        {children}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}
