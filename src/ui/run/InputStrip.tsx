import { Dices, RotateCcw } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { Playback } from '../../compiler/views/run-types.ts';
import { usePlayer } from '../../state/player.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { bankOf } from './frame.ts';
import { formatValue, type Notation } from './numbers.ts';
import { MEMORY, readField } from './typed-inputs.ts';

const HINTS = {
  scalar: 'One number for the whole wave: 7, -1, 0xff or 1.5',
  lanes: 'A number, the word lane, or a list that repeats over the lanes',
  memory:
    'What each dword of global memory holds, apart from kernel arguments: a number, a list, or lane for its index',
};

/** A field for each register that the function reads, and for a kernel's arguments. A blank one shows its seeded values. */
export function InputStrip({
  playback: { after, seed },
  notation,
}: {
  readonly playback: Playback;
  readonly notation: Notation;
}): ReactNode {
  const edits = usePlayer((state) => state.edits);
  const problemId = useId();
  const fields = [...after.inputs, ...after.arguments].map((state) => ({
    name: state.name,
    bank: bankOf(state),
    hint: state.shape === 'scalar' ? HINTS.scalar : HINTS.lanes,
    seeded: state.dwords[0]
      .slice(0, 6)
      .map((hex) => formatValue(hex, notation, state.kinds[0]))
      .join(', '),
  }));
  if (after.listing.rows.some(({ text }) => /load|atomic/i.test(text))) {
    fields.push({ name: MEMORY, bank: 'none', hint: HINTS.memory, seeded: 'seeded' });
  }
  const problem = fields.map(({ name }) => readField(name, edits[name]).problem).find(Boolean);
  return (
    <>
      <div className="run-inputs" role="group" aria-label="Inputs">
        <h3>Inputs</h3>
        <div className="run-fields">
          {fields.map(({ name, bank, hint, seeded }) => (
            <label key={name} className={`bank-${bank}`} title={hint}>
              {name}
              <input
                value={edits[name] ?? ''}
                placeholder={seeded}
                spellCheck={false}
                autoComplete="off"
                aria-invalid={readField(name, edits[name]).problem !== undefined}
                aria-describedby={problemId}
                // The seed is pinned, so that editing one input leaves the others as they are.
                onChange={({ target }) => usePlayer.setState({ seed, edits: { ...edits, [name]: target.value } })}
              />
            </label>
          ))}
        </div>
        <span className="run-seed">seed {seed}</span>
        <IconButton
          icon={Dices}
          label="Next seed"
          onClick={() => usePlayer.setState((state) => ({ seed: (state.seed ?? seed) + 1 }))}
        />
        <IconButton
          icon={RotateCcw}
          label="Reset the inputs"
          onClick={() => usePlayer.setState({ seed: undefined, edits: {} })}
        />
      </div>
      <p id={problemId} className="run-problem" role="alert">
        {problem && `${problem} Its seeded value is used meanwhile.`}
      </p>
    </>
  );
}
