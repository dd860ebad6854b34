// Draws eight fixed places at eye level, by which the view is judged: `npx tsx scripts/view-spots.ts FOLDER [SPOT...]`, after a build.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { drawPictures } from '../src/build/view/pictures.js';
import { generate } from '../src/entries/node.js';

interface Spot {
  readonly name: string;
  /** Metres east and north, then the heading and the pitch in degrees. */
  readonly pose: readonly [number, number, number, number];
}

const WORLDS: readonly { preset: string; set?: string[]; spots: readonly Spot[] }[] = [
  {
    preset: 'island',
    spots: [
      { name: 'wood', pose: [2742, 4886, 215, 5] },
      { name: 'meadow', pose: [2420, 4660, 180, 2] },
      { name: 'river-bank', pose: [2800, 3680, 90, 0] },
      { name: 'ridge', pose: [3420, 4120, 90, -6] },
      { name: 'cliff', pose: [3120, 2000, 0, 14] },
      { name: 'beach', pose: [1860, 4380, 90, 0] },
    ],
  },
  { preset: 'desert', spots: [{ name: 'desert', pose: [9620, 8680, 180, 3] }] },
  { preset: 'alpine', set: ['season=winter'], spots: [{ name: 'winter', pose: [17040, 15240, 0, 8] }] },
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { width: { type: 'string', default: '1280' } },
});
const [folder, ...wanted] = positionals;
const names = WORLDS.flatMap(({ spots }) => spots.map(({ name }) => name));
const width = Number(values.width);
if (!folder || !(width >= 16) || wanted.some((name) => !names.includes(name)))
  throw new Error(`Usage: view-spots.ts FOLDER [--width PIXELS] [${names.join('|')}]...`);

mkdirSync(folder, { recursive: true });
for (const { preset, set, spots } of WORLDS) {
  const chosen = spots.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
  if (chosen.length === 0) continue;
  const shots = chosen.map(({ pose: [x, y, heading, pitch] }) => ({
    width,
    height: Math.round((9 * width) / 16),
    walk: true,
    pose: { x, y, z: 0, heading, pitch },
  }));
  for (const [index, { png, triangles, calls }] of (
    await drawPictures(await generate(preset, { set }), shots)
  ).entries()) {
    writeFileSync(join(folder, `${chosen[index].name}.png`), png);
    console.log(`${chosen[index].name}: ${triangles} triangles, ${calls} draw calls`);
  }
}
