import { readdirSync, readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { readHandIn } from '../src/lessons/answers.ts';
import { readLesson } from '../src/lessons/read-lesson.ts';
import { encodeLessonLink } from '../src/link/lesson-link.ts';
import { BROKEN_STORAGE } from './broken-storage.ts';
import { expect, Playground, test } from './playground.ts';
import { FMA } from './sources.ts';

const DIRECTORY = 'src/lessons/course';
const COURSE = readdirSync(DIRECTORY).map((name) => readLesson(readFileSync(`${DIRECTORY}/${name}`, 'utf8')));
const SAMPLE = readFileSync('src/lessons/fixtures/lesson-1.yaml', 'utf8');
const DISTANCE = COURSE[0].steps.find(({ id }) => id === 'distance');
const AT_DISTANCE = 'lesson=reading-mir&at=distance';

const paneOf = (page) => page.getByRole('region', { name: 'Lessons', exact: true });
const goalsOf = (page) => page.getByRole('list', { name: 'Goals' });
const verdictOf = (page) => page.getByRole('status', { name: 'Verdict' });
const titleOf = (page) => paneOf(page).getByRole('heading', { level: 3 });
const named = (name) => DISTANCE.source.replace('name: distance', `name: ${name}`);

async function openStep(playground, fragment = AT_DISTANCE) {
  await playground.open(fragment);
  await playground.expectDocument(/^lesson:/);
}

async function choose(playground, button, text) {
  const [chooser] = await Promise.all([playground.page.waitForEvent('filechooser'), playground.button(button).click()]);
  await chooser.setFiles({ name: 'chosen', mimeType: 'text/plain', buffer: Buffer.from(text) });
}

async function find(playground, questions) {
  const { page } = playground;
  for (const { goal, pass, number } of questions) {
    const item = goalsOf(page).getByRole('listitem').filter({ hasText: goal });
    if (pass) {
      await page.locator(`.pass-band[data-stage="${pass}"]`).click();
      await expect(page.locator('.pass-band.is-current')).toHaveAttribute('data-stage', pass);
      await item.getByRole('button', { name: 'It is the pass on show' }).click();
    } else await item.getByRole('textbox').fill(String(number));
  }
}

test('a student goes through the whole course, and hands it in', async ({ playground, page }) => {
  test.slow();
  await playground.open();
  await playground.button('Lessons').click();
  await playground.button(/^Reading MIR/).click();
  for (const { title, predict, exercise } of COURSE.flatMap(({ steps }) => steps)) {
    await expect(titleOf(page)).toHaveText(title);
    if (predict) {
      await page
        .getByRole('radio')
        .nth(predict.answer - 1)
        .check();
      await playground.button('Reveal').click();
      await expect(paneOf(page)).toContainText('Yes.');
    }
    if (exercise) {
      await expect(goalsOf(page)).toHaveAttribute('aria-busy', 'false');
      await expect(verdictOf(page)).not.toContainText('Solved');
      if (exercise.find) await find(playground, exercise.find);
      else await playground.write(exercise.solution);
      await expect(verdictOf(page)).toContainText('Solved');
    }
    await playground.button(/^(Next|Next lesson|Finish)$/).click();
  }
  await expect(paneOf(page).getByText(/(\d) of \1 done/)).toHaveCount(COURSE.length);
  await page.getByLabel('Your name').fill('Ada');
  const { student, answers } = readHandIn(String(await playground.downloaded('Export answers')));
  expect(student).toBe('Ada');
  expect(answers.flatMap(({ source }) => source ?? [])).toEqual(
    COURSE.flatMap(({ steps }) => steps.flatMap(({ exercise }) => exercise?.solution ?? [])),
  );
});

test('lessons load only when they are asked for', async ({ playground, page }) => {
  const loaded = [];
  page.on('request', (request) => loaded.push(request.url()));
  await playground.open();
  await expect(playground.editor).toBeVisible();
  expect(loaded.join()).not.toContain('LessonPane');
  await playground.button('Lessons').click();
  await expect(page.getByRole('list', { name: 'The course' }).getByRole('listitem')).toHaveCount(COURSE.length);
  expect(loaded.join()).toContain('LessonPane');
});

test('a prediction is made from the keyboard, reveals the stage, and stays made', async ({ playground, page }) => {
  await openStep(playground, 'lesson=banks&at=uniform-float');
  await expect(playground.currentStage).toContainText('Input');
  await expect(titleOf(page)).toBeFocused();
  for (const key of ['Tab', 'ArrowDown', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.locator(':focus')).toContainText('Not quite.');
  await expect(playground.rows('after', '%sum:vgpr')).toHaveCount(1);
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await expect(playground.picker('GPU')).toHaveValue('gfx1200');
  await expect(playground.rows('after', '%sum:sgpr')).toHaveCount(1);

  await page.reload();
  await expect(page.getByRole('radio').nth(1)).toBeChecked();
  await expect(page.getByRole('radio').nth(2)).toBeDisabled();
});

test('an exercise gives a counterexample, hints and a solution, and nothing typed is lost', async ({
  playground,
  page,
}) => {
  await openStep(playground);
  await playground.write(named('mine'));
  await expect(goalsOf(page).getByRole('table')).toContainText(/Input v0.*Input v1.*Should be.*Yours is/);
  await playground.button('Show a hint').click();
  await expect(paneOf(page)).toContainText('Subtract the smaller');
  await playground.button('Show a solution').click();
  await playground.button('Put it in the editor').click();
  await expect(verdictOf(page)).toContainText('Solved');
  await playground.button('Undo').click();
  await expect(playground.editor).toContainText('mine');

  await page.reload();
  await expect(playground.editor).toContainText('mine');
  await playground.button('Go back to it').click();
  await expect(playground.editor).toContainText('G_UMAX');
  await playground.button('Reset code').click();
  await expect(playground.editor).not.toContainText('G_UMAX');
});

test('a draft is as it was once the lessons close', async ({ playground, page }) => {
  await playground.open({ source: named('shared') });
  await playground.write(FMA);
  await playground.button('Lessons').click();
  await playground.button(/^Reading MIR/).click();
  await playground.write(named('for_the_lesson'));
  await playground.button('Close the lessons').click();
  await expect(playground.editor).toContainText('multiply_add');
  await expect(playground.button('Lessons')).toBeFocused();
  await page.reload();
  await expect(playground.editor).toContainText('multiply_add');

  await openStep(playground, 'lesson=reading-mir');
  await playground.choose('example:copy-overlap');
  await playground.button('Bring back this step’s code').click();
  await expect(playground.editor).toContainText('for_the_lesson');
});

test('two tabs on one step follow each other', async ({ playground, context }) => {
  const other = new Playground(await context.newPage());
  await openStep(playground);
  await openStep(other);
  await playground.write(named('first'));
  await other.page.bringToFront();
  await expect(other.editor).toContainText('first');
  await other.write(named('second'));
  await playground.page.bringToFront();
  await expect(playground.editor).toContainText('second');
});

for (const [state, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`with ${state} storage, answers last in the tab and can be exported`, async ({ playground, page }) => {
    await page.addInitScript(breakStorage);
    await openStep(playground);
    await playground.write(named('mine'));
    await expect(playground.notices).toContainText('cannot be saved');
    await playground.button('Back').click();
    await playground.button('Next').click();
    await expect(playground.editor).toContainText('mine');
    await playground.button('All lessons').click();
    await page.getByLabel('Your name').fill('A student');
    expect(readHandIn(String(await playground.downloaded('Export answers'))).answers[0].source).toBe(named('mine'));
  });
}

test('a teacher’s lesson opens from a link, and its markup stays text', async ({ playground, page }) => {
  await openStep(playground, encodeLessonLink({ text: SAMPLE }));
  await expect(paneOf(page)).toContainText('<img src=x onerror="alert(1)">');
  await expect(paneOf(page).locator('img')).toHaveCount(0);
  await playground.button('Next').click();
  await page.reload();
  await expect(goalsOf(page)).toContainText('One add');
});

test('a lesson opens from a file, a faulty one says where, and answers can be restored', async ({
  playground,
  page,
}) => {
  await playground.open('lesson');
  await choose(playground, 'Open a lesson file', SAMPLE.replace('answer: 2', 'answer: 3'));
  await expect(paneOf(page).getByRole('alert')).toContainText('line 25: “answer” must be the number of a choice');
  await choose(playground, 'Open a lesson file', SAMPLE.replace('id: doubling', 'id: banks'));
  await expect(paneOf(page).getByRole('alert')).toContainText('belongs to a lesson of the course');
  await choose(playground, 'Open a file', SAMPLE);
  await expect(titleOf(page)).toHaveText('2024');

  await playground.button('All lessons').click();
  await page.reload();
  await choose(playground, 'Restore answers', readFileSync('src/lessons/fixtures/answers-1.json'));
  await expect(playground.button(/^Doubling/)).toContainText('2 of 2 done');
  await playground.button('Remove Doubling from the list').click();
  await expect(playground.button(/^Doubling/)).toHaveCount(0);
});

test('Export asks for a name, and a dropped file of answers is restored with its name', async ({
  playground,
  page,
}) => {
  await openStep(playground, encodeLessonLink({ text: SAMPLE, step: 'add' }));
  await playground.write(named('mine'));
  await playground.button('All lessons').click();
  await playground.button('Export answers').click();
  await expect(page.getByLabel('Your name')).toBeFocused();

  await page.goto('about:blank');
  await playground.open();
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'answers.json'));
      return transfer;
    },
    readFileSync('src/lessons/fixtures/answers-1.json', 'utf8'),
  );
  await playground.editor.dispatchEvent('drop', { dataTransfer });
  await expect(playground.button(/^Doubling/)).toContainText('2 of 2 done');
  await expect(page.getByLabel('Your name')).toHaveValue('Zoë Example');
});

