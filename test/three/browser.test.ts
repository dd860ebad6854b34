import { expect, it } from 'vitest';
import { plantToGlb } from '../../src/entries/plants.js';
import { growPlant } from '../../src/plants/model.js';
import { inBrowser } from '../support/browser.js';
import { findProgram, ROOT } from '../support/programs.js';

const chromium = findProgram('chromium', 'google-chrome');
const NAMES = ['red', 'green', 'blue'];

function strongest(pixels: number[], [x, y]: number[]) {
  const colour = pixels.slice(4 * (200 * Math.floor(y) + Math.floor(x))).slice(0, 3);
  return NAMES[colour.indexOf(Math.max(...colour))];
}

const differing = (a: number[], b: number[]) =>
  a.filter((value, i) => i % 4 === 1 && Math.abs(value - b[i]) > 8).length;

it.skipIf(!chromium)('in Chromium, the view draws, marks, moves and recovers', async () => {
  const files = { '/model.glb': await plantToGlb(growPlant('maple', { season: 'autumn', lod: 2 })) };
  await inBrowser(chromium, { scripts: { '/main.js': `${ROOT}test/three/page.ts` }, files }, async (page) => {
    const complaints = [];
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    await page.waitForFunction('window.view');
    const run = (code: string) => page.evaluate(`(async () => { ${code} })()`);
    const drawn = async (code: string) => JSON.parse(`[${await run(`${code}; return pixels()`)}]`);
    const place = (x: number, y: number) => run(`return onScreen(${x}, ${y})`);

    const plain = await drawn('view.setWorld(lake())');
    expect(strongest(plain, await place(200, 300)), 'the sea').toBe('blue');
    expect(strongest(plain, await place(800, 300)), 'the grass').toBe('green');
    const [x, y] = await place(700, 400);
    const picked = await run(`return view.pick(${x}, ${y})`);
    expect([picked.x, picked.y, picked.z].map(Math.round)).toEqual([700, 400, 20]);

    const frames = await run('return view.stats.frames');
    await page.waitForTimeout(200);
    expect(await run('return view.stats.frames'), 'nothing changed, so nothing is drawn').toBe(frames);

    const ringed = await drawn("view.setBrush({ x: 750, y: 300, radius: 150, colour: '#f00' })");
    expect(strongest(ringed, await place(900, 300)), 'the ring').toBe('red');
    const northRed = 'new Uint8Array([255, 0, 0, 255, 0, 0, 255, 255])';
    const covered = await drawn(
      `view.setBrush(null); view.setOverlay({ pixels: ${northRed}, width: 1, height: 2, smooth: false })`,
    );
    expect([strongest(covered, await place(800, 500)), strongest(covered, await place(800, 100))]).toEqual([
      'red',
      'blue',
    ]);

    const pose = () => run('return view.controls.pose');
    const drag = async () => {
      await page.mouse.move(100, 60);
      await page.mouse.down();
      await page.mouse.move(130, 60);
      await page.mouse.up();
    };
    await drag();
    expect((await pose()).heading).toBeCloseTo(55, 3);
    await run('view.controls.primary = false');
    await drag();
    expect((await pose()).heading, 'the left button is left to a brush').toBeCloseTo(55, 3);

    const north = await drawn('view.setOverlay(null); view.set({ plants: false }); view.controls.walkAt(650, 300, 0)');
    expect(new Set(north.slice(0, 4 * 200 * 40)).size, 'the sky has its shades, facing due north').toBeGreaterThan(40);
    const bare = await drawn('view.controls.walkAt(650, 300, 270)');
    const wooded = await drawn('view.set({ plants: true })');
    expect(differing(bare.slice(0, 4 * 200 * 50), wooded), 'a tree against the sky').toBeGreaterThan(300);
    expect(differing(await drawn('await loseContext()'), wooded), 'after a lost context').toBe(0);
    const blown = await drawn('view.set({ wind: { from: 0, speed: 40 } })');
    expect(differing(blown.slice(0, 4 * 200 * 50), wooded), 'the tree bends').toBeGreaterThan(100);

    const reds = (pixels: number[]) => pixels.filter((red, i) => i % 4 === 0 && red > pixels[i + 1] + 15).length;
    expect(reds(await drawn('await view.setWorld(await furnished())')), "a model's own texture").toBeGreaterThan(
      reds(wooded) + 200,
    );

    // Chunks of water over 14 m deep have a shader of their own, and the bed is out of sight well before that.
    const afloat = async (depth: number) =>
      (await drawn(`await view.setWorld(fjord(${depth})); view.controls.walkAt(520, 300, 60)`)).slice(4 * 200 * 62);
    expect(differing(await afloat(13), await afloat(15)), 'deep water looks the same in every chunk').toBe(0);

    const mirrored = await drawn('await view.setWorld(redFjord()); view.controls.walkAt(520, 300, 90)');
    expect(strongest(mirrored, [100, 68]), 'deep water mirrors a red hill').toBe('red');

    const colours = Array.from(
      { length: 32 },
      (_, i) => ['#1b1918', '#e8e6e0', '#4a6b2f', '#b05030', '#4060a0'][i % 5],
    );
    await run(
      `view.set({ haze: 0 }); await view.setWorld(striped(${JSON.stringify(colours)})); view.controls.mode = 'fly'`,
    );
    const stripes = await drawn('view.controls.pose = { x: 400, y: 280, z: 560, heading: 0, pitch: -85 }');
    for (const [index, colour] of colours.entries()) {
      const [column, row] = (await place(25 * index + 12, 300)).map(Math.floor);
      for (const band of [0, 1, 2]) {
        const stated = Number.parseInt(colour.slice(1 + 2 * band, 3 + 2 * band), 16);
        const seen = [-9, -6, -3, 0, 3, 6, 9].reduce(
          (sum, down) => sum + stripes[4 * (200 * (row + down) + column) + band] / 7,
          0,
        );
        expect.soft(Math.abs(seen - stated), `stripe ${index}, ${colour}, band ${band}: ${seen}`).toBeLessThan(32);
      }
    }

    const fine = await drawn("view.set({ quality: 'medium' }); view.controls.walkAt(112, 300, 0)");
    const black = fine.filter((_, i) => i % 4 === 0 && fine[i] + fine[i + 1] + fine[i + 2] === 0);
    expect(black, 'the finer ground has no pixel without a colour').toEqual([]);
    await run("view.set({ quality: 'low' })");

    const red = '{ pixels: new Uint8Array([255, 0, 0, 255]), width: 1, height: 1 }';
    await run(`view.setOverlay(${red}); await view.setWorld(stepped()); view.controls.mode = 'fly'`);
    const steps = await drawn('view.controls.pose = { x: 300, y: 60, z: 110, heading: 15, pitch: -42 }');
    const holes = steps.filter((green, i) => i % 4 === 1 && i > 4 * 200 * 10 && green > 0);
    expect(holes, 'nothing shows between chunks').toEqual([]);
    expect(complaints).toEqual([]);
  });
});
