import { BROKEN_STORAGE } from './broken-storage.ts';
import { expect, Playground, test } from './playground.ts';
import { FMA, OVERLAPPING_COPY } from './sources.ts';

const named = (name) => FMA.replace('multiply_add', name);

test('a draft survives a reload, an example and a link', async ({ playground, page }) => {
  await playground.open();
  await playground.write(named('mine'));
  await playground.picker('GPU').selectOption('gfx1100');
  await page.reload();
  await expect(playground.editor).toContainText('mine');
  await expect(playground.picker('GPU')).toHaveValue('gfx1100');
  const draft = await playground.document();

  await playground.choose('example:copy-overlap');
  await expect(playground.currentStage).toContainText('Expand');
  await playground.open({ source: OVERLAPPING_COPY });
  await playground.expectDocument('link:');
  await playground.write(named('from_link'));
  await page.reload();
  await expect(playground.editor).toContainText('from_link');
  await playground.choose(draft);
  await expect(playground.editor).toContainText('mine');
});

test('deleting a draft can be undone', async ({ playground }) => {
  await playground.open();
  await playground.write(named('mine'));
  await playground.button('Delete this draft').click();
  await playground.expectDrafts(0);
  await playground.button('Undo').click();
  await expect(playground.editor).toContainText('mine');
});

test('two tabs on one draft each keep their text', async ({ playground, page, context }) => {
  await playground.open();
  await playground.write(named('first_tab'));
  const other = new Playground(await context.newPage());
  await other.open();
  await expect(other.editor).toContainText('first_tab');
  await other.write(named('second_tab'));
  await other.expectDrafts(2);

  await other.page.reload();
  await expect(other.editor).toContainText('second_tab');
  await page.bringToFront();
  await page.reload();
  await expect(playground.editor).toContainText('first_tab');
});

for (const [state, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`${state} storage is reported, and the draft is kept in the tab`, async ({ playground, page }) => {
    await page.addInitScript(breakStorage);
    await playground.open();
    await playground.write(named('mine'));
    await expect(playground.notices).toContainText('storage is full or blocked');
    const draft = await playground.document();
    await playground.choose('example:copy-overlap');
    await expect(playground.editor).not.toContainText('mine');
    await playground.choose(draft);
    await expect(playground.editor).toContainText('mine');
  });
}

const BROKEN_WORKERS = { crashed: "throw new Error('crash')", stuck: 'for (;;);' };

for (const [state, fault] of Object.entries(BROKEN_WORKERS)) {
  test(`a ${state} worker is replaced, and no text is lost`, async ({ page }) => {
    await page.route('**/compiler.worker-*.js', async (route) => {
      const trap = `addEventListener('message', (event) => { if (JSON.stringify(event.data).includes('poison')) { event.stopImmediatePropagation(); ${fault} } });`;
      await route.fulfill({ contentType: 'text/javascript', body: trap + (await (await route.fetch()).text()) });
    });
    const playground = new Playground(page);
    await playground.open({ source: named('poiso') });
    await playground.editor.getByText('poiso').click();
    await page.keyboard.press('End');
    await page.keyboard.type('n');
    if (state === 'crashed')
      await expect(page.getByRole('alert').filter({ hasText: 'The compiler crashed' })).toBeVisible();
    await expect(playground.editor).toContainText('poison');

    await playground.write(OVERLAPPING_COPY);
    await expect(playground.rows('after', 'V_MOV_B32_e32')).toHaveCount(3);
  });
}
