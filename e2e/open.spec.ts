// `mirscope open`, as built, with the real compiler.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { expect, test as base } from './playground.ts';

const kernel = (value) => `kernel void scale(global float* p) {\n  p[1] = ${value};\n}\n`;

const test = base.extend({
  opened: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'open-e2e-'));
    const path = join(folder, 'scale.cl');
    writeFileSync(path, kernel('p[0] * 3.0f'));
    const options = ['--no-browser', '--port', '0', '--clang', 'clang-22', '--llc', 'llc-22'];
    const command = spawn(process.execPath, ['lib/cli.js', 'open', ...options, path, '--', '-mcpu=gfx942']);
    const [said] = await once(command.stdout, 'data');
    await page.goto(/http\S+/.exec(String(said))[0]);
    await use({ save: (value) => writeFileSync(path, kernel(value)), stop: () => command.kill() });
    command.kill();
    rmSync(folder, { recursive: true });
  },
});

test.skip(
  !['clang-22', 'llc-22'].every((name) => which.sync(name, { nothrow: true })),
  'They need clang-22 and llc-22.',
);

test('a kernel opens beside its source, and follows its saves', async ({ playground, page, opened }) => {
  const source = page.locator('.editor-pane');
  await expect(playground.rows('after', /v_mul_f32/i)).toHaveCount(1);
  await expect(source).toContainText('3.0f');

  opened.save('p[0] + 5.0f');
  await expect(playground.rows('after', /v_add_f32/i)).toHaveCount(1);
  await expect(source).toContainText('5.0f');

  opened.save('missing');
  await expect(playground.notices).toContainText("undeclared identifier 'missing'");
  await expect(playground.rows('after', /v_add_f32/i)).toHaveCount(1);
  opened.save('p[0] - p[2]');
  await expect(playground.rows('after', /v_sub_f32/i)).toHaveCount(1);
  await expect(playground.notices).not.toContainText('missing');

  await playground.button('Share').click();
  expect(await playground.copied('Copy the link')).toMatch(/^http:\/\/127\.0\.0\.1:4280\/#/);
  opened.stop();
  await expect(playground.notices).toContainText('mirscope open has stopped');
});

test('a save does not take away another document', async ({ playground, opened }) => {
  await expect(playground.rows('after', /v_mul_f32/i)).toHaveCount(1);
  await playground.choose('example:wide-add');
  opened.save('p[0] + 5.0f');
  await expect(playground.notices).toContainText('The latest version of scale.cl is ready');
  await playground.expectDocument('example:wide-add');
  await playground.button('Show it').click();
  await expect(playground.rows('after', /v_add_f32/i)).toHaveCount(1);
});
