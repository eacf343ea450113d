export { LinkError, packText } from './packed-text.ts';
export { decodePermalink, encodePermalink, type Permalink, type ViewOptions } from './permalink.ts';
