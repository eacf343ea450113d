import type { ReactNode } from 'react';
import { Credits } from './Credits.tsx';
import { Settings } from './Settings.tsx';

export default function SettingsMenu(): ReactNode {
  return (
    <>
      <Settings />
      <Credits />
    </>
  );
}
