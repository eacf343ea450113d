import { readdirSync, readFileSync } from 'node:fs';
import { readLesson } from '../src/lessons/read-lesson.ts';
import { SUBJECTS } from './lesson-subjects.ts';
import { expect, test } from './playground.ts';

const DIRECTORY = 'src/lessons/course';
const COURSE = readdirSync(DIRECTORY).map((name) => readLesson(readFileSync(`${DIRECTORY}/${name}`, 'utf8')));
const STEPS = COURSE.flatMap(({ id, steps }) => steps.map((step) => [`${id}/${step.id}`, step]));

test.use({ viewport: { width: 1280, height: 720 } });

/** The share that is in sight, of whichever element has most. Scrolling and folded panes count. */
function mostInSight(elements) {
  return new Promise((resolve) => {
    if (elements.length === 0) resolve(0);
    const observer = new IntersectionObserver((entries) => {
      observer.disconnect();
      resolve(Math.max(...entries.map(({ intersectionRatio }) => intersectionRatio)));
    });
    for (const element of elements) observer.observe(element);
  });
}

test('what each step of the course points at is in sight on a small laptop', async ({ playground, page }) => {
  test.slow();
  const places = new Set(Object.keys(SUBJECTS).map((key) => key.split(' > ')[0]));
  expect([...places]).toEqual(STEPS.map(([place]) => place));

  const lesson = page.getByRole('region', { name: 'Lessons', exact: true });
  await playground.open(`lesson=${COURSE[0].id}`);
  for (const [place, { title }] of STEPS) {
    await expect(lesson.getByRole('heading', { level: 3 })).toHaveText(title);
    for (const [key, subjects] of Object.entries(SUBJECTS)) {
      const [owner, button] = key.split(' > ');
      if (owner !== place) continue;
      if (button === 'Reveal') await lesson.getByRole('radio').first().check();
      if (button) await lesson.getByRole('button', { name: button, exact: true }).click();
      await playground.settle();
      for (const subject of subjects.map((each) => each(page))) {
        const inSight = () => subject.evaluateAll(mostInSight);
        await expect.poll(inSight, { message: `${key}: ${subject}`, intervals: [50] }).toBeGreaterThan(0.9);
      }
    }
    await playground.button(/^(Next|Next lesson|Finish)$/).click();
  }
});
