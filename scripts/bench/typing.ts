// How the page answers keys and the wheel.
import { setTimeout as pause } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { greatest, mean, median } from 'd3-array';
import { openProgram, settle, timeOfPaint } from './playground.ts';
import { SPARE_REGISTER } from './program.ts';
import { amount, type Row } from './rows.ts';

const KEYSTROKES = { warmUp: 20, timed: 41, traced: 30 };
/** From about the middle of the stage. */
const STEPS = { first: 6000, warmUp: 12, timed: 36 };
const KEY_INTERVAL_MILLISECONDS = 150;
const WHEEL = { turns: 30, pixels: 400, milliseconds: 30 };

/** The milliseconds that one llc process takes, by the number of instructions. */
export type LlcTimes = Readonly<Record<30 | 900 | 9000, number>>;

/** Lengthens the spare register's name and shortens it again, so that each key changes the text and the diagram. */
function strokeOf(index: number): { key: string; name: string } {
  return index % 2 === 0 ? { key: '1', name: `${SPARE_REGISTER}1` } : { key: 'Backspace', name: SPARE_REGISTER };
}

/** Runs in the page. */
function timeOfKey(): Promise<number> {
  return new Promise((resolve) => {
    const options = { capture: true, once: true };
    addEventListener('keydown', ({ timeStamp }) => resolve(performance.timeOrigin + timeStamp), options);
  });
}

/** Until the page has painted an element that fits `target`. */
async function timeKey(page: Page, key: string, target: string): Promise<number> {
  const selector = JSON.stringify(target);
  // Both must be listening before the key goes down.
  await page.evaluate(`void (globalThis.times = Promise.all([(${timeOfKey})(), (${timeOfPaint})(${selector})]))`);
  await pause(KEY_INTERVAL_MILLISECONDS);
  await page.keyboard.press(key);
  const [pressed, painted] = await page.evaluate<[number, number]>('times');
  return painted - pressed;
}

async function keystrokeMilliseconds(browser: Browser, address: string, instructions: number): Promise<number> {
  const page = await openProgram(browser, address, instructions);
  const times: number[] = [];
  while (times.length < KEYSTROKES.warmUp + KEYSTROKES.timed) {
    const { key, name } = strokeOf(times.length);
    times.push(await timeKey(page, key, `[data-figure=registers] [data-value="${name}"]`));
  }
  await page.close();
  return median(times.slice(KEYSTROKES.warmUp))!;
}

/** The mean, since only some steps replay the stage. */
async function stepMilliseconds(browser: Browser, address: string): Promise<number> {
  const page = await openProgram(browser, address, 9000, { stage: 'select', step: STEPS.first });
  await page.keyboard.press('Escape');
  const times: number[] = [];
  while (times.length < STEPS.warmUp + STEPS.timed) {
    await page.locator('.why-pane[aria-busy=false]').waitFor();
    times.push(await timeKey(page, '.', `.lists[data-step="${STEPS.first + times.length + 1}"]`));
  }
  await page.close();
  return mean(times.slice(STEPS.warmUp))!;
}

interface TraceEvent {
  readonly name: string;
  readonly pid: number;
  readonly tid: number;
  /** In microseconds. */
  readonly dur?: number;
  readonly args?: { readonly name?: string };
}

async function typeAndScroll(page: Page): Promise<void> {
  for (let index = 0; index < KEYSTROKES.traced; index++) {
    await page.keyboard.press(strokeOf(index).key);
    await pause(KEY_INTERVAL_MILLISECONDS);
    if (index % 10 === 8) await settle(page);
  }
  await settle(page);
  for (const scroller of ['.lists-scroller', '.code-editor']) {
    await page.locator(scroller).hover();
    for (let turn = 0; turn < WHEEL.turns; turn++) {
      await page.mouse.wheel(0, WHEEL.pixels);
      await pause(WHEEL.milliseconds);
    }
  }
}

/** It takes a trace, because the page's own observer sees no task under 50 ms. */
async function longestTask(browser: Browser, address: string): Promise<{ milliseconds: number; elements: number }> {
  const page = await openProgram(browser, address, 9000);
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await typeAndScroll(page);
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const mainThreads = events.filter(({ args }) => args?.name === 'CrRendererMain');
  const tasks = events.filter(
    ({ name, pid, tid }) => name === 'RunTask' && mainThreads.some((main) => main.pid === pid && main.tid === tid),
  );
  const elements = await page.locator('[data-figure] *').count();
  await page.close();
  return { milliseconds: greatest(tasks, ({ dur = 0 }) => dur)!.dur! / 1000, elements };
}

export async function typingRows(browser: Browser, address: string, llc: LlcTimes): Promise<Row[]> {
  const againstLlc = (work: string, milliseconds: number, size: keyof LlcTimes, limit = 1): Row => ({
    work,
    measured: amount(milliseconds, 'ms'),
    reference: `llc on ${size.toLocaleString('en')}, ${amount(llc[size], 'ms')}`,
    ratio: milliseconds / llc[size],
    limit,
  });
  const keystrokeRow = async (size: keyof LlcTimes, limit: number): Promise<Row> => {
    const milliseconds = await keystrokeMilliseconds(browser, address, size);
    return againstLlc(`Keystroke to repainted diagrams, ${size} instructions, median`, milliseconds, size, limit);
  };
  const keys = [
    await keystrokeRow(30, 1),
    await keystrokeRow(900, 1.5),
    againstLlc('Next step in Select, 9,000 instructions, mean', await stepMilliseconds(browser, address), 9000),
  ];
  const { milliseconds, elements } = await longestTask(browser, address);
  return [
    ...keys,
    againstLlc('Longest main-thread task, typing and scrolling in 9,000 instructions', milliseconds, 30),
    { work: 'Drawn in the lists and diagrams of those 9,000', measured: `${elements.toLocaleString('en')} elements` },
  ];
}
