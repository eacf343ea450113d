// Lesson text as React nodes. Nothing here is ever HTML.
import { createContext, type ReactNode, use } from 'react';
import { type Block, type Inline, readInlines, readMarkup } from '../../lessons/markup.ts';
import { MirText } from '../mir-text/MirText.tsx';

/** What a link that changes the playground's view does. */
export const ViewLinks = createContext<(query: string) => void>(() => undefined);

export function Markup({ text }: { readonly text: string }): ReactNode {
  return (
    <div className="prose">
      {readMarkup(text).map((block, index) => (
        <BlockOf key={index} block={block} />
      ))}
    </div>
  );
}

export function InlineMarkup({ text }: { readonly text: string }): ReactNode {
  return <Inlines inlines={readInlines(text)} />;
}

export function CodeBlock({ lines }: { readonly lines: readonly string[] }): ReactNode {
  return (
    <div className="code-block">
      {lines.map((line, index) => (
        <MirText key={index} text={line} isExact />
      ))}
    </div>
  );
}

function BlockOf({ block }: { readonly block: Block }): ReactNode {
  if (block.kind === 'code') return <CodeBlock lines={block.lines} />;
  if (block.kind === 'paragraph') {
    return (
      <p>
        <Inlines inlines={block.content} />
      </p>
    );
  }
  const List = block.isNumbered ? 'ol' : 'ul';
  return (
    <List>
      {block.items.map((item, index) => (
        <li key={index}>
          <Inlines inlines={item} />
        </li>
      ))}
    </List>
  );
}

const TAGS = { text: 'span', code: 'code', strong: 'strong', emphasis: 'em' } as const;

function Inlines({ inlines }: { readonly inlines: readonly Inline[] }): ReactNode {
  const showView = use(ViewLinks);
  return inlines.map((inline, index) => {
    if (!('target' in inline)) {
      const Tag = TAGS[inline.kind];
      return <Tag key={index}>{inline.text}</Tag>;
    }
    return inline.kind === 'view' ? (
      <button key={index} className="view-link" onClick={() => showView(inline.target)}>
        {inline.text}
      </button>
    ) : (
      <a key={index} href={inline.target} title={inline.target} target="_blank" rel="noopener noreferrer">
        {inline.text}
      </a>
    );
  });
}
