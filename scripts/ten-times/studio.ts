// The studio in Chromium, on its map. Each act prints its wall time, and leaves a screenshot in the current folder.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type Browser, chromium, type Page } from 'playwright-core';
import { findChromium } from '../../src/build/view/chromium.js';
import { type Cost, start } from './command.js';

const FLAGS = ['--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** The CPU time of all the browser's processes, and the peak memory of the largest, as Linux keeps it. */
async function costOf(browser: Browser): Promise<Omit<Cost, 'printed'>> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peaks = processInfo.map(({ id }) =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]),
  );
  return { seconds: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0), megabytes: Math.max(...peaks) / 1024 };
}

/** Gives the cost of the browser, with the server's time added. */
async function inStudio(recipe: string[], work: (page: Page) => Promise<void>): Promise<Cost> {
  const server = start('studio --port 0 --json', ...recipe);
  let browser: Browser | undefined;
  try {
    const { url } = JSON.parse(String(await Promise.race([once(server.stdout, 'data'), server.ended])));
    browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(600_000);
    await page.addInitScript("localStorage.setItem('verdure.projection', 'map')");
    await act(page, 'open', () => page.goto(url));
    await work(page);
    const [own, served] = [await costOf(browser), await server.stop()];
    return { ...served, seconds: own.seconds + served.seconds, megabytes: Math.max(own.megabytes, served.megabytes) };
  } finally {
    await browser?.close();
    await server.stop();
  }
}

/** Waits for the true world after `work`, and fails if the studio complains. */
async function act(page: Page, name: string, work: () => Promise<unknown>): Promise<void> {
  const started = performance.now();
  await work();
  await page.locator('.stage[aria-busy=false], .notice.error, .problems[open]').first().waitFor();
  console.log(`  ${name}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  await page.screenshot({ path: `studio-${name}.png` });
  deepStrictEqual(await page.locator('.notice, .problems[open], .save-state.failed').allInnerTexts(), []);
}

function edit(page: Page, name: string, work: () => Promise<unknown>): Promise<void> {
  return act(page, name, async () => {
    await page.evaluate('globalThis.before = studio.recipe()');
    await work();
    const hasEnded = (): unknown => page.evaluate('studio.recipe() !== before || !!document.querySelector(".notice")');
    while (!(await hasEnded())) await page.waitForTimeout(100);
  });
}

function press(page: Page, name: string): Promise<void> {
  return page.getByRole('button', { name, exact: true }).first().click();
}

async function sculpt(page: Page): Promise<void> {
  await press(page, 'Grow');
  await edit(page, 'stroke', () => page.mouse.click(500, 330));
}

/** Sculpts a recipe file, undoes that, and downloads the build. */
export function editInStudio(path: string): Promise<Cost> {
  const text = readFileSync(path, 'utf8');
  return inStudio([path], async (page) => {
    await sculpt(page);
    strictEqual(readFileSync(path, 'utf8'), await page.evaluate('studio.recipe()'));
    await edit(page, 'undo', () => press(page, 'Undo'));
    strictEqual(readFileSync(path, 'utf8'), text);
    await press(page, 'Download');
    await act(page, 'download', () => Promise.all([page.waitForEvent('download'), press(page, 'Build the zip')]));
  });
}

/** Opens an elevation file and sculpts it, and finds the same ground after a reload. */
export function dropInStudio(ground: string, ...recipe: string[]): Promise<Cost> {
  return inStudio(recipe, async (page) => {
    const heights = (): Promise<number[]> =>
      page.evaluate(
        'studio.window({ x: 9e4, y: 9e4, width: 900, height: 900, spacing: 30 }).then(({ heights }) => [...heights])',
      );
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Open')]);
    await edit(page, 'drop', () => chooser.setFiles(ground));
    await sculpt(page);
    const before = await heights();
    await act(page, 'reload', () => page.reload());
    deepStrictEqual(await heights(), before);
  });
}
