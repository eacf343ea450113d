// The page as a user sees it. Every test also checks that it throws nothing and calls no other origin.
import { readFile } from 'node:fs/promises';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { encodePermalink, type Permalink } from '../src/link/index.ts';

type Side = 'before' | 'after';

export class Playground {
  readonly why: Locator;
  readonly editor: Locator;
  readonly stagePane: Locator;
  readonly notices: Locator;
  readonly currentStage: Locator;
  /** What takes the editor's keys. */
  readonly input: Locator;
  readonly galleryButton: Locator;
  readonly gallery: Locator;

  constructor(readonly page: Page) {
    this.why = page.getByRole('region', { name: 'Why' });
    this.editor = page.locator('.code-editor .view-lines');
    this.stagePane = page.getByRole('region', { name: 'Stages and instructions' });
    this.notices = page.getByRole('status', { name: 'Notices' });
    this.currentStage = page.locator('.stage[aria-current]');
    this.input = page.locator('.code-editor').getByRole('textbox', { name: / editor\./ });
    this.galleryButton = page.locator('.gallery-button');
    this.gallery = page.getByRole('dialog', { name: 'Examples and drafts' });
  }

  async open(link?: Permalink | string): Promise<void> {
    await this.page.goto(link === undefined ? './' : `./#${typeof link === 'string' ? link : encodePermalink(link)}`);
    await this.settle();
  }

  async settle(): Promise<void> {
    await expect(this.stagePane).toHaveAttribute('aria-busy', 'false');
  }

  /** Pastes over the whole text. Typing it key by key would be mangled by auto-indent. */
  async write(source: string): Promise<void> {
    await this.page.bringToFront();
    await this.input.focus();
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), source);
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ControlOrMeta+V');
    await this.expectDocument(/^(draft|lesson):/);
    await this.settle();
  }

  /** Picks `example:ID` or `draft:ID` in the gallery. */
  async choose(document: string): Promise<void> {
    await this.galleryButton.click();
    await this.gallery.locator(`[data-document="${document}"]`).click();
  }

  /** What is open, as `choose` takes it. */
  async document(): Promise<string> {
    return (await this.galleryButton.getAttribute('data-document'))!;
  }

  async expectDocument(document: string | RegExp): Promise<void> {
    await expect(this.galleryButton).toHaveAttribute('data-document', document);
  }

  async expectDrafts(count: number): Promise<void> {
    await this.galleryButton.click();
    await expect(this.gallery.getByRole('searchbox')).toBeVisible();
    await expect(this.gallery.getByRole('group', { name: 'Your drafts' }).getByRole('button')).toHaveCount(count);
    await this.page.keyboard.press('Escape');
  }

  picker(label: string): Locator {
    return this.page.getByRole('combobox', { name: label, exact: true });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  async showStage(label: string): Promise<void> {
    await this.page
      .getByRole('navigation', { name: 'Stages' })
      .getByRole('button', { name: new RegExp(`^${label}`) })
      .click();
    await expect(this.currentStage).toContainText(label);
  }

  /** The rows in view whose exact text has `text`. */
  rows(side: Side, text: string | RegExp = /./): Locator {
    return this.page.locator(`[data-list=${side}]`).getByRole('option', { name: text });
  }

  /** Clicks the row's margin, clear of its registers. */
  async pick(side: Side, text: string | RegExp): Promise<void> {
    await this.rows(side, text)
      .first()
      .click({ position: { x: 6, y: 6 } });
  }

  registers(side: Side): Locator {
    return this.page.locator(`[data-figure=registers][data-side=${side}]`);
  }

  bar(side: Side, name: string): Locator {
    return this.registers(side).locator(`[data-value="${name}"]`);
  }

  async copied(button: string): Promise<string> {
    await this.button(button).click();
    await expect(this.notices).toContainText(button.replace('Copy', 'Copied'));
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async downloaded(button: string | RegExp): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    return readFile(await download.path());
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page }, use) => {
    const faults: string[] = [];
    // Monaco rejects its own pending work with "Canceled" when the text changes.
    page.on('pageerror', ({ message }) => message === 'Canceled' || faults.push(message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on('request', (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()));
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
