// The built site, in Chromium.
import { chromium } from '@playwright/test';
import { findBrowser } from '../find-browser.ts';
import { withSite } from '../serve-site.ts';
import { downloadRows } from './download.ts';
import type { Row } from './rows.ts';
import { typingRows } from './typing.ts';

/** `llc` is the milliseconds that one llc process takes on 30 instructions. */
export function pageRows(llc: number): Promise<Row[]> {
  return withSite(async (site) => {
    const browser = await chromium.launch({ executablePath: findBrowser() });
    try {
      return [...(await typingRows(browser, site.address, llc)), ...(await downloadRows(browser, site))];
    } finally {
      await browser.close();
    }
  });
}
