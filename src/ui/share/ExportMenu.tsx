import { Copy, Download, ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { dismiss, messageOf, notifyFailure } from '../../state/notices.ts';
import { useStore } from '../../state/store.ts';
import { engine } from '../../worker/engine.ts';
import { isLog, type Picture, type Scene } from '../../worker/scene.ts';
import type { ExportedTexts } from '../../worker/stage-exports.ts';
import type { FigureName } from '../diagram/Figure.tsx';
import { copyText, download } from './clipboard.ts';
import { figuresNamed, pngOf, standaloneSvg } from './figure-export.ts';

const FIGURES: Readonly<Record<FigureName, string>> = {
  passes: 'Passes',
  instructions: 'Instructions',
  registers: 'Registers',
  moves: 'Moves',
  waves: 'Waves per SIMD',
  graph: 'Control flow',
  interference: 'Interference',
};

interface Props {
  readonly scene: Scene;
  readonly picture: Picture;
}

function reportFailure(error: unknown): void {
  notifyFailure('export', `The export failed: ${messageOf(error)}`);
}

const EXTENSIONS = { mir: 'mir', ir: 'll', assembly: 's' };

function fileStem(scene: Scene | undefined): string {
  return scene?.result.settings.functionName?.replace(/\W+/g, '_') || 'input';
}

function sourceFileName(scene: Scene | undefined): string {
  if (isLog(scene?.result)) return `${fileStem(scene)}.log`;
  return `${fileStem(scene)}.${EXTENSIONS[scene?.result.stages[0]?.language ?? 'mir']}`;
}

export default function ExportMenu(): ReactNode {
  const scene = useStore((state) => state.latest);
  const source = useStore((state) => state.source);
  return (
    <>
      {scene?.picture && <FigureExports scene={scene} picture={scene.picture} />}
      {scene?.picture && <StageExports scene={scene} picture={scene.picture} />}
      <section>
        <h2>{isLog(scene?.result) ? 'The whole timeline' : 'Your text'}</h2>
        <div className="popover-buttons">
          <button className="button is-outlined" onClick={() => download(sourceFileName(scene), new Blob([source]))}>
            <Download aria-hidden />
            Save as {sourceFileName(scene)}
          </button>
        </div>
      </section>
    </>
  );
}

const FIGURE_NAMES = Object.keys(FIGURES) as FigureName[];

function onPageChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.body, { childList: true, subtree: true });
  return () => observer.disconnect();
}

/** A diagram whose code loads on demand may appear while the menu is open. */
function useFiguresOnShow(): FigureName[] {
  const onShow = useSyncExternalStore(onPageChange, () =>
    FIGURE_NAMES.filter((name) => figuresNamed(name).length > 0).join(),
  );
  return FIGURE_NAMES.filter((name) => onShow.split(',').includes(name));
}

function FigureExports({ scene, picture }: Props): ReactNode {
  const { functionName, cpu } = scene.result.settings;
  async function save(name: FigureName, format: string): Promise<void> {
    dismiss('export');
    const svg = standaloneSvg(name, `${functionName} on ${cpu} · MIRscope`);
    const content = format === 'svg' ? new Blob([svg], { type: 'image/svg+xml' }) : await pngOf(svg);
    download(`${fileStem(scene)}-${picture.stage.id}-${name}.${format}`, content);
  }
  const names = useFiguresOnShow();
  return (
    <section>
      <h2>Diagrams on show</h2>
      {names.map((name) => (
        <div key={name} className="popover-row">
          <span>{FIGURES[name]}</span>
          {['SVG', 'PNG'].map((format) => (
            <button
              key={format}
              className="button is-outlined"
              aria-label={`${FIGURES[name]} as ${format}`}
              onClick={() => save(name, format.toLowerCase()).catch(reportFailure)}
            >
              {format}
            </button>
          ))}
        </div>
      ))}
    </section>
  );
}

function StageExports({ scene, picture: { stage } }: Props): ReactNode {
  const { request } = scene;
  const [texts, setTexts] = useState<ExportedTexts>();
  // Fetched ahead, since some browsers allow copying only at the moment of a click.
  useEffect(() => {
    let isCurrent = true;
    dismiss('export');
    engine
      .ask((api) => api.stageExports(request, stage.id))
      .then((answer) => isCurrent && setTexts(answer), reportFailure);
    return () => {
      isCurrent = false;
      setTexts(undefined);
    };
  }, [request, stage.id]);
  const { mir, litTest, command, address } = texts ?? {};
  const copies = {
    [stage.language === 'assembly' ? 'assembly' : 'MIR']: mir,
    'lit test': litTest,
    'llc command': command,
  };
  return (
    <section>
      <h2>{stage.author === 'input' ? 'The input' : `The output of ${stage.label}`}</h2>
      <div className="popover-buttons">
        {Object.entries(copies).map(([what, text]) => (
          <button
            key={what}
            className="button is-outlined"
            aria-label={`Copy the ${what}`}
            disabled={!text}
            onClick={() => copyText(text ?? '', `the ${what}`)}
          >
            <Copy aria-hidden />
            {what}
          </button>
        ))}
        {address && (
          <a className="button is-outlined" href={address} target="_blank" rel="noreferrer">
            <ExternalLink aria-hidden />
            Open in Compiler Explorer
          </a>
        )}
      </div>
      {texts && !command && <p>llc has no command that takes your text to this stage.</p>}
      {command && !address && (
        <p>
          This function is too long for a link to Compiler Explorer. Copy the llc command, which holds its flags and its
          code.
        </p>
      )}
    </section>
  );
}
