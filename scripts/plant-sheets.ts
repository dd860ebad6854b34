// Renders the pictures of docs/plants.md in Chromium: `npx tsx scripts/plant-sheets.ts [NAME...]`, after a build.
import { mkdirSync, writeFileSync } from 'node:fs';
import { blendDna, crossDna, randomDna } from '../src/plants/breeding.js';
import { AGES, SEASONS } from '../src/plants/options.js';
import { listSpecies } from '../src/plants/species.js';
import { inBrowser } from '../test/support/browser.js';
import { findProgram, ROOT } from '../test/support/programs.js';
import type { Cell, Sheet, Stand } from './plant-sheets-page.js';

const KIND_ORDER = ['broadleaf', 'conifer', 'palm', 'fern', 'cactus', 'shrub', 'grass', 'reed', 'rock'];
const species = listSpecies();
const flowers = species.filter(({ kind }) => kind === 'flower');
const others = KIND_ORDER.flatMap((wanted) => species.filter(({ kind }) => kind === wanted));
const whole = ({ name }: { name: string }): Cell => ({ plant: name, label: `${name} {height}` });

function growth(plant: string): Cell[] {
  const ages = [0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.9, 1].map((age): Cell => ({ plant, age, label: `age ${age}` }));
  return [...ages, { plant, dry: 600, label: 'wilted' }].map((cell) => ({ ...cell, frame: 'grown' }));
}

function family(first: string, second: string, frame: Cell['frame']): Cell[] {
  const blends = [0, 0.25, 0.5, 0.75, 1].map((share) => ({
    plant: blendDna(first, second, share),
    label: share === 0 ? first : share === 1 ? second : `blend ${share}`,
  }));
  const children = [1, 2, 3, 4].map((seed) => ({ plant: crossDna(first, second, { seed }), label: `cross ${seed}` }));
  return [...blends, ...children].map((cell) => ({ ...cell, frame }));
}

/** A species from near to far, at ever coarser detail. `reaches` are where each level ends. */
function stand(plant: string, perHectare: number, from: number, reaches: number[]): Stand[] {
  return reaches.map((to, lod) => {
    const near = lod === 0 ? from : reaches[lod - 1];
    return { plant, lod: lod as 0, from: near, to, count: Math.ceil((perHectare * (to * to - near * near)) / 1e4) };
  });
}

const MEADOW = ['poppy', 'cornflower', 'daisy', 'buttercup', 'cow-parsley'];

const SHEETS: Record<string, Sheet> = {
  flowers: { columns: 11, width: 140, height: 230, cells: flowers.map(whole) },
  blooms: {
    columns: 11,
    width: 140,
    height: 160,
    cells: flowers.map(({ name }) => ({ plant: name, label: name, frame: 'bloom' })),
  },
  species: { columns: 8, width: 192, height: 230, cells: others.map(whole) },
  growth: { columns: 10, width: 150, height: 210, cells: ['sunflower', 'tulip', 'oak'].flatMap(growth) },
  seasons: {
    columns: 8,
    width: 190,
    height: 210,
    cells: ['cherry', 'birch', 'spruce'].flatMap((plant) => [
      ...SEASONS.map((season) => ({ plant, season, label: `${plant}, ${season}` })),
      ...([0, 1, 2, 3] as const).map(
        (lod): Cell => ({ plant, lod, frame: 'grown', label: `lod ${lod}: {triangles} triangles` }),
      ),
    ]),
  },
  crowding: {
    columns: 6,
    width: 250,
    height: 330,
    cells: ['oak', 'birch', 'spruce'].flatMap((plant) =>
      [0, 1].map((crowding) => ({ plant, seed: 6, crowding, label: `${plant}, crowding ${crowding}: {height}` })),
    ),
  },
  forms: {
    columns: 5,
    width: 280,
    height: 260,
    cells: ['oak', 'spruce'].flatMap((plant) =>
      AGES.map((form) => ({ plant, form, label: `${plant} ${form}: {height}` })),
    ),
  },
  hybrids: {
    columns: 9,
    width: 168,
    height: 180,
    cells: [
      ...family('tulip', 'sunflower', 'bloom'),
      ...family('oak', 'spruce', 'plant'),
      ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map(
        (seed): Cell => ({ plant: randomDna('flower', { seed }), label: `random ${seed}`, frame: 'bloom' }),
      ),
    ],
  },
  forest: {
    width: 1400,
    height: 640,
    eye: 1.1,
    look: [10, 3],
    ground: 0x4a6a2a,
    stands: [
      ...['oak', 'birch', 'spruce', 'scots-pine'].flatMap((plant) => stand(plant, 15, 36, [62, 90, 115, 150])),
      ...stand('hazel', 40, 26, [36, 60]),
      ...stand('boulder', 30, 12, [24]),
      ...stand('meadow-grass', 36000, 2.5, [4, 8, 14, 34]),
      ...MEADOW.flatMap((plant) => stand(plant, 7000, 2.8, [4, 7, 12])),
      ...stand('lupin', 2500, 3.5, [6, 12]),
    ],
  },
};

const chromium = findProgram('chromium', 'google-chrome');
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHEETS);
const unknown = wanted.find((name) => !(name in SHEETS));
if (unknown) throw new Error(`No sheet "${unknown}"; there are: ${Object.keys(SHEETS).join(', ')}`);
if (!chromium) throw new Error('Chromium must be on the PATH');

mkdirSync(`${ROOT}docs/images`, { recursive: true });
await inBrowser(chromium, { scripts: { '/main.js': `${ROOT}scripts/plant-sheets-page.ts` } }, async (page) => {
  await page.waitForFunction('window.drawSheet');
  for (const name of wanted) {
    const url = await page.evaluate<string>(`drawSheet(${JSON.stringify(SHEETS[name])})`);
    const path = `docs/images/plants-${name}.jpg`;
    writeFileSync(ROOT + path, Buffer.from(url.slice(url.indexOf(',')), 'base64'));
    console.log(path);
  }
});
