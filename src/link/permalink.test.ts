import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodePermalink, encodePermalink, LinkError, packText } from './index.ts';
import { MAX_UNPACKED_BYTES } from './packed-text.ts';

const SOURCE = 'name: größe\nbody: |\n  bb.0:\n    S_ENDPGM 0\n';
const PACKED = 'y0vMTbVSSC86vO3w_FSupPyUSiuFGi4FhaQkPQMrLgUFBYXgeFc_lwB3XwUDLgA';
const FROZEN_V1 = `#v=1&src=${PACKED}&cpu=gfx1100&features=%2Bwavefrontsize64&fn=gr%C3%B6%C3%9Fe&run=1&banks=uniformity&from=legalize&stage=select&step=3&compare=tahiti&sel=instruction.banks.7&embed=1`;
const seeded = { seed: 20, numRuns: 300 };

describe('the permalink', () => {
  it('keeps a budget of VGPRs, and ignores one that is no count', () => {
    const frozen = `#v=1&src=${PACKED}&opt=1&vgprs=24&stage=allocate`;
    const link = { source: SOURCE, optimizes: true, vgprBudget: 24, stage: 'allocate' };
    expect([decodePermalink(frozen), decodePermalink(encodePermalink(link))]).toEqual([link, link]);
    for (const count of ['0', '-4', 'few'])
      expect(decodePermalink(frozen.replace('vgprs=24', `vgprs=${count}`))).not.toHaveProperty('vgprBudget');
  });

  it('reads a link of version 1', () => {
    expect(decodePermalink(FROZEN_V1)).toEqual({
      source: SOURCE,
      cpu: 'gfx1100',
      features: '+wavefrontsize64',
      functionName: 'größe',
      runLine: 1,
      banks: 'uniformity',
      optimizes: false,
      from: 'legalize',
      stage: 'select',
      step: 3,
      compare: 'tahiti',
      selection: { kind: 'instruction', stage: 'banks', id: 7 },
      embed: true,
    });
  });

  it('reads a link that names the diagram tab, the filled pane and folded panes', () => {
    const frozen = `v=1&src=${PACKED}&opt=auto&panel=waves&fill=diagrams&fold=source,why`;
    const link = { source: SOURCE, panel: 'waves', filled: 'diagrams', folded: ['source', 'why'] };
    expect(decodePermalink(frozen)).toEqual(link);
    expect(decodePermalink(encodePermalink(link))).toEqual(link);
    expect(decodePermalink(`v=1&src=${PACKED}&opt=auto&panel=x&fill=y&fold=z`)).toEqual({ source: SOURCE });
  });

  it('reads a link to a block', () => {
    const { selection } = decodePermalink(`v=1&src=${PACKED}&sel=block.before.3`);
    expect(selection).toEqual({ kind: 'block', side: 'before', number: 3 });
    expect(decodePermalink(encodePermalink({ source: '', selection })).selection).toEqual(selection);
  });

  it.each([true, false, 'early', undefined])('keeps Optimize as %s', (optimizes) => {
    expect(decodePermalink(encodePermalink({ source: SOURCE, optimizes })).optimizes).toBe(optimizes);
  });

  it.each([
    ['LLVM IR', 'define void @f() {\n  ret void\n}', true],
    ['a shader with a branch', 'define amdgpu_ps void @f() {\n  br label %body\nbody:\n  ret void\n}', true],
    ['a shader that the first release translated', 'define amdgpu_ps void @f() {\n  ret void\n}', 'early'],
    ['MIR with its module', '--- |\n  define void @f() { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n', false],
  ])('opens %s as before where it does not mention Optimize', (_, source, optimizes) => {
    expect(decodePermalink(encodePermalink({ source }).replace('&opt=auto', '')).optimizes).toBe(optimizes);
  });

  it('writes what it read', () => {
    const link = decodePermalink(FROZEN_V1);
    expect(decodePermalink(encodePermalink(link))).toEqual(link);
  });

  it.each([
    { kind: 'line', line: 12 },
    { kind: 'register', name: '%a.b' },
    { kind: 'register', name: '$sgpr4_sgpr5' },
    { kind: 'peak', side: 'after', file: 'vgpr' },
    { kind: 'compared', stage: 'select', id: 0 },
    { kind: 'instruction', stage: 'si-fold-operands.2', id: 4 },
  ])('keeps the selection %o', (selection) => {
    expect(decodePermalink(encodePermalink({ source: '', selection }))).toEqual({ source: '', selection });
  });

  it('packs text that any DEFLATE library can unpack', () => {
    expect(inflateRawSync(Buffer.from(packText(SOURCE), 'base64url')).toString()).toBe(SOURCE);
  });

  it('keeps any text and any function name', () => {
    const text = fc.string({ unit: 'binary' });
    const keeps = fc.property(text, text, (source, functionName) => {
      expect(decodePermalink(encodePermalink({ source, functionName }))).toEqual({ source, functionName });
    });
    fc.assert(keeps, seeded);
  });

  it('keeps a long text, whose characters straddle the slices', () => {
    const source = fc.sample(fc.string({ unit: 'binary' }), { seed: 1, numRuns: 5000 }).join('');
    expect(decodePermalink(encodePermalink({ source })).source).toBe(source);
  });

  it('ignores unknown keys and unreadable options', () => {
    expect(decodePermalink(`v=1&src=${PACKED}&colour=red&stage=at+noon&step=-1&sel=x&opt=2`)).toEqual({
      source: SOURCE,
    });
  });

  it('reads the negated number of a line of LLVM IR as that line', () => {
    const { selection } = decodePermalink(`v=1&src=${PACKED}&sel=instruction.input.-12`);
    expect(selection).toEqual({ kind: 'line', line: 12 });
  });

  it('takes a plus sign written by hand', () => {
    expect(decodePermalink(`v=1&src=${PACKED}&features=+xnack,-dpp,+mai-insts`).features).toBe(
      '+xnack,-dpp,+mai-insts',
    );
  });

  it('leaves other fragments alone', () => {
    expect(decodePermalink('')).toBeUndefined();
    expect(decodePermalink('#example=fma')).toBeUndefined();
  });

  it.each([
    [`v=2&src=${PACKED}`, /newer MIRscope/],
    [`src=${PACKED}`, /format version/],
    ['v=1', /missing/],
    ['v=1&src=', /no text/],
    ['v=1&src=!!!', /damaged/],
    [`v=1&src=${deflateRawSync(Buffer.from([0xff, 0xfe])).toString('base64url')}`, /damaged/],
  ])('refuses %s', (fragment, message) => {
    expect(() => decodePermalink(fragment)).toThrow(message);
  });

  it('refuses a link cut short at any point', () => {
    for (let length = 1; length < PACKED.length - 1; length++) {
      expect(() => decodePermalink(`v=1&src=${PACKED.slice(0, length)}`), `at ${length}`).toThrow(/damaged/);
    }
  });

  it('refuses a link that unpacks past the limit', () => {
    const packed = deflateRawSync(Buffer.alloc(MAX_UNPACKED_BYTES + 1, 'a')).toString('base64url');
    expect(() => decodePermalink(`v=1&src=${packed}`)).toThrow(/limit of 16 MB/);
  });

  it('answers a mutated link with a link or a message', () => {
    const edits = fc.array(fc.tuple(fc.nat(FROZEN_V1.length), fc.nat(4), fc.string({ maxLength: 3 })), {
      maxLength: 4,
    });
    const answers = fc.property(edits, (changes) => {
      const mutated = changes.reduce(
        (text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut),
        FROZEN_V1,
      );
      try {
        return typeof (decodePermalink(mutated)?.source ?? '') === 'string';
      } catch (error) {
        return error instanceof LinkError;
      }
    });
    fc.assert(answers, { ...seeded, numRuns: 2000 });
  });
});
