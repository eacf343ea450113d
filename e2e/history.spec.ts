// The browser's history, and the editor's.
import { encodePermalink } from '../src/link/index.ts';
import { expect, test } from './playground.ts';
import { FMA, OVERLAPPING_COPY } from './sources.ts';

const named = (name) => FMA.replace('multiply_add', name);

async function undo({ page, input }) {
  await input.focus();
  await page.keyboard.press('ControlOrMeta+Z');
}

test('Back and Forward return to each draft, link and lesson', async ({ playground, page }) => {
  const visit = async (move, text) => {
    await page.evaluate((distance) => history.go(distance), move);
    await expect(playground.editor).toContainText(text);
  };
  await playground.open();
  await playground.write(named('first_draft'));
  await playground.open({ source: named('edited_link') });
  await expect(playground.editor).toContainText('edited_link');
  await playground.write(named('second_draft'));
  await playground.open({ source: named('plain_link') });
  await playground.open('lesson=reading-mir&at=distance');
  await expect(playground.editor).toContainText('distance');
  await playground.open(encodePermalink({ source: FMA, embed: true }));
  await expect(playground.editor).toHaveCount(0);

  await visit(-3, 'second_draft');
  await expect(playground.button('Lessons')).toHaveAttribute('aria-pressed', 'false');
  await visit(-1, 'first_draft');
  await visit(1, 'second_draft');
  await visit(1, 'plain_link');
  await visit(1, 'distance');
  await visit(-3, 'first_draft');
  await page.reload();
  await expect(playground.editor).toContainText('first_draft');
  await visit(1, 'second_draft');
  await playground.expectDrafts(2);
});

test('Back returns to a draft that the bare address opened, and to the opening example', async ({
  playground,
  page,
}) => {
  await playground.open();
  const opening = await playground.document();
  await playground.open({ source: named('linked') });
  await expect(playground.editor).toContainText('linked');
  await playground.write(named('mine'));
  await page.goBack();
  await playground.expectDocument(opening);

  await playground.open();
  await expect(playground.editor).toContainText('mine');
  await playground.open({ source: named('linked') });
  await expect(playground.editor).toContainText('linked');
  await page.goBack();
  await expect(playground.editor).toContainText('mine');
});

test('undo history outlasts a narrow window, in the editor and in My version', async ({ playground, page }) => {
  const resize = async (width, stacked) => {
    await page.setViewportSize({ width, height: 768 });
    await expect(page.locator('.is-stacked')).toHaveCount(stacked);
  };
  await playground.open({ source: named('before') });
  await playground.write(named('after'));
  await resize(700, 1);
  await undo(playground);
  await expect(playground.editor).toContainText('before');

  await page.getByText('My version', { exact: true }).click();
  const version = page.getByRole('textbox', { name: 'My version' });
  await version.pressSequentially('x');
  await resize(1366, 0);
  await version.press('ControlOrMeta+Z');
  await expect(version).toHaveValue('');
});

test('a page that opened narrow gets its panes side by side once it is wide', async ({ playground, page }) => {
  await page.setViewportSize({ width: 700, height: 768 });
  await playground.open({ source: FMA });
  await page.setViewportSize({ width: 1366, height: 768 });
  const share = async () => (await page.locator('.editor-pane').boundingBox()).width / 1366;
  await expect.poll(share).toBeCloseTo(0.3, 1);
  await expect(playground.registers('after').locator('.bar').first()).toBeInViewport();
});

test('each draft and lesson step has its own undo history', async ({ playground }) => {
  await playground.open({ source: named('before') });
  await playground.write(named('after'));
  const draft = await playground.document();
  await playground.open('lesson=reading-mir&at=distance');
  await expect(playground.editor).toContainText('distance');
  await expect(playground.page.getByRole('heading', { name: 'Write your own' })).toBeVisible();
  await expect(playground.input, 'a lesson leaves the keys with the editor').toBeFocused();
  await playground.write(named('attempt'));
  await expect(playground.editor).toContainText('attempt');
  await playground.button('Back').click();
  await expect(playground.editor).not.toContainText('attempt');
  await undo(playground);
  await expect(playground.editor).not.toContainText(/attempt|before|after/);
  await playground.button('Next').click();
  await expect(playground.editor).toContainText('attempt');
  await undo(playground);
  await expect(playground.editor).toContainText('distance');
  await playground.choose(draft);
  await undo(playground);
  await expect(playground.editor).toContainText('before');
});

for (const delay of [0, 200]) {
  test(`a double click on Fix, ${delay} ms long, applies one fix once`, async ({ playground, page }) => {
    await playground.open({ source: FMA.replace('G_FMA', 'G_FMAA').replace('S_ENDPGM', 'S_ENDPGN') });
    await expect(playground.editor).toBeVisible();
    await playground
      .button(/^Fix: /)
      .first()
      .dblclick({ delay });
    await expect(page.getByRole('list', { name: 'Problems' })).not.toContainText('G_FMAA');
    await expect(playground.editor).toContainText('S_ENDPGN');
    await undo(playground);
    await expect(playground.editor).toContainText('G_FMAA %a');
  });
}

test('another file pasted over the text starts afresh, until that is undone', async ({ playground }) => {
  await playground.open({ source: FMA, cpu: 'gfx1100', stage: 'input' });
  await playground.write(named('other'));
  await expect(playground.picker('GPU')).toHaveValue('gfx900');
  await expect(playground.currentStage).toContainText('Banks');
  await undo(playground);
  await expect(playground.picker('GPU')).toHaveValue('gfx1100');
  await expect(playground.currentStage).toContainText('Input');
  await playground.write(OVERLAPPING_COPY);
  await expect(playground.currentStage).toContainText('Expand');
});
