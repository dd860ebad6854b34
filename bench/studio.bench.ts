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
/** The buttons that open a panel, and a slider in it. */
interface Case {
  readonly opening: readonly string[];
  readonly slider: string;
}

/** The panel is the stage's, but the view is of the finished world, which is the slowest to draw. */
const ofStage = (stage: string, slider: string): Case => ({ opening: [stage, 'See the result'], slider });
/** The first reruns every stage, and the others those from the climate and from erosion on. */
const STAGES = [ofStage('Base', 'Land'), ofStage('Wind', 'From'), ofStage('Eroded', 'Dissection')];
/** The last step, a step with others after it, a mask that a step reads, one that a material reads, and a material. */
const STACKS: readonly Case[] = [
  { opening: ['Steps', 'Crater'], slider: 'Depth' },
  { opening: ['Steps', 'Terrace'], slider: 'Step' },
  { opening: ['Masks', 'fields'], slider: 'Falloff' },
  { opening: ['Masks', 'track'], slider: 'Width' },
  { opening: ['Materials', 'moss'], slider: 'Opacity' },
];
const STACKED = `masks:
  fields: { type: polygon, points: [[2500, 3000], [4000, 5200], [5000, 3200]], ragged: 80 }
  track: { type: curve, points: [[2000, 4000], [3500, 4600], [5500, 4200]], width: 200 }
steps:
  - { op: terrace, mask: fields }
  - { op: weather, amount: 0.3 }
  - { op: crater, at: [4500, 4500], radius: 500 }
materials:
  moss: { where: 'max(track, smoothstep(20, 35, slope))' }
`;
/** A projection, a recipe other than the default island, and the cases to run on it. */
const RUNS: readonly (readonly [keyof typeof PAUSES, string | null, readonly Case[]])[] = [
  ['map', null, STAGES],
  ['map', STACKED, STACKS],
  ['3d', null, STAGES.slice(0, 1)],
  ['3d', STACKED, [STACKS[0], STACKS[4]]],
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

async function draftTimes(page: Page, { opening, slider }: Case, pause: number): Promise<number[]> {
  for (const name of opening) await page.getByRole('button', { name, exact: true }).first().click();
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
    for (const [projection, recipe, cases] of RUNS) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
      page.setDefaultTimeout(300_000);
      await page.addInitScript(`localStorage.setItem('verdure.projection', '${projection}')`);
      if (recipe) await page.addInitScript(`localStorage.setItem('verdure.recipe', ${JSON.stringify(recipe)})`);
      await page.goto(studio.url);
      for (const own of cases) {
        const times = await draftTimes(page, own, PAUSES[projection]);
        const moved = [...own.opening.filter((name) => name !== 'See the result'), own.slider].join(' ').toLowerCase();
        const name = `${projection}: a draft after moving ${moved}`;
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
