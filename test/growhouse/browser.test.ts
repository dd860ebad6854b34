import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { resize } from '../../src/core/resample.js';
import { WATER_LEVEL } from '../../src/culture/colouring.js';
import { timeAfter } from '../../src/growhouse/viewer/playing.js';
import { CHROMIUM, fileHost, PATIENCE, Studio, TINY } from '../studio/support.js';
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
    for (const name of ['Make it a world', 'New world']) await studio.click(name);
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

  test('the studio and the viewer keep up with a fast simulation, and tell of its end and of an outage', async () => {
    const folder = join(root, 'fast');
    const simulation = { size: 128, step: 1, hours: 60 };
    const waiting = await serve(folder, { simulation: { ...simulation, pace: 1e9 } });
    const host = await fileHost(join(root, 'fast.yaml'));
    const [{ page }, viewer] = [await open(host.url), await open(waiting.url)];
    const studio = new Studio(page);
    await studio.click('Culture');
    await studio.type('Server', waiting.url);
    await studio.click('Connect');
    await studio.type('Token', waiting.tokens.player);
    for (const one of [page, viewer.page]) await one.getByText('Live', { exact: true }).waitFor();
    // Every count of frames that is put on the screen, as "3 of 7".
    const watchCounter = () => {
      const counts = [];
      const note = () => counts.push(document.querySelector('footer output, .culture-time output')?.textContent);
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
      Object.assign(globalThis, { counts });
    };
    for (const one of [page, viewer.page]) await one.evaluate(watchCounter);

    await waiting.close();
    for (const one of [page, viewer.page]) await one.getByText('The server is away').waitFor();
    await page.getByLabel('The scan').click();
    expect(await studio.error()).toContain(`No grow house answers at ${waiting.url}.`);

    await serve(folder, { port: waiting.port, simulation: { ...simulation, pace: 100 } });
    for (const one of [page, viewer.page]) {
      await one.getByText('61 of 61').waitFor();
      await one.getByText('The simulation has finished').waitFor();
      const counts = (await one.evaluate<string[]>('counts')).flatMap((text) =>
        text ? [text.match(/\d+/g).map(Number)] : [],
      );
      // Frames may come in a burst, but the next move of the picture must catch up with them.
      const moves = counts.filter(([shown], index) => index > 0 && shown !== counts[index - 1][0]);
      expect(moves.length).toBeGreaterThan(0);
      expect(moves.filter(([shown, all]) => all - shown > 2)).toEqual([]);
    }
    await page.getByLabel('The scan').click();
    expect(await studio.error()).toContain('the simulation finished at hour 60');
    await Promise.all([page.close(), viewer.page.close(), host.close()]);
  });

  test("the studio makes a world with the coast of a server's plot", async () => {
    addFrames(join(root, 'plot'), 0, 6);
    const server = await serve(join(root, 'plot'));
    const host = await fileHost(
      join(root, 'plot.yaml'),
      `${TINY}refine: { enabled: false }\nerosion: { enabled: false }\n`,
    );
    await server.holds(2);
    const { page, faults } = await open(host.url);
    const studio = new Studio(page);
    await studio.click('Culture');
    await studio.type('Server', server.url);
    await studio.click('Connect');
    await page.getByText('2 of 2').waitFor();
    await page.getByLabel('Plot', { exact: true }).locator('select').selectOption('d1p1');
    await studio.click('Make it a world');
    await studio.change(() => studio.click('Replace'));
    const world = new Float32Array(Uint32Array.from(await studio.heights()).buffer);
    const plot = resize(await server.house.heights('d1p1'), { columns: 65, rows: 65 }).data;
    const share = (holds: (index: number) => boolean) => plot.filter((_, index) => holds(index)).length / plot.length;
    expect(share((index) => plot[index] > WATER_LEVEL)).toBeGreaterThan(0.2);
    expect(share((index) => plot[index] > WATER_LEVEL === world[index] > 0)).toBeGreaterThan(0.95);
    expect(faults).toEqual([]);
    await Promise.all([page.close(), host.close()]);
  });
});

test('a live view stays within two frames of any server on any screen, and a replay skips none', () => {
  for (const [pace, paint] of [
    [3, 0.016],
    [0.3, 0.016],
    [0.3, 2],
    [0.01, 0.2],
  ]) {
    for (let [seconds, time] = [paint, 0]; seconds < 60; seconds += paint) {
      const last = Math.floor(seconds / pace);
      expect(timeAfter(time, paint, { last, isLive: false }) - time).toBeLessThanOrEqual(1 + 1e-9);
      time = timeAfter(time, paint, { last, isLive: true });
      expect([last - time <= 2, time <= last]).toEqual([true, true]);
    }
  }
});
