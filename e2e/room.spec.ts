// How the page spends its room.
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from './playground.ts';
import { BRANCH, FMA } from './sources.ts';

const slot = (page, pane) => page.locator(`.slot[data-pane=${pane}]`);
const WHOLLY = { ratio: 0.98 };

const countInView = (page, side) =>
  page.getByRole('listbox', { name: 'Instructions' }).evaluate((list, side) => {
    const { top, bottom } = list.getBoundingClientRect();
    const boxes = [...list.querySelectorAll(`[data-list=${side}] .row:not(.is-header) .row-band`)];
    return boxes.map((box) => box.getBoundingClientRect()).filter((box) => box.top >= top && box.bottom <= bottom)
      .length;
  }, side);

test('a kernel has room: one line of stages, 14 instructions, Find, blocks and a fitted graph', async ({
  playground,
  page,
}) => {
  await playground.open('example=escape&stage=select');
  await expect(playground.registers('after')).toBeInViewport(WHOLLY);
  await playground.settle();
  for (const stage of await page.locator('.stage').all()) await expect(stage).toBeInViewport({ ratio: 0.9 });
  expect(await countInView(page, 'after')).toBeGreaterThanOrEqual(14);

  await page.keyboard.press('/');
  const field = page.getByRole('textbox', { name: 'Find in the lists' });
  await field.fill('invariant load');
  const picked = page.locator('.row.is-primary');
  await expect(picked).toBeInViewport(WHOLLY);
  await expect(picked).toContainText('dereferenceable');
  await expect(page.getByLabel('Matches')).toHaveText(/^1 of \d+$/);
  await field.fill('s_endpgm');
  await field.press('Enter');
  await expect(page.getByLabel('Matches')).toHaveText('2 of 2');
  await expect(playground.rows('after', 'S_ENDPGM')).toBeInViewport(WHOLLY);
  await field.press('Escape');

  const store = playground.rows('after', 'GLOBAL_STORE');
  await expect(store).not.toContainText('addrspace');
  await store.locator('.row-fold').click();
  await expect(store).toContainText('addrspace');
  await playground.pick('after', 'GLOBAL_STORE');
  await page.keyboard.press('Enter');
  await expect(store).not.toContainText('addrspace');

  const why = playground.why.getByRole('group', { name: 'Explanation' });
  await expect(why).toContainText('History');
  await why.evaluate((element) => (element.scrollTop = 100));
  await page.keyboard.press('ArrowUp');
  await expect(why).toHaveJSProperty('scrollTop', 0);

  await playground.button('Control flow').click();
  await playground.pick('after', /^bb\.7/);
  await expect(why).toContainText('Comes after');
  const graph = page.getByRole('group', { name: 'Control flow: After Select' });
  await expect(graph.getByRole('button', { pressed: true })).toContainText('bb.7');
  await expect(graph).toBeInViewport(WHOLLY);

  await page.keyboard.press('/');
  await playground.button('Fold Source').click();
  await playground.button('Fold Why').click();
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
});

test('panes fill the window and fold, and a link and an embed keep that', async ({ playground, page }) => {
  await playground.open({ source: BRANCH });
  const box = (pane) => slot(page, pane).boundingBox();
  await playground.editor.click();
  const usual = await box('source');
  await page.keyboard.press('Alt+Enter');
  expect((await box('source')).width).toBeGreaterThan(1340);
  await expect(playground.stagePane).toBeHidden();
  await playground.button('Show all panes').click();
  expect(await box('source')).toEqual(usual);

  await page.keyboard.press('w');
  expect((await box('why')).height).toBeLessThan(45);
  expect((await box('source')).height).toBeGreaterThan(usual.height + 200);
  await playground.button('Waves per SIMD').click();
  await page.keyboard.press('f');
  await playground.button('Share').click();
  const link = await page.getByRole('textbox', { name: 'Permalink' }).inputValue();
  for (const address of [`${link}&embed=1`, link]) {
    await page.goto('about:blank');
    await page.goto(address);
    await expect(playground.button('Waves per SIMD')).toHaveAttribute('aria-pressed', 'true');
    expect((await box('diagrams')).height).toBeGreaterThan(700);
  }
  await page.keyboard.press('Escape');
  await expect(playground.stagePane).toBeVisible();
  await expect(playground.button('Unfold Why')).toBeVisible();
});

test('after a paste, the editor shows the function that the results do', async ({ playground }) => {
  await playground.open({ source: FMA });
  const named = (name) =>
    `define i32 @${name}(i32 %x) {\n${'  ; filler\n'.repeat(40)}  %${name}_sum = add i32 %x, 1\n  ret i32 %${name}_sum\n}\n`;
  await playground.write(named('first') + named('second'));
  await expect(playground.picker('Function')).toHaveValue('first');
  await expect(playground.editor).toContainText('%first_sum');
  await expect(playground.editor).not.toContainText('%second_sum');

  await playground.page.evaluate((text) => navigator.clipboard.writeText(text), named('third'));
  await playground.page.keyboard.press('ControlOrMeta+End');
  await playground.page.keyboard.press('ControlOrMeta+V');
  await expect(playground.picker('Function')).toHaveValue('third');
});

test('beside a long expansion, its instruction stays in view', async ({ playground, page }) => {
  const source = 'define i64 @f(i64 %a, i64 %b) {\n  %q = udiv i64 %a, %b\n  ret i64 %q\n}\n';
  await playground.open({ source, stage: 'legalize' });
  await page
    .getByRole('listbox', { name: 'Instructions' })
    .evaluate((list) => (list.scrollTop = list.scrollHeight / 2));
  await expect(playground.rows('after', 'bb.')).toHaveCount(0);
  await expect(playground.rows('before', 'G_UDIV')).toBeInViewport({ ratio: 0.9 });
});

test('on a phone, Why shares the screen with the lists, and large text is not cut off', async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await playground.open({ source: BRANCH });
  const list = page.getByRole('listbox', { name: 'Instructions' });
  await list.evaluate((element) => element.scrollIntoView());
  await expect(playground.why).toBeInViewport(WHOLLY);

  await playground.button('Settings').click();
  await playground.button('175%').click();
  const cutOff = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('button, select, label, h2, h3, p, .chip')]
        .filter((element) => element.checkVisibility() && !element.closest('.monaco-editor, .stage-strip nav'))
        .filter((element) => element.getBoundingClientRect().right > innerWidth - 4)
        .map((element) => element.outerHTML.slice(0, 100)),
    );
  expect(await cutOff()).toEqual([]);
  await page.keyboard.press('Escape');
  for (const tab of await page.getByRole('group', { name: 'Diagram', exact: true }).getByRole('button').all()) {
    await tab.click();
    await expect(page.locator('.diagram-pane .pane-body > *').first()).toBeVisible();
    expect(await cutOff()).toEqual([]);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
