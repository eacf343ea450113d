// What Why says, and what the lists light up, held against the listings themselves.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { selectedProgram } from '../compiler/passes/allocate/testing/programs.ts';
import { createSubtarget } from '../compiler/target/subtarget.ts';
import { EXAMPLES } from '../examples/index.ts';
import { COURSE } from '../lessons/course.ts';
import { programsIn } from '../lessons/programs.ts';
import { api } from '../worker/api.ts';
import { buildScene } from '../worker/build-scene.ts';
import { compilationOf } from '../worker/compilations.ts';
import { focusOf, selectionAt, sidesOf } from './focus.ts';
import { questionOf } from './question.ts';

/** `npm test` takes an even sample of steps and rows. CI takes every step. */
const IS_THOROUGH = process.env.THOROUGH !== undefined;
const [MOST_STEPS, MOST_ROWS] = IS_THOROUGH ? [Infinity, 1] : [2, 2];

const example = (id) => EXAMPLES.find((each) => each.id === id).source;
const generated = fc.sample(fc.array(fc.nat(1000), { minLength: 30, maxLength: 60, size: 'max' }), {
  seed: 1,
  numRuns: IS_THOROUGH ? 6 : 3,
});
const PROGRAMS = [
  ...EXAMPLES.map(({ id, source }) => [id, { source }]),
  ['collatz by uniformity', { source: example('kernel-collatz'), banks: 'uniformity' }],
  ...COURSE.flatMap(programsIn).filter(([place]) => !place.endsWith('solved')),
  ...generated.map((choices, index) => [
    `generated ${index}`,
    { source: selectedProgram(choices, createSubtarget({ cpu: 'gfx906' })), cpu: 'gfx906' },
  ]),
];

/** At most `most` of the numbers below `count`, evenly spread, and shifted by `turn` so that samples differ. */
function sample(count, most, turn = 0) {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, index) => (Math.floor((index * count) / length) + turn) % count);
}

/** All that the page shows for a scene and a selection. */
function look(scene, selection) {
  const { picture } = scene;
  const focus = focusOf(picture, selection);
  const rowAt = (side, row) => picture.panes[side].listing.rows[row];
  const lit = (side) => [...focus.rows[side]].map((row) => rowAt(side, row));
  const { account, divergence } = api.details(questionOf(scene, selection, focus));
  const subject = focus.primary && rowAt(focus.primary.side, focus.primary.row);
  return { ...account, divergence, focus, subject, lit: { before: lit('before'), after: lit('after') } };
}

function pick(request, side, pattern) {
  const scene = buildScene(request);
  const row = scene.picture.panes[side].listing.rows.findIndex(({ text }) => pattern.test(text));
  return look(scene, selectionAt(scene.picture, { side, row }));
}

const touchedBy = ({ root, removed, created, changed, retyped }) => [root, removed, created, changed, retyped].flat();

const isIr = ({ panes }, { side }) => panes[side].stage.language === 'ir';

function checkPicked(scene, whole, place) {
  const { picture } = scene;
  const { subject, explanation, relation, chain, fate, focus } = look(scene, selectionAt(picture, place));
  const where = `${picture.stage.id}, step ${picture.step}, ${place.side}: ${subject.text}`;
  expect(focus.primary, where).toEqual(place);
  if (focus.stop) return expect(focus.stop.instruction, where).toBe(subject.id);
  expect(explanation ?? fate, where).toBeDefined();

  const atEnd = whole.after.rows.find(({ id }) => id === subject.id);
  const coming = whole.steps.slice(picture.step ?? Infinity);
  if (fate?.kind === 'kept') {
    expect(atEnd?.text, where).toBe(whole.before.rows.find(({ id }) => id === subject.id).text);
    expect(picture.stage.outcome.kind, where).toBe('done');
  }
  if (fate?.kind === 'respelled') expect(atEnd, where).toBeDefined();
  if (isIr(picture, place)) return;
  const next = coming.find((rewrite) => touchedBy(rewrite).includes(subject.id));
  expect(fate?.kind === 'later' ? whole.steps[fate.stepCount - 1] : undefined, where).toBe(next);

  expect(relation, where).not.toBe('descendant');
  if (relation === 'folded') expect(atEnd, where).toBeUndefined();
  for (const { stepCount, rule, why } of chain?.rewrites ?? []) {
    expect(stepCount, where).toBeLessThanOrEqual(picture.step ?? Infinity);
    expect([rule, why.at(-1)], where).toEqual([whole.steps[stepCount - 1].rule, '.']);
  }
  const explained = chain?.rewrites.find(({ isExplained }) => isExplained);
  if (explained) expect(explanation, where).toMatchObject({ why: explained.why, root: explained.root });
}

function checkUnpicked(scene, whole) {
  const { picture } = scene;
  const { subject, explanation, relation, chain, focus, lit } = look(scene, undefined);
  const where = `${picture.stage.id}, step ${picture.step}`;
  const litIds = [...lit.before, ...lit.after].map(({ id }) => id);
  if (focus.stop)
    return expect(
      litIds.filter((id) => id !== focus.stop.instruction),
      where,
    ).toEqual([]);
  if (!picture.featured) return expect([litIds, explanation], where).toEqual([[], undefined]);

  const rewrite = whole.steps.find(({ step }) => step === focus.step);
  if (picture.step !== undefined) expect(rewrite, where).toBe(whole.steps[picture.step - 1]);
  expect(explanation.rule, where).toBe(rewrite.rule);
  const listed = new Set(picture.panes.after.listing.rows.map(({ id }) => id));
  expect(litIds, where).toEqual(expect.arrayContaining(rewrite.created.filter((id) => listed.has(id))));
  // Translate starts from nothing, so what it makes and then removes has no row in either list.
  if (!subject) return expect([picture.stage.id, litIds], where).toEqual(['translate', []]);
  expect(litIds, where).toContain(subject.id);
  if (relation === 'descendant') expect(chain.rewrites.length, where).toBeGreaterThan(1);
  else if (!isIr(picture, focus.primary)) expect([...touchedBy(rewrite), ...rewrite.read], where).toContain(subject.id);
}

