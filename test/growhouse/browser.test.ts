import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { CHROMIUM, fileHost, PATIENCE, Studio } from '../studio/support.js';
import { FLAGS } from '../support/browser.js';
import { scratchFolder } from '../support/programs.js';
import { addFrames, frame, serve } from './support.js';

const root = scratchFolder();

/** The share of a canvas that is greener than it is blue, as land is and neither sea nor background. */
function landIn(canvas: HTMLCanvasElement) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let land = 0;
  for (let at = 0; at < data.length; at += 4) land += Number(data[at + 1] > data[at + 2] + 12);
  return (4 * land) / data.length;
}

describe.skipIf(!CHROMIUM)('in a browser', () => {
  let browser: ReturnType<typeof chromium.launch>;
  afterAll(async () => (await browser)?.close());

  async function open(url: string) {
    browser ??= chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
    const page = await (await browser).newPage({ viewport: { width: 1000, height: 560 } });
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE.timeout);
    page
      .on('pageerror', (error) => faults.push(String(error)))
      .on('console', (line) => line.type() === 'error' && faults.push(line.text()));
    await page.addInitScript(() => localStorage.setItem('verdure.projection', 'map'));
    await page.goto(url);
    const land = () => expect.poll(() => page.locator('canvas[aria-label^="Its ground"]').evaluate(landIn), PATIENCE);
    return { page, faults, land };
  }

  test('the viewer opens the plot in its link, grows with the dish, and only reads', async () => {
    addFrames(join(root, 'viewer'), 0);
    const server = await serve(join(root, 'viewer'));
    const { page, faults, land } = await open(`${server.url}/#d1p1`);
    const methods = new Set();
    page.on('request', (request) => methods.add(request.method()));
    await page.locator('#land[aria-busy=false]').waitFor();
    expect([await page.getByLabel('Plot').inputValue(), await page.getByText('Simulated').isVisible()]).toEqual([
      'd1p1',
      false,
    ]);
    await page.getByLabel('Plot').selectOption('d1');
    await land().toBe(0);
    await server.house.upload(frame(6));
    await land().toBeGreaterThan(0.02);
    await page.getByText('Frame 2 of 2').waitFor();
    await page.getByRole('button', { name: 'Play' }).waitFor();
    await page.getByLabel('Time').fill('0');
    await land().toBe(0);
    expect([faults, [...methods]]).toEqual([[], ['GET']]);
    await page.close();
  });

  test("the studio acts on a server's dish, plays dropped pictures, and makes a world of them", async () => {
    addFrames(join(root, 'studio'), 0, 6);
    const [server, host] = [await serve(join(root, 'studio')), await fileHost(join(root, 'world.yaml'))];
    const { page, faults, land } = await open(host.url);
    const studio = new Studio(page);
    await studio.click('Culture');
    await studio.type('Server', server.url);
    await studio.click('Connect');
    await land().toBeGreaterThan(0.02);
    await studio.type('Token', server.tokens.player);
    await page.getByLabel('The scan').click();
    await expect
      .poll(async () => (await server.get('/api/actions')).json(), PATIENCE)
      .toMatchObject([{ action: 'seed', x: expect.closeTo(0.5, 1), y: expect.closeTo(0.5, 1) }]);

    await studio.drop({
      'b10.png': frame(6),
      'b2.png': frame(3),
      'b1.png': frame(0),
      'b3.png': 'half',
      'notes.txt': 'x',
    });
    await page.getByText('skipped b3.png').waitFor();
    await page.getByText('b10.png').waitFor();
    await page.getByRole('slider', { name: 'Time' }).fill('0');
    await land().toBe(0);
    await studio.click('Play');
    await page.getByText('3 of 3').waitFor();
    await studio.button('Play').waitFor();
    await land().toBeGreaterThan(0.02);
    await studio.click('Make it a world');
    await studio.ready();
    expect(await studio.recipe()).toContain('{ type: culture, path: scans, plot: d1, time: 1 }');
    expect(faults).toEqual([]);
    const reaches = (url) =>
      fetch(url).then(
        ({ ok }) => ok,
        () => false,
      );
    const reaching = [];
    for (const scope of [page, ...page.workers()])
      if (await scope.evaluate(reaches, `${server.url}/api/house`)) reaching.push(scope.url().split('/').at(-1));
    expect([reaching, page.workers().length > 2]).toEqual([['house-worker.js'], true]);
    await page.close();
    await host.close();
  });
});
