// Writes the studio's screenshots into docs/images: `npx tsx scripts/studio-pictures.ts [NAME...]`, after `npm run build`.
import { chromium, type Page } from 'playwright-core';
import { findChromium } from '../src/build/view/chromium.js';
import { serveStudio } from '../src/studio-server/server.js';

const FLAGS = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--enable-unsafe-swiftshader',
  '--disable-gpu-watchdog',
];

function press(page: Page, name: string, group?: string): Promise<void> {
  const within = group ? page.getByLabel(group, { exact: true }) : page;
  return within.getByRole('button', { name, exact: true }).first().click();
}

async function settle(page: Page): Promise<void> {
  await page.locator('.stage[aria-busy=false]').waitFor();
  await page.evaluate('studio.settled()');
  await page.waitForTimeout(1500);
}

/** Runs in the page: the point of the view nearest to (x, y) that shows level ground well inside a wood. */
const FIND_WOOD = `async (x, y) => {
  for (let turn = 0; ; turn++) {
    const at = [x + 4 * Math.sqrt(turn) * Math.cos(2.4 * turn), y + 4 * Math.sqrt(turn) * Math.sin(2.4 * turn)].map(Math.round);
    const place = studio.pick(...at);
    if (!place) continue;
    const { layers, heights } = await studio.window({ x: place.x - 40, y: place.y - 40, width: 80, height: 80, spacing: 20 });
    if (Math.min(...layers.forest) > 150 && Math.max(...heights) - Math.min(...heights) < 14) return at;
  }
}`;

const PICTURES: Record<string, (page: Page) => Promise<void>> = {
  async above(page) {
    await press(page, 'Base', 'Stages');
    await press(page, 'See the result');
    await page.mouse.move(560, 400);
    await settle(page);
  },
  async forest(page) {
    await press(page, 'Assets', 'Stages');
    await page.getByRole('button', { name: /^Trees/ }).click();
    const [x, y]: number[] = await page.evaluate(`(${FIND_WOOD})(330, 300)`);
    await page.mouse.dblclick(x, y);
    await page.mouse.move(1100, 700);
    await page.waitForTimeout(3000);
    await settle(page);
  },
  async biomes(page) {
    await press(page, 'Biomes', 'Stages');
    await page.mouse.move(560, 400);
    await settle(page);
  },
  async swarm(page) {
    await press(page, 'Path');
    await page.getByRole('textbox', { name: 'Strength' }).fill('260');
    await page.getByRole('textbox', { name: 'Swarm' }).fill('160');
    await page.keyboard.press('Enter');
    await page.mouse.move(720, 490);
    await page.mouse.down();
    for (const [x, y] of [
      [690, 520],
      [610, 545],
      [500, 550],
    ])
      await page.mouse.move(x, y);
    for (let [now, before] = ['', '?']; now !== before || now === '[]'; await page.waitForTimeout(4000))
      [before, now] = [now, JSON.stringify(await page.evaluate('studio.markers()'))];
    await page.evaluate('studio.settled()');
  },
  async steps(page) {
    for (const name of ['Steps', 'Crater']) await press(page, name);
    await page.mouse.move(680, 340);
    await page.mouse.wheel(0, -300);
    await settle(page);
  },
  async painting(page) {
    for (const name of ['Masks', 'fields', 'Paint']) await press(page, name);
    await page.mouse.move(560, 440);
    await page.mouse.down();
    for (const [x, y] of [
      [590, 480],
      [640, 500],
      [690, 495],
    ])
      await page.mouse.move(x, y);
    await page.mouse.up();
    await settle(page);
  },
  async garden(page) {
    await press(page, 'Garden');
    await page.getByLabel('Plant Dahlia').locator('canvas:not(.waiting)').waitFor();
    await page.waitForTimeout(15_000);
  },
};

/** The others show no single plants, and draw much faster without. */
const DETAILED = ['above', 'forest'];

const STACKED = `seed: 8
size: 4000
simulation: 257
scatter: { enabled: false }
masks:
  steep: smoothstep(24, 38, slope)
  fields: { type: polygon, points: [[1100, 1500], [1300, 2300], [1900, 2200], [1900, 1500], [1500, 1200]], ragged: 40 }
steps:
  - { op: terrace, step: 14, mask: fields }
  - { op: weather, amount: 0.4 }
  - { op: crater, at: [2500, 2300], radius: 380 }
  - { op: flatten, name: Airfield, at: [2450, 1350], size: [620, 200], rotation: 20 }
materials:
  sandstone:
    where: steep
    ramp: { over: height, colours: ['#8a4a2f', '#c98a55', '#e8d2a8', '#a8603c'], between: [0, 60], repeat: true, sharpness: 0.5 }
`;
const RECIPES: Readonly<Record<string, string>> = { steps: STACKED, painting: STACKED };

const studio = await serveStudio(undefined, 0);
const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const stored = DETAILED.includes(name)
      ? { quality: 'medium' }
      : {
          recipe: RECIPES[name] ?? 'simulation: 513\nscatter: { enabled: false }\n',
          projection: ['garden', 'painting'].includes(name) ? 'map' : '3d',
        };
    page.setDefaultTimeout(900_000);
    for (const [key, value] of Object.entries(stored))
      await page.addInitScript(`localStorage.setItem('verdure.${key}', ${JSON.stringify(value)})`);
    await page.goto(studio.url);
    await page.locator('.stage[aria-busy=false]').waitFor();
    await PICTURES[name](page);
    await page.screenshot({ path: `docs/images/studio-${name}.jpg`, quality: 88 });
    console.log(name, (await page.evaluate('studio.settled()')) ?? '');
    await page.close();
  }
} finally {
  await browser.close();
  await studio.close();
}
