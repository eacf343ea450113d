import './theme.css';
import './controls/controls.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import opening from 'virtual:opening';
import { startAutosave } from '../state/autosave.ts';
import { startCompiling } from '../state/compiling.ts';
import { startDocuments } from '../state/documents.ts';
import { startChecking } from '../state/verdicts.ts';
import { App } from './shell/App.tsx';
import { startAppearance } from './shell/appearance.ts';
import { startFileDrop } from './shell/file-drop.ts';
import { startKeys } from './shell/keys.ts';

startAppearance();
startAutosave();
startDocuments();
startCompiling(opening);
startChecking();
startKeys();
startFileDrop();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
