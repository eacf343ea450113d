// The markup of lesson text: a small part of Markdown, read into plain data. It has no HTML and no images.

export type Inline =
  | { readonly kind: 'text' | 'code' | 'strong' | 'emphasis'; readonly text: string }
  /** `link` goes to another site. `view` changes what the playground shows, by the parameters of a permalink. */
  | { readonly kind: 'link' | 'view'; readonly text: string; readonly target: string };

export type Block =
  | { readonly kind: 'paragraph'; readonly content: readonly Inline[] }
  | { readonly kind: 'list'; readonly isNumbered: boolean; readonly items: readonly (readonly Inline[])[] }
  | { readonly kind: 'code'; readonly lines: readonly string[] };

const INLINE = new RegExp(
  [
    /`(?<code>[^`]+)`/,
    /\*\*(?<strong>[^*]+)\*\*/,
    /(?<!\w)\*(?<emphasis>[^*\s][^*]*)(?<!\s)\*/,
    /\[(?<label>[^[\]]+)\]\((?:#(?<view>[^\s()]+)|(?<link>https?:\/\/[^\s()]+))\)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function readInlines(text: string): Inline[] {
  const inlines: Inline[] = [];
  let end = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(INLINE)) {
    inlines.push({ kind: 'text', text: text.slice(end, index) });
    const style = (['code', 'strong', 'emphasis'] as const).find((kind) => groups[kind]);
    const kind = groups.view ? 'view' : 'link';
    inlines.push(style ? { kind: style, text: groups[style] } : { kind, text: groups.label, target: groups[kind] });
    end = index + whole.length;
  }
  inlines.push({ kind: 'text', text: text.slice(end) });
  return inlines.filter((inline) => inline.text !== '');
}

const ITEM_MARK = /^(?:-|\d{1,2}\.) +/m;

export function readMarkup(text: string): Block[] {
  return text.split(/^```.*$/m).flatMap((part, index): Block[] => {
    if (index % 2 === 1) return [{ kind: 'code', lines: part.split('\n').filter((line) => line.trim()) }];
    return part.split(/\n\s*\n/).flatMap(readParagraph);
  });
}

/** A list may follow its lead-in with no blank line between. */
function readParagraph(text: string): Block[] {
  const [lead, ...items] = text.split(ITEM_MARK).map((part) => readInlines(part.trim().replace(/\s+/g, ' ')));
  const blocks: Block[] = lead.length > 0 ? [{ kind: 'paragraph', content: lead }] : [];
  if (items.length > 0) blocks.push({ kind: 'list', isNumbered: !ITEM_MARK.exec(text)![0].startsWith('-'), items });
  return blocks;
}

/** The parameters of each link that changes the playground's view. */
export function viewLinksIn(text: string): string[] {
  return readMarkup(text)
    .flatMap((block) => (block.kind === 'code' ? [] : block.kind === 'list' ? block.items.flat() : block.content))
    .flatMap((inline) => (inline.kind === 'view' ? [inline.target] : []));
}
