import type { ReactNode } from 'react';
import { configure, useStore } from '../../state/store.ts';
import { Segmented } from '../controls/Segmented.tsx';

const CHOICES = [
  ['classic', 'Classic', 'regbankselect'],
  ['uniformity', 'Uniformity', 'amdgpu-regbankselect and amdgpu-regbanklegalize'],
] as const;

export function BankSelectorSwitch(): ReactNode {
  const banks = useStore(({ options, latest }) => options.banks ?? latest?.result.settings.banks);
  return (
    <Segmented
      label="Bank selector"
      value={banks}
      choices={CHOICES}
      onChange={(choice) => configure({ banks: choice })}
    />
  );
}
