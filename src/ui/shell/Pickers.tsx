import { type ReactNode, useRef } from 'react';
import { useShallow } from 'zustand/shallow';
import { GPUS, waveSizesOf } from '../../compiler/target/gpus.ts';
import { BANK_SELECTORS } from '../../link/permalink.ts';
import { compareWithFile } from '../../state/documents.ts';
import { configure, useStore } from '../../state/store.ts';
import { isLog } from '../../worker/scene.ts';
import { Picker } from '../controls/Picker.tsx';
import { withoutWaveSize } from './wave-size.ts';

const GPU_OPTIONS = [...new Set(GPUS.map(({ family }) => family))].map((family) => (
  <optgroup key={family} label={family}>
    {GPUS.filter((gpu) => gpu.family === family).map(({ name, aliases }) => (
      <option key={name} value={name}>
        {aliases.length > 0 ? `${name} (${aliases[0]})` : name}
      </option>
    ))}
  </optgroup>
));

export function FunctionPicker(): ReactNode {
  const names = useStore(useShallow(({ latest }) => latest?.result.functions.map(({ name }) => name) ?? []));
  const current = useStore(({ latest }) => latest?.result.settings.functionName);
  if (names.length < 2) return null;
  return (
    <Picker label="Function" value={current ?? ''} onChange={(functionName) => configure({ functionName })}>
      {names.map((name, index) => (
        <option key={index} value={name}>
          {name}
        </option>
      ))}
    </Picker>
  );
}

/** A GPU that is not in the list, such as a generic target, gets an option of its own. */
function gpuChoice(cpu: string): { value: string; extra: ReactNode } {
  const gpu = GPUS.find(({ name, aliases }) => name === cpu || aliases.includes(cpu));
  return { value: gpu?.name ?? cpu, extra: !gpu && <option value={cpu}>{cpu || 'default'}</option> };
}

/** A request for waves of 32 does not carry over to a GPU that lacks them. */
function pickGpu(cpu: string): void {
  const { options, latest } = useStore.getState();
  const features = options.features ?? latest?.result.settings.features ?? '';
  if (waveSizesOf(cpu).includes(32) || !features.includes('+wavefrontsize32')) configure({ cpu });
  else configure({ cpu, features: options.features === undefined ? '' : withoutWaveSize(features).join(',') });
}

export function GpuPicker(): ReactNode {
  const { value, extra } = gpuChoice(
    useStore(({ options, latest }) => options.cpu ?? latest?.result.settings.cpu ?? ''),
  );
  return (
    <Picker label="GPU" value={value} onChange={pickGpu}>
      {extra}
      {GPU_OPTIONS}
    </Picker>
  );
}

export function ComparisonPicker(): ReactNode {
  const isOutput = useStore(({ shown }) => isLog(shown?.result) || shown?.picture?.stage.language === 'assembly');
  return isOutput ? <OutputComparisonPicker /> : <SettingComparisonPicker />;
}

/** A compiler's output stands beside another of its passes, or beside another file. */
function OutputComparisonPicker(): ReactNode {
  const { base, rival, compare } = useStore(({ options }) => options);
  const stages = useStore(({ shown }) => shown?.result.stages) ?? [];
  const input = useRef<HTMLInputElement>(null);
  function pick(choice: string): void {
    if (choice === 'open') return input.current?.click();
    const [kind, name] = choice.split(':');
    configure({
      base: kind === 'pass' ? name : undefined,
      compare: name ? undefined : kind || undefined,
      rival: undefined,
    });
  }
  return (
    <>
      <Picker label="Compare with" value={rival ? 'file' : base ? `pass:${base}` : (compare ?? '')} onChange={pick}>
        <option value="">nothing</option>
        {rival && <option value="file">{rival.title}</option>}
        <option value="open">another file…</option>
        {stages.length > 1 && (
          <optgroup label="Another pass, on the left">
            {stages.map(({ id }) => (
              <option key={id} value={`pass:${id}`}>
                {id}
              </option>
            ))}
          </optgroup>
        )}
        {GPU_OPTIONS}
      </Picker>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void compareWithFile(target.files[0]);
          target.value = '';
        }}
      />
    </>
  );
}

function SettingComparisonPicker(): ReactNode {
  const compare = useStore(({ options }) => options.compare ?? '');
  const isGpu = compare !== '' && !BANK_SELECTORS.some((name) => name === compare);
  const { value, extra } = isGpu ? gpuChoice(compare) : { value: compare, extra: null };
  return (
    <Picker
      label="Compare with"
      value={value}
      onChange={(choice) => configure({ compare: choice || undefined, rival: undefined })}
    >
      <option value="">nothing</option>
      {extra}
      <optgroup label="Bank selector">
        {BANK_SELECTORS.map((name) => (
          <option key={name} value={name}>
            {name} selector
          </option>
        ))}
      </optgroup>
      {GPU_OPTIONS}
    </Picker>
  );
}