const divergentBranches = ({ blocks }) => blocks.filter((block) => block.hasDivergentBranch).length;

it.each(PROGRAMS)('Why and the lists say true things of %s', { timeout: 120_000 }, (_, request) => {
  const compilation = compilationOf(request);
  for (const { id: stage, stepCount } of compilation.result.stages.slice(1)) {
    const whole = compilation.view(stage);
    const [first, last] = [whole.before, whole.after].map(divergentBranches);
    for (const step of [undefined, ...sample(stepCount, MOST_STEPS)]) {
      const scene = buildScene({ ...request, stage, step });
      checkUnpicked(scene, whole);
      for (const side of sidesOf(scene.picture)) {
        const { rows } = scene.picture.panes[side].listing;
        for (const row of sample(rows.length, step === undefined ? 4 : MOST_ROWS, step ?? 1)) {
          if (rows[row].id !== undefined) checkPicked(scene, whole, { side, row });
        }
      }
      // Only a new waterfall loop adds a divergent branch.
      const count = divergentBranches(scene.picture.panes.after.listing);
      const hasNewBlocks = whole.after.blocks.length !== whole.before.blocks.length;
      // Translate starts from an empty function.
      if (stage === 'translate') expect(count, `${stage}, step ${step}`).toBeLessThanOrEqual(last);
      else if (hasNewBlocks) expect([count >= first, count <= last], `${stage}, step ${step}`).toEqual([true, true]);
      else expect(count, `${stage}, step ${step}`).toBe(first);
    }
  }
});

describe('Why', () => {
  it('says when the turn of an instruction comes, while stepping', () => {
    const request = { source: example('wide-add'), stage: 'legalize', step: 0 };
    for (const side of ['before', 'after']) {
      const { fate } = pick(request, side, /%sum.* = G_ADD/);
      expect(look(buildScene({ ...request, step: fate.stepCount })).subject.text).toMatch(/%sum.* = G_ADD/);
    }
  });

  it('does not say that a stopped pass leaves alone what it never reached', () => {
    expect(pick({ source: example('load-rejected') }, 'before', /%base.* = COPY/).fate).toEqual({ kind: 'unfinished' });
  });

  it('is about the instruction that is lit, when one side of a comparison stops', () => {
    const { focus, lit } = look(
      buildScene({ source: example('kernel-collatz'), stage: 'banks', compare: 'uniformity' }),
    );
    expect(focus.stop.text).toContain('end.cf');
    expect([lit.before, lit.after.map(({ text }) => text)]).toEqual([[], [focus.stop.text]]);
  });

  it('leads from a listed instruction to a copy that Allocate made and removed', () => {
    const request = { source: example('wide-add'), stage: 'allocate' };
    const { steps, before } = compilationOf(request).view('allocate');
    const isListed = (id) => before.rows.some((row) => row.id === id);
    const step = 1 + steps.findIndex(({ rule, root }) => rule === 'allocate.needless' && !isListed(root));
    const { subject, relation, chain, explanation } = look(buildScene({ ...request, step }));
    expect([subject.text, relation]).toEqual([expect.stringContaining('REG_SEQUENCE'), 'descendant']);
    expect([chain.rewrites[0].rule, explanation.rule]).toEqual(['allocate.sequence', 'allocate.needless']);
  });

  it('starts a chain at the picked instruction, and shows the rest', () => {
    const request = { source: example('image-packed') };
    const { subject, explanation, chain } = pick(request, 'before', /G_UNMERGE_VALUES/);
    expect(explanation.root).toBe(subject.text);
    const opcodesOf = ({ rewrites }) => [...new Set(rewrites.map(({ root }) => /G_\w+/.exec(root)[0]))];
    expect(opcodesOf(chain)).toEqual(['G_UNMERGE_VALUES', 'G_BUILD_VECTOR', 'G_MERGE_VALUES', 'G_ZEXT']);
    const made = pick(request, 'after', /G_SHL/);
    expect(made.relation).toBe('made');
    expect(opcodesOf(made.chain).slice(1)).toEqual(['G_UNMERGE_VALUES', 'G_BUILD_VECTOR', 'G_MERGE_VALUES']);
  });

  it('traces divergence through the instructions as they are at that step', () => {
    const request = { source: example('fma-banks'), stage: 'banks', step: 0 };
    const { subject, divergence } = pick(request, 'after', /G_FMA/);
    expect(divergence[0].text).toBe(subject.text);
  });
});

it('what is divergent stays so at every step of Allocate', () => {
  const compilation = compilationOf({ source: example('divergent-branch') });
  const { before, steps } = compilation.view('allocate');
  const wasDivergent = new Map(before.values.map(({ name, isDivergent }) => [name, isDivergent]));
  for (let step = 0; step <= steps.length; step++) {
    const { blocks, values } = compilation.view('allocate', step).after;
    expect(blocks.map((block) => block.hasDivergentBranch)).toEqual([true, false, false]);
    for (const { name, isDivergent } of values) if (name[0] === '%') expect(isDivergent).toBe(wasDivergent.get(name));
  }
});
