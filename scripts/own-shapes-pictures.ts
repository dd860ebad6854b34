// Draws the pictures of docs/own-shapes.md: `npx tsx scripts/own-shapes-pictures.ts [NAME...]`, after examples/own-shapes/make-inputs.mjs.
import sharp from 'sharp';
import { drawPictures, type Shot } from '../src/build/view/pictures.js';
import { build, generate } from '../src/entries/node.js';
import { shaded } from './hillshade.js';
import { writeSheet } from './picture-sheet.js';

const FOLDER = 'examples/own-shapes';
const SIDE = 512;
const QUIET = { onWarning: (): void => undefined };
const BARE = { scatter: { enabled: false }, erosion: { enabled: false }, refine: { enabled: false } };
const PROCESSES = ['incision', 'glaciers', 'sediment', 'scree', 'strata', 'dunes', 'coast'] as const;

async function reliefOf(recipe: Parameters<typeof generate>[0], side: number, area?: number[]): Promise<Buffer> {
  const world = await generate(recipe, QUIET);
  const [x, y, width] = area ?? [0, 0, world.size[0]];
  return shaded(world.window({ x, y, width, height: width, spacing: width / (side - 1) }));
}

async function writeView(name: string, pose: Shot['pose']): Promise<void> {
  const world = await generate(`${FOLDER}/${name}.yaml`, QUIET);
  const shot = { width: 1200, height: 560, pose, settings: { sun: { azimuth: 245, elevation: 27 } } };
  const [{ png }] = await drawPictures(world, [shot]);
  await sharp(png).jpeg({ quality: 84, mozjpeg: true }).toFile(`docs/images/own-${name}-view.jpg`);
}

async function built(name: string): Promise<string> {
  const out = `out/own-${name}`;
  await build(`${FOLDER}/${name}.yaml`, { out, ...QUIET });
  return out;
}

/** The blockout in grey, with the forest in green and the play areas in red. */
async function paintings(): Promise<Buffer> {
  const read = (name: string): Promise<Buffer> => sharp(`${FOLDER}/${name}.png`).extractChannel(0).raw().toBuffer();
  const [grey, forest, play] = await Promise.all(['blockout', 'forest', 'play'].map(read));
  const pixels = Uint8ClampedArray.from([...grey].flatMap((own, i) => [own + play[i] / 2, own + forest[i] / 3, own]));
  const width = Math.sqrt(grey.length);
  return sharp(pixels, { raw: { width, height: width, channels: 3 } })
    .png()
    .toBuffer();
}

const PICTURES: Record<string, () => Promise<void>> = {
  async weather() {
    const base = [
      { type: 'flat' as const, height: 40 },
      { type: 'patch' as const, radius: 1, falloff: 800, height: 330 },
    ];
    const amounts = [0, 0.25, 0.5, 1];
    const pictures: Buffer[] = [];
    for (const amount of amounts) {
      const steps = [{ op: 'weather' as const, amount }];
      pictures.push(await reliefOf({ ...BARE, size: 2000, simulation: 513, water: { rivers: 0 }, base, steps }, SIDE));
    }
    await writeSheet('weather', pictures, amounts.length, 400);
  },
  async steps() {
    const base = { type: 'noise' as const, height: 520 };
    const recipe = {
      ...BARE,
      seed: 12,
      size: 4000,
      simulation: 385,
      water: { rivers: 0, lakes: 'none' as const },
      base,
    };
    const pictures = [await reliefOf(recipe, 385)];
    for (const op of PROCESSES) pictures.push(await reliefOf({ ...recipe, steps: [{ op }] }, 385));
    await writeSheet('erosion-steps', pictures, 4, 385);
  },
  async blockout() {
    const relief = await reliefOf(`${FOLDER}/blockout.yaml`, 2 * SIDE);
    await writeSheet('own-blockout', [await paintings(), relief, `${await built('blockout')}/map.png`], 3, SIDE);
    await writeView('blockout', { x: 1500, y: -150, z: 520, heading: 335, pitch: -21 });
  },
  async heightmap() {
    const out = await built('heightmap');
    const splat = await sharp(`${out}/splat/0.png`).removeAlpha().png().toBuffer();
    await writeSheet('own-heightmap', [`${out}/albedo.png`, splat, `${out}/map.png`], 3, SIDE);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) await PICTURES[name]();
