// Draws the pictures of docs/cultures.md from the simulator: npx tsx scripts/culture-pictures.ts
import sharp from 'sharp';
import type { Colouring, PlotFrame } from '../src/culture/colouring.js';
import { drawGround } from '../src/culture/drawing.js';
import { cultureSchema } from '../src/culture/options.js';
import { colouredGround } from '../src/culture/plot-frame.js';
import { sequenceOf } from '../src/culture/sequence.js';
import { simulatedFrames } from '../src/culture/simulation/frames.js';

const [WIDTH, GROUND_HEIGHT] = [440, 310];
const HOURS = [0, 72, 120, 192];

function scanPicture({ heights: { columns, rows }, colours }: PlotFrame): Promise<Buffer> {
  return sharp(colours, { raw: { width: columns, height: rows, channels: 3 } })
    .resize(WIDTH)
    .png()
    .toBuffer();
}

function groundPicture(frame: PlotFrame, colouring: Colouring): Promise<Buffer> {
  const size = { width: 2 * WIDTH, height: 2 * GROUND_HEIGHT };
  const pixels = drawGround(colouredGround(frame, colouring), { ...size, zoom: 1.1, heading: 12 });
  return sharp(pixels, { raw: { ...size, channels: 4 } })
    .resize(WIDTH)
    .png()
    .toBuffer();
}

async function writeSheet(name: string, height: number, pictures: readonly Promise<Buffer>[]): Promise<void> {
  const parts = (await Promise.all(pictures)).map((input, index) => ({
    input,
    left: (index % 3) * WIDTH,
    top: Math.floor(index / 3) * WIDTH,
  }));
  await sharp({ create: { width: 3 * WIDTH, height, channels: 3, background: '#000' } })
    .composite(parts)
    .jpeg({ quality: 84, mozjpeg: true })
    .toFile(`docs/images/culture-${name}.jpg`);
}

const frames = simulatedFrames({ seed: 1, size: 900, spores: 12 }, HOURS);
const { scan, plots } = await sequenceOf(frames, cultureSchema.parse({}), { warn: console.warn });
const stages: PlotFrame[] = [];
for (const index of [1, 2, 3]) {
  const read = await scan(index);
  if (read) stages.push({ heights: read.heights(plots[0]), colours: read.colours(plots[0]) });
}
await writeSheet('growth', WIDTH + GROUND_HEIGHT, [
  ...stages.map(scanPicture),
  ...stages.map((stage) => groundPicture(stage, 'bands')),
]);
await writeSheet(
  'colours',
  GROUND_HEIGHT,
  (['own', 'bands', 'classes'] as const).map((colouring) => groundPicture(stages[2], colouring)),
);
