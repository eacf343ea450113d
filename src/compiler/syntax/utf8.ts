/** Browsers and Node both have it, though the language does not. */
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

export const utf8 = new TextDecoder();
