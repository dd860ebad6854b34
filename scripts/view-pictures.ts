// Draws the first picture of docs/view.md: `npx tsx scripts/view-pictures.ts [NAME...]`, after a build.
import sharp from 'sharp';
import { drawPictures, type Shot } from '../src/build/view/pictures.js';
import { generate } from '../src/entries/node.js';

const SHOTS: Record<string, Shot> = {
  above: {
    width: 1440,
    height: 720,
    pose: { x: 3600, y: -1000, z: 2250, heading: 7, pitch: -22.5 },
    settings: { quality: 'high', sun: { azimuth: 255, elevation: 24 } },
  },
};

const world = await generate('island');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHOTS)) {
  const [{ png }] = await drawPictures(world, [SHOTS[name]]);
  await sharp(png).jpeg({ quality: 86, mozjpeg: true }).toFile(`docs/images/view-${name}.jpg`);
}
