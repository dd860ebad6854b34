// Draws docs/images/showcase.jpg: `npx tsx scripts/showcase-picture.ts`, after a build.
import sharp from 'sharp';
import { drawPictures, type Shot } from '../src/build/view/pictures.js';
import { generate } from '../src/entries/node.js';

const [width, height] = [1280, 520];
const SHOTS: Shot[] = [
  {
    width,
    height,
    pose: { x: 4100, y: -300, z: 2300, heading: 6, pitch: -22 },
    settings: { quality: 'medium', sun: { azimuth: 250, elevation: 24 } },
  },
  {
    width,
    height,
    walk: true,
    pose: { x: 2183, y: 4244, z: 0, heading: 54, pitch: -3 },
    settings: { sun: { azimuth: 285, elevation: 28 } },
  },
];

const pictures = await drawPictures(await generate('showcase'), SHOTS);
await sharp({ create: { width, height: height * SHOTS.length, channels: 3, background: 'black' } })
  .composite(pictures.map(({ png }, row) => ({ input: Buffer.from(png), left: 0, top: row * height })))
  .jpeg({ quality: 86, mozjpeg: true })
  .toFile('docs/images/showcase.jpg');
