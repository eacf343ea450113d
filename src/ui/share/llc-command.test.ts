import { expect, it } from 'vitest';
import { compilerExplorerAddress, llcCommand } from './llc-command.ts';

it('quotes what a shell would act on', () => {
  expect(llcCommand(['-mcpu=gfx900', "-mattr=+a;echo '$x'"], 'f.mir')).toBe(
    String.raw`llc -mcpu=gfx900 '-mattr=+a;echo '\''$x'\''' f.mir -o -`,
  );
});

it('carries any text to Compiler Explorer in one path segment', () => {
  const source = '# größe ??? 😀\n';
  const [, , state, ...rest] = new URL(compilerExplorerAddress(source, false, [])).pathname.split('/');
  expect(rest).toEqual([]);
  expect(JSON.parse(atob(decodeURIComponent(state))).sessions[0].source).toBe(source);
});
