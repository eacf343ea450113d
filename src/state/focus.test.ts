import { describe, expect, it } from 'vitest';
import { buildScene } from '../worker/build-scene.ts';
import { focusOf, selectionAt } from './focus.ts';

const source = `---
name: f
legalized: true
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $sgpr0_sgpr1, $vgpr0
    %a:_(s32) = COPY $sgpr1
    %b:_(s32) = COPY $vgpr0
    %sum:_(s32) = G_FADD %a, %b
    S_ENDPGM 0, implicit %sum
...
`;

function lit(request, side) {
  const { picture } = buildScene({ source, cpu: 'gfx900', ...request });
  const rows = [...focusOf(picture, request.selection).rows[side]].sort((a, b) => a - b);
  return rows.map((row) => /[A-Z][A-Z0-9_]+/.exec(picture.panes[side].listing.rows[row].text)[0]);
}

describe('the focus', () => {
  it('follows a source line to all that it became', () => {
    expect(lit({ stage: 'banks', selection: { kind: 'line', line: 10 } }, 'after')).toEqual(['COPY', 'G_FADD']);
  });

  it('follows an instruction into other stages', () => {
    const selection = selectionAt(buildScene({ source, stage: 'input' }).picture, { side: 'after', row: 3 });
    expect(lit({ stage: 'banks', selection }, 'after')).toEqual(['COPY', 'G_FADD']);
    expect(lit({ stage: 'allocate', selection }, 'before')).toEqual(['COPY', 'V_ADD_F32_']);
  });

  it('lights the definition and uses of a register, and physical tuples that overlap it', () => {
    expect(lit({ stage: 'input', selection: { kind: 'register', name: '%b' } }, 'after')).toEqual(['COPY', 'G_FADD']);
    expect(lit({ stage: 'input', selection: { kind: 'register', name: '$sgpr1' } }, 'after')).toEqual(['COPY']);
  });

  it('lights nothing for a selection that a link made up', () => {
    expect(lit({ stage: 'select', selection: { kind: 'instruction', stage: 'translate', id: 999 } }, 'after')).toEqual(
      [],
    );
  });
});

describe('a comparison', () => {
  const kinds = (compare) =>
    new Set(buildScene({ source, cpu: 'gfx900', stage: 'select', compare }).picture.links.map(({ kind }) => kind));

  it('finds no difference between a GPU and itself', () => {
    expect(kinds('gfx900')).toEqual(new Set(['same']));
  });

  it('reports a GPU that does not exist, and shows the stage alone', () => {
    const { result, picture } = buildScene({ source, compare: 'gfx9000' });
    expect(picture.kind).toBe('stage');
    expect(result.diagnostics.at(-1).message).toMatch(/^on gfx9000: /);
  });
});

it.each([
  ['input', /^then:/],
  ['translate', /^bb\.2\.then/],
])('a header picks its block in %s', (stage, header) => {
  const source =
    'define void @f(i1 %c, ptr %p) {\n  br i1 %c, label %then, label %end\nthen:\n  %v = load volatile i32, ptr %p\n  br label %end\nend:\n  ret void\n}';
  const { picture } = buildScene({ source, stage, optimizes: false });
  const { rows } = picture.panes.after.listing;
  const place = { side: 'after', row: rows.findIndex(({ text }) => header.test(text)) };
  const selection = selectionAt(picture, place);
  const focus = focusOf(picture, selection);
  expect([selection.kind, focus.primary]).toEqual(['block', place]);
  expect([...focus.rows.after].map((row) => rows[row].block)).toEqual(
    Array(focus.rows.after.size).fill(rows[place.row].block),
  );
  expect(focus.rows.after.size).toBeGreaterThan(1);
});
