import type { ReactNode } from 'react';
import { FIRST_STAGES, STAGE_LABELS } from '../../compiler/driver/stage-names.ts';
import { waveSizesOf } from '../../compiler/target/gpus.ts';
import { prefer, TEXT_SCALES, THEMES, usePreferences } from '../../state/preferences.ts';
import { configure, useStore } from '../../state/store.ts';
import { Picker } from '../controls/Picker.tsx';
import { Segmented } from '../controls/Segmented.tsx';
import { BankSelectorSwitch } from '../stages/BankSelectorSwitch.tsx';
import { withoutWaveSize } from './wave-size.ts';

const KEYS = [
  ['[  ]', 'Previous and next stage'],
  [',  .', 'Previous and next rewrite'],
  ['↑ ↓ ← →', 'Move through the instruction lists'],
  ['Enter', 'Open or fold a row'],
  ['/', 'Find in the lists'],
  ['F  Alt+Enter', 'Fill the window with a pane'],
  ['W', 'Fold Why'],
  ['Esc', 'Leave the editor, or clear the selection'],
];

export function Settings(): ReactNode {
  const { theme, textScale } = usePreferences();
  return (
    <>
      <CompilerSettings />
      <section>
        <h2>Display</h2>
        <div className="popover-row">
          <span>Theme</span>
          <Segmented
            label="Theme"
            value={theme}
            choices={THEMES.map((name) => [name, name[0].toUpperCase() + name.slice(1)])}
            onChange={(choice) => prefer({ theme: choice })}
          />
        </div>
        <div className="popover-row">
          <span>Text size</span>
          <Segmented
            label="Text size"
            value={textScale}
            choices={TEXT_SCALES.map((scale) => [scale, `${Math.round(scale * 100)}%`])}
            onChange={(choice) => prefer({ textScale: choice })}
          />
        </div>
      </section>
      <section>
        <h2>Keys</h2>
        {KEYS.map(([keys, action]) => (
          <p key={keys} className="popover-row">
            <span>{action}</span>
            <kbd>{keys}</kbd>
          </p>
        ))}
      </section>
    </>
  );
}

function CompilerSettings(): ReactNode {
  const options = useStore((state) => state.options);
  const settings = useStore(({ latest }) => latest?.result.settings);
  const features = options.features ?? settings?.features ?? '';
  const setWaveSize = (size: number): void => {
    configure({ features: [...withoutWaveSize(features), `+wavefrontsize${size}`].join(',') });
  };
  return (
    <section>
      <h2>Compiler</h2>
      <p>
        Each stage gives what LLVM 22.1’s <code>llc -run-pass</code> gives, but for those marked “ours”.
      </p>
      <div className="popover-row">
        <span>Bank selector</span>
        <BankSelectorSwitch />
      </div>
      <div className="popover-row">
        <span>Wave size</span>
        <Segmented
          label="Wave size"
          value={settings?.waveSize}
          choices={waveSizesOf(settings?.cpu ?? '').map((size) => [size, `wave${size}`])}
          onChange={setWaveSize}
        />
      </div>
      <label className="popover-row">
        <span>Features (-mattr)</span>
        <input
          className="field"
          value={features}
          placeholder="+xnack,-flat-for-global"
          spellCheck={false}
          onChange={({ target }) => configure({ features: target.value })}
        />
      </label>
      <Picker
        label="First stage"
        value={options.from ?? ''}
        onChange={(from) => configure({ from: from || undefined })}
      >
        <option value="">as the text implies</option>
        {FIRST_STAGES.map((id) => (
          <option key={id} value={id}>
            {STAGE_LABELS[id]}
          </option>
        ))}
      </Picker>
    </section>
  );
}
