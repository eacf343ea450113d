import { expect, test } from './playground.ts';

const SOURCE = `---
name: first
body: |
  bb.0:
    %x:_(s32) = COPY $vgpr0
    %y:_(s32) = G_FNEG %x
    %z:_(s32) = G_FMUL %y, %x
    S_ENDPGM 0, implicit %z
...
---
name: second
body: |
  bb.0:
    %x:_(s32) = COPY $vgpr1
    S_ENDPGM 0, implicit %x
...
`;

const line = (playground, text) => playground.editor.locator('.view-line', { hasText: text });
const word = (playground, lineText, text) => line(playground, lineText).getByText(text, { exact: true }).last();

test.beforeEach(({ playground }) => playground.open({ source: SOURCE, stage: 'select' }));

test('hovers explain words in the editor and in both lists', async ({ page, playground }) => {
  await word(playground, 'G_FNEG', 'G_FNEG').hover();
  await expect(page.locator('.monaco-hover:visible')).toContainText('Flips the sign of a float');

  await playground
    .rows('before', /G_FMUL/)
    .getByText('G_FMUL')
    .hover();
  await expect(page.locator('.list-hover')).toContainText('Multiplies floats');
  await playground
    .rows('after', /V_MUL_F32/)
    .getByText('1', { exact: true })
    .hover();
  await expect(page.locator('.list-hover')).toContainText(/src0_modifiers.*negate/);
});

test("completion offers opcodes, and the function's own registers", async ({ page, playground }) => {
  await word(playground, 'G_FMUL', 'G_FMUL').dblclick();
  await page.keyboard.type('G_FAD');
  await expect(page.locator('.suggest-widget .monaco-list-row').first()).toContainText('G_FADD');
  await page.keyboard.press('ArrowDown');
  await expect(page.locator('.suggest-widget')).toContainText('Adds floats');
  await page.keyboard.press('Enter');
  await expect(playground.rows('after', /V_ADD_F32/)).toBeVisible();

  await page.keyboard.press('End');
  await page.keyboard.type(', %');
  await expect(page.locator('.suggest-widget .monaco-list-row')).toHaveText([/^%bb/, /^%x/, /^%y/]);
});

test('Enter ends the line while completions are on offer, and Tab takes the first', async ({ page, playground }) => {
  const offers = page.locator('.suggest-widget .monaco-list-row');
  // A whole line can be typed before one answer arrives. Monaco then closes the list until the next key.
  const typeLine = async (start, lastWord) => {
    const unfinished = lastWord.slice(0, -1);
    await page.keyboard.type(`\n${start} ${unfinished}`);
    await expect(page.getByRole('list', { name: 'Problems' })).toContainText(`'${unfinished}'`);
    await page.keyboard.type(lastWord.slice(-1));
  };
  await word(playground, 'G_FMUL', 'G_FMUL').click();
  await page.keyboard.press('End');
  await typeLine('%w:_(s32) = COPY', '$vgpr');
  await expect(offers.first()).toContainText('$vgpr0');
  await typeLine('%v:_(s32) =', 'G_FAB');
  await expect(line(playground, '%w')).toHaveText(/COPY\s\$vgpr$/);

  await expect(offers.first()).toContainText('G_FABS');
  await page.keyboard.press('Tab');
  await expect(line(playground, '%v')).toHaveText(/=\sG_FABS$/);
});

test('a register leads to its definition and its uses', async ({ page, playground }) => {
  await word(playground, 'G_FMUL', '%y').click();
  await page.keyboard.press('F12');
  await expect(page.locator('.code-editor .active-line-number')).toHaveText('6');

  await word(playground, 'G_FMUL', '%x').click();
  await page.keyboard.press('Shift+F12');
  await expect(page.locator('.peekview-title')).toContainText('References (3)');
});

test('renaming keeps to one function, and refuses a name that is taken', async ({ page, playground }) => {
  const rename = async (name) => {
    await word(playground, 'G_FNEG', '%x').click();
    await page.keyboard.press('F2');
    await page.locator('input.rename-input').fill(name);
    await page.keyboard.press('Enter');
  };
  await rename('%y');
  await expect(playground.notices).toContainText('already has a %y');
  await rename('input');
  await expect(line(playground, '%input')).toHaveCount(3);
  await expect(line(playground, '$vgpr1')).toContainText('%x');
});

test('the outline lists functions and blocks', async ({ page, playground }) => {
  await line(playground, 'G_FNEG').click();
  await page.keyboard.press('ControlOrMeta+Shift+O');
  await expect(page.locator('.quick-input-list .monaco-list-row')).toHaveText([/first/, /bb\.0/, /second/, /bb\.0/]);
});

test('a quick fix mends a misspelt opcode', async ({ page, playground }) => {
  await playground.write(SOURCE.replace('G_FMUL', 'G_FMULL'));
  await word(playground, 'G_FMULL', 'G_FMULL').click();
  await page.keyboard.press('ControlOrMeta+.');
  await expect(page.locator('.action-widget').first()).toContainText('G_FMUL');
  await page.keyboard.press('Enter');
  await expect(playground.rows('after', /V_MUL_F32/)).toBeVisible();
});

test("the editor has Monaco's usual ways to edit and to search", async ({ page, playground }) => {
  const editor = page.locator('.code-editor');
  await word(playground, 'G_FNEG', 'G_FNEG').click();
  await page.keyboard.press('ControlOrMeta+/');
  await expect(line(playground, 'G_FNEG')).toHaveText(/^\s+;\s%y/);
  await page.keyboard.press('Alt+ArrowDown');
  await expect(line(playground, /G_FNEG|G_FMUL/)).toHaveText([/G_FMUL/, /G_FNEG/]);

  await word(playground, '$vgpr0', 'COPY').dblclick();
  await page.keyboard.press('ControlOrMeta+D');
  await expect(editor.locator('.cursor')).toHaveCount(2);
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+F');
  await page.keyboard.type('S_ENDPGM');
  await expect(editor.locator('.matchesCount')).toHaveText('1 of 2');
  await page.keyboard.press('Escape');

  await word(playground, 'G_FMUL', 'G_FMUL').click({ button: 'right' });
  await expect(page.getByRole('menuitem', { name: 'Rename Symbol' })).toBeVisible();
  await page.keyboard.press('Escape');
  await page.keyboard.press('F1');
  await page.keyboard.type('sort lines asc');
  await expect(page.locator('.quick-input-list')).toContainText('Sort Lines Ascending');
});
