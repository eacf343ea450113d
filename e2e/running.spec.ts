import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from './playground.ts';

const LOST_NEGATION = `%0:_(s32) = COPY $vgpr0
%1:_(s32) = G_FNEG %0
%2:_(s32) = G_MUL %1, %0
$vgpr0 = COPY %2
`;
const OVERSIZED_SHIFT = `%x:_(s32) = COPY $vgpr0
%by:_(s32) = COPY $vgpr1
%y:_(s32) = G_SHL %x, %by
S_ENDPGM 0, implicit %y
`;
const moves = (...order) => order.map((to) => `$vgpr${to} = V_MOV_B32_e32 $vgpr${to - 2}, implicit $exec`).join('\n');

const side = (page, title) => page.getByRole('region', { name: `Run: ${title}` });
const cell = (page, title, register, lane) => side(page, title).locator(`[data-register="${register}"] td`).nth(lane);
const input = (page, name) => page.getByRole('group', { name: 'Inputs' }).getByLabel(name, { exact: true });
const outcome = (page) => page.locator('.run-outcome');
const version = (page) => page.getByRole('textbox', { name: 'My version' });
const report = (page) => page.getByRole('status', { name: 'Check of my version' });

async function stepInto(page, title, opcode) {
  const instruction = side(page, title).locator('.track-instruction');
  while (!(await instruction.innerText()).includes(opcode))
    await page.getByRole('button', { name: 'Next instruction' }).press('Enter');
}

test('each stage gets a mark, and a difference leads to the run that shows it', async ({ playground, page }) => {
  await playground.open('example=tour');
  await expect(page.getByRole('img', { name: 'Same results on 60 inputs' })).toHaveCount(5);
  await expect(playground.button('Same results on 60 inputs')).toHaveAttribute('title', /\d+% defined.*not proof/);

  await playground.open({ source: LOST_NEGATION });
  await playground.showStage('Select');
  await playground.button(/^Results differ in lane \d+/).click();
  await expect(outcome(page)).toContainText(/v0 should have 0x\w+ .*, and has 0x\w+/);
});

test('an overlapping copy runs on my inputs, and destroys its source in the wrong order', async ({
  playground,
  page,
}) => {
  await playground.open('example=copy-overlap');
  await playground.button('Run').click();
  await input(page, 'v0').fill('7');
  await input(page, 'v2').fill('lane');
  await input(page, 'v3').fill('1, 2.5');
  await playground.button('Next instruction').press('Enter');
  await expect(cell(page, 'After Expand', 'v5', 3)).toHaveText('2.5');
  await expect(cell(page, 'Before Expand', 'v4', 3)).toHaveText('3');
  await expect(playground.rows('after', '$vgpr5 = V_MOV_B32_e32')).toHaveClass(/is-primary/);

  await playground.pick('after', '$vgpr3 = V_MOV_B32_e32');
  await expect(side(page, 'After Expand').locator('.is-written')).toHaveAttribute('data-register', 'v3');

  await page.getByRole('slider', { name: 'Position in the run' }).press('End');
  await expect(cell(page, 'After Expand', 'v4', 3)).toHaveText('3');
  await expect(outcome(page)).toContainText('Same results on this input');
  await page.getByLabel('Wrong order').press('Space');
  await expect(cell(page, 'After Expand', 'v4', 3)).toHaveText('7');
  await expect(outcome(page)).toContainText('Results differ in lane 0');

  await input(page, 'v1').fill('seven');
  await expect(page.getByRole('alert').filter({ hasText: 'v1: “seven” is not a number' })).toBeVisible();
});

test('inactive lanes are greyed, and stores are listed', async ({ playground, page }) => {
  await playground.open('example=divergent-branch&stage=banks');
  await playground.button('Run').click();
  await input(page, 'v2').fill('5, -5');
  await expect(outcome(page)).toContainText('Same results');
  await stepInto(page, 'After Banks', 'SI_IF');
  const after = side(page, 'After Banks');
  await expect(after.getByRole('img', { name: 'EXEC: 16 of 32 lanes are active' })).toBeVisible();
  await expect(cell(page, 'After Banks', '%x', 1)).toHaveClass(/is-inactive/);
  await expect(cell(page, 'After Banks', '%x', 2)).not.toHaveClass(/is-inactive/);

  await playground.button('End of the run').click();
  await after.locator('summary').press('Enter');
  await expect(after.getByRole('listitem')).toHaveCount(32);
});

test('a kernel runs on my memory, and has a field for each argument', async ({ playground, page }) => {
  await playground.open('example=kernel-collatz&stage=select');
  await playground.button('Run').click();
  await expect(input(page, 'arg 1[0]')).toHaveAttribute('placeholder', /^0x/);
  await input(page, 'memory').fill('6');
  await expect(page.locator('.run')).toHaveAttribute('aria-busy', 'false');
  await playground.button('End of the run').click();
  await expect(side(page, 'After Select').locator('summary b')).toHaveText('8');
});

test('undefined values are shown as such, and counted', async ({ playground, page }) => {
  await playground.open({ source: OVERSIZED_SHIFT, stage: 'banks' });
  await playground.button('Run').click();
  await input(page, 'v1').fill('1, 40');
  await playground.button('End of the run').click();
  await expect(cell(page, 'Before Banks', '%y', 1)).toHaveText('undef');
  await expect(outcome(page)).toContainText('50% defined');
  await input(page, 'v1').fill('40');
  await expect(outcome(page)).toContainText('Nothing compared: every result was undefined');
});

test('my version gets a counterexample, and is never lost', async ({ playground, page }) => {
  await playground.open('example=copy-overlap');
  await playground.button('My version').click();
  await version(page).fill('$vgpr2 = COPPY $vgpr0');
  await expect(report(page)).toContainText('Line 1:');
  await version(page).fill(moves(5, 4, 3, 2));
  await expect(report(page)).toContainText(/Same results on \d+ inputs.*not proof/);
  await version(page).fill(moves(2, 3, 4, 5));
  await expect(report(page)).toContainText('dword 2 of v[2:5]');
  await playground.button('Step through it').click();
  await expect(cell(page, 'My version', 'v4', 0)).toHaveText(await cell(page, 'Source', 'v0', 0).innerText());

  await page.reload();
  await playground.button('My version').click();
  await expect(version(page)).toHaveValue(moves(2, 3, 4, 5));
  await playground.button(/^Start from/).click();
  await expect(version(page)).toHaveValue(/^bb\.0:/);
  await playground.button('Undo').click();
  await expect(version(page)).toHaveValue(moves(2, 3, 4, 5));
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in running, in the ${colorScheme} theme`, async ({ playground, page }) => {
    const check = async () => {
      const { violations } = await new AxeBuilder({ page })
        .include('.diagram-pane')
        .include('.stage-bar')
        .include('.stage-strip')
        .analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect
        .soft(
          serious.flatMap(({ id, nodes }) =>
            nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
          ),
        )
        .toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await playground.open('example=copy-overlap');
    await playground.button('Run').click();
    await page.getByLabel('Wrong order').check();
    await playground.button('End of the run').click();
    await playground.button('Previous instruction').click();
    await expect(outcome(page)).toContainText('Results differ');
    await check();
    await playground.button('My version').click();
    await version(page).fill(moves(2, 3, 4, 5));
    await expect(report(page)).toContainText('Results differ');
    await check();

    await playground.open('example=divergent-branch&stage=banks');
    await playground.button('Run').click();
    await expect(outcome(page)).toContainText('Same results');
    await stepInto(page, 'After Banks', 'SI_IF');
    await check();
    await playground.button('End of the run').click();
    await check();
  });
}
