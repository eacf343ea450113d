// The built site, in Chromium.
import { chromium } from '@playwright/test';
import { findBrowser } from '../find-browser.ts';
import { withSite } from '../serve-site.ts';
import { downloadRows } from './download.ts';
import type { Row } from './rows.ts';
import { type LlcTimes, typingRows } from './typing.ts';

export function pageRows(llc: LlcTimes): Promise<Row[]> {
  return withSite(async (site) => {
    const browser = await chromium.launch({ executablePath: findBrowser() });
    try {
      return [...(await typingRows(browser, site.address, llc)), ...(await downloadRows(browser, site))];
    } finally {
      await browser.close();
    }
  });
}
