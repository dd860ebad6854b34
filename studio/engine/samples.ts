// Pictures for the galleries.

import type { LearnedRecipe } from 'verdure';
import { billboardOf, dnaOf, type Host, learnedGroundOn, lerp, rangeOf, shade } from 'verdure/internal';
import { type Dna, growPlant } from 'verdure/plants';
import type { BitmapData } from '../ui/bitmap.js';
import { colourise, landformRamp } from './ramps.js';

/** The light of level ground in `shade`. */
const LEVEL_LIGHT = 175;

export async function learnedPicture(
  host: Host,
  recipe: LearnedRecipe,
  side: number,
  samples: number,
): Promise<BitmapData> {
  const ground = await learnedGroundOn(host, recipe, side);
  const { columns, rows, spacing, heights } = ground.window({
    x: 0,
    y: 0,
    width: side,
    height: side,
    spacing: side / (samples - 1),
  });
  const light = shade({ columns, rows, data: heights }, spacing).data;
  const [from, to] = [recipe, recipe.morph ?? recipe].map(({ landform }) =>
    colourise(heights, landformRamp(landform, rangeOf(heights))),
  );
  const pixels = from.map((value, i) =>
    i % 4 === 3 ? value : Math.min(255, (lerp(value, to[i], recipe.morph?.amount ?? 0) * light[i >> 2]) / LEVEL_LIGHT),
  );
  return { window: { columns, rows }, pixels };
}

/** A plant from the side, on a clear ground. A tall flower is cropped to its top, where its bloom is. */
export function portrait(plant: string | Dna): BitmapData {
  const dna = dnaOf(plant);
  const isFlower = dna.kind === 'flower';
  const model = growPlant(dna, { lod: isFlower ? 0 : 1 });
  const { positions } = model.geometry;
  const whole = Math.max(model.height, 2 * model.radius);
  const side = isFlower ? Math.min(whole, 0.55 * model.height + 0.03) : whole;
  const highest = positions.filter((_, i) => i % 3 === 0 && positions[i + 1] > model.height - 0.3 * side);
  const [left, right] = isFlower ? rangeOf(highest) : [0, 0];
  const shift = [(left + right) / 2, Math.max(0, model.height - 0.94 * side), 0];
  // Leaning it towards the eye shows the face of a bloom that looks up.
  const lean = isFlower ? 0.5 : 0;
  const moved = positions.map(
    (value, i) => value - shift[i % 3] - (i % 3 === 1 ? lean * positions[i + 1] + 0.1 * lean * side : 0),
  );
  const [{ texture }] = billboardOf(
    { ...model, geometry: { ...model.geometry, positions: moved } },
    side,
    side / 2,
  ).materials;
  const half = texture.width / 2;
  const pixels = texture.pixels.filter((_, i) => (i >> 2) % texture.width < half && i < 4 * half * texture.width);
  return { window: { columns: half, rows: half }, pixels };
}