test('a restored answer gets past a stray space and a reload, and its tick goes when the exercise changes', async ({
  playground,
  page,
}) => {
  const card = playground.button(/^Doubling/);
  const { source, exercise } = readLesson(SAMPLE).steps[1];
  await openStep(playground, encodeLessonLink({ text: SAMPLE, step: 'add' }));
  await playground.write(`${source} `);
  await playground.button('All lessons').click();
  await choose(playground, 'Restore answers', readFileSync('src/lessons/fixtures/answers-1.json'));
  await expect(card).toContainText('of 2 done');
  await page.reload();
  await expect(card).toContainText('2 of 2 done');
  await page.getByLabel('Your name').fill('A student');
  const { answers } = readHandIn(String(await playground.downloaded('Export answers')));
  expect(answers.flatMap((answer) => answer.source ?? [])).toEqual([exercise.solution]);

  await choose(playground, 'Open a lesson file', SAMPLE.replace('G_CONSTANT i32 2', 'G_CONSTANT i32 3'));
  await playground.button('Next').click();
  await playground.button('Reset code').click();
  await expect(paneOf(page)).toContainText('does not pass the exercise as it stands');
  await playground.button('All lessons').click();
  await expect(card).toContainText('1 of 2 done');
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the lessons, in the ${colorScheme} theme`, async ({ playground, page }) => {
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).include('.lesson-pane').include('.header').analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect
        .soft(serious.flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => html + failureSummary)))
        .toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await openStep(playground);
    await playground.button('Show a hint').click();
    await playground.button('Show a solution').click();
    await expect(goalsOf(page).getByRole('table')).toBeVisible();
    await check();
    await playground.button('Put it in the editor').click();
    await expect(verdictOf(page)).toContainText('Solved');
    await check();
    await playground.button(/^Step 3/).click();
    await page.getByRole('radio').first().check();
    await playground.button('Reveal').click();
    await check();
    await playground.open('lesson=unknown');
    await expect(paneOf(page).getByRole('alert')).toContainText('there is none with the id “unknown”');
    await check();
  });
}

test('on a phone the lesson is above the editor', async ({ playground, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openStep(playground);
  const [lesson, editor] = [await paneOf(page).boundingBox(), await page.locator('.editor-pane').boundingBox()];
  expect(editor.y).toBeGreaterThan(lesson.y + lesson.height);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
