// The time from a slider's move to the draft on the screen, in the built studio on the default island.
import { chromium, type Page } from 'playwright-core';
import { findChromium } from '../src/build/view/chromium.js';
import { serveStudio } from '../src/studio-server/server.js';
import { type Benchmark, median } from './measure.js';

const FLAGS = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--enable-unsafe-swiftshader',
];
const WARMING_MOVES = 4;
const MOVES = 9;
/** Milliseconds between moves. WebGL in software takes every core for each frame, so the last one must be over. */
const PAUSES = { map: 50, '3d': 1200 };
/** The first reruns every stage, and the others those from the climate and from erosion on. */
const SLIDERS = [
  ['Base', 'Land'],
  ['Wind', 'From'],
  ['Eroded', 'Dissection'],
];

/** Runs in the page. The slider stays held throughout, and each move waits for its draft. */
const DRAG = `async (label, moves) => {
  const slider = document.querySelector('input[type=range][aria-label="' + label + '"]');
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const times = [];
  for (let move = 0; move < moves; move++) {
    const [{ id }, start] = [studio.drawn(), performance.now()];
    slider.value = 300 + 25 * move;
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    while (studio.drawn().id === id) await pause(10);
    times.push(studio.drawn().time - start);
    await pause(PAUSE);
  }
  slider.dispatchEvent(new Event('change', { bubbles: true }));
  return times;
}`;

async function draftTimes(page: Page, step: string, slider: string, pause: number): Promise<number[]> {
  const press = (group: string, name: string): Promise<void> =>
    page.getByLabel(group, { exact: true }).getByRole('button', { name, exact: true }).click();
  // The panel is the step's, but the view is of the finished world, which is the slowest to draw.
  await press('Stages', step);
  await press('What the view shows', 'See the result');
  await page.locator('.stage[aria-busy=false]').waitFor();
  await page.evaluate('studio.settled()');
  await page.waitForTimeout(2000);
  const drag = DRAG.replace('PAUSE', String(pause));
  const times: number[] = await page.evaluate(`(${drag})(${JSON.stringify(slider)}, ${WARMING_MOVES + MOVES})`);
  return times.slice(WARMING_MOVES);
}

export const run: Benchmark = async (report, skip) => {
  let executablePath: string;
  try {
    executablePath = findChromium();
  } catch {
    return skip('Chromium is not installed');
  }
  const [studio, browser] = [await serveStudio(undefined, 0), await chromium.launch({ executablePath, args: FLAGS })];
  try {
    for (const [projection, pause] of Object.entries(PAUSES)) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
      page.setDefaultTimeout(300_000);
      await page.addInitScript(`localStorage.setItem('verdure.projection', '${projection}')`);
      await page.goto(studio.url);
      for (const [step, slider] of SLIDERS.slice(0, projection === 'map' ? undefined : 1)) {
        const times = await draftTimes(page, step, slider, pause);
        const name = `${projection}: a draft after moving ${step.toLowerCase()} ${slider.toLowerCase()}`;
        report({
          name,
          value: median(times),
          unit: 'ms',
          atMost: 200,
          detail: `slowest ${Math.max(...times).toFixed(0)} ms`,
        });
      }
      await page.close();
    }
  } finally {
    await browser.close();
    await studio.close();
  }
};
