declare module 'virtual:opening' {
  /** Undefined on the dev server. */
  const opening: import('../state/opening.ts').Opening | undefined;
  export default opening;
}
