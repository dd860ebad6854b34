import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { afterAll, expect, it } from 'vitest';
import { build } from '../../src/entries/node.js';

const folder = mkdtempSync(join(tmpdir(), 'verdure-map-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('draws the same map over finer rasters as over its own samples', async () => {
  const [own, finer] = [2049, 4097].map((resolution) => join(folder, `${resolution}`));
  const recipe = {
    size: [128, 4096],
    simulation: 129,
    base: { shape: 'none', height: 80 },
    scatter: { budget: 2000, classes: { shrubs: { enabled: false }, rocks: { enabled: false } } },
  };
  await build({ ...recipe, resolution: 2049 }, { out: own, threads: 1 });
  await build({ ...recipe, resolution: 4097 }, { out: finer, threads: 1 });
  expect(JSON.parse(readFileSync(join(finer, 'world.json'), 'utf8')).scatter.instances).toBeGreaterThan(500);
  const [first, second] = [own, finer].map((out) => decode(readFileSync(join(out, 'map.png'))));
  expect([second.width, second.height]).toEqual([65, 2049]);
  expect(Buffer.compare(first.data, second.data)).toBe(0);
});
