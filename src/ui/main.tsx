import './theme.css';
import './controls/controls.css';
import { StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import opening from 'virtual:opening';
import { isOpenedByCommand } from '../link/opened-file.ts';
import { startAddress } from '../state/address.ts';
import { afterPaint } from '../state/after-paint.ts';
import { startAutosave } from '../state/autosave.ts';
import { startCompiling } from '../state/compiling.ts';
import { startChecking } from '../state/verdicts.ts';
import { App } from './shell/App.tsx';
import { startAppearance } from './shell/appearance.ts';
import { startFileDrop } from './shell/file-drop.ts';
import { startKeys } from './shell/keys.ts';

startAppearance();
startAutosave();
startAddress();
startCompiling(opening);
afterPaint(startChecking);
startKeys();
startFileDrop();
if (isOpenedByCommand(location.pathname)) void import('../state/opened-file.ts').then((file) => file.startOpenedFile());

// Rendering at once puts the opening diagrams in the first frame, ahead of the downloads that wait for it.
flushSync(() => {
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
});
