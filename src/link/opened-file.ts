// What `mirscope open` serves beside the site. The page only ever asks for these, and sends nothing.

/** The site is under a folder with this prefix and a secret. */
export const OPEN_FOLDER_PREFIX = 'open-';

export const OPEN_PATHS = {
  /** Server-sent events. Each is an `Edition`, and the first comes at once. */
  editions: 'opened/editions',
  text: 'opened/text',
  /** An array of `SourceText`. */
  sources: 'opened/sources',
} as const;

export interface Edition {
  /** Rises when the text or the sources change. */
  readonly number: number;
  readonly title: string;
  /** Why the file's latest save has no text. The text is then that of the last good one. */
  readonly error?: string;
}

export interface SourceText {
  readonly path: string;
  readonly text: string;
}

export function isOpenedByCommand(pathname: string): boolean {
  return new RegExp(`^/${OPEN_FOLDER_PREFIX}[0-9a-f]{32}/`).test(pathname);
}
