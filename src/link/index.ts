export { LinkError, packText, unpackText } from './packed-text.ts';
export { decodePermalink, encodePermalink, type Permalink, type ViewOptions } from './permalink.ts';
