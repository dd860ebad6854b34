// The small pictures in the stacks of steps, materials and masks.

import type { Material } from 'verdure';
import {
  grow,
  lerp,
  MARGIN,
  mapGrid,
  materialTexture,
  paintWindow,
  rangeOf,
  shapeWindow,
  type Window,
  windowOf,
  windowOver,
  withoutMargin,
} from 'verdure/internal';
import type { BitmapData } from '../ui/bitmap.js';
import type { HeldWorld } from './generated.js';
import { lightRelief } from './pictures.js';
import { colourise, heightRamp, tint } from './ramps.js';

/** Pictures by the name of a material or a mask, or by a step's place in the recipe. */
export type StackPictures = Readonly<Record<string, BitmapData>>;

/** The grey of land that a material does not cover, where white is 1. */
const UNCOVERED = 0.2;
const [LAKE, LAKE_COLOUR] = [2, [63, 140, 190]] as const;
/** Pictures are drawn at this many times their size, so that a thin material still shows. */
const OVERSAMPLING = 2;

/** The ground as each step left it, round where it changed, under the finished world's lakes. */
export function stepPictures({ pass: { layers, terrain }, world }: HeldWorld): StackPictures {
  const ramp = heightRamp(rangeOf(layers.eroded.data), world.seaLevel);
  const { shores } = terrain.waters;
  const lakes = mapGrid(layers.eroded, (_, i) => Number(shores.wet[i] === LAKE));
  return Object.fromEntries(
    layers.stepPreviews.map(({ index, window: wider, heights }) => {
      const window = grow(wider, -MARGIN);
      const pixels = colourise(withoutMargin(heights, wider), ramp);
      lightRelief(pixels, heights, window);
      for (const [i, share] of windowOf(lakes, terrain.size, window, 'linear').data.entries())
        tint(pixels, i, LAKE_COLOUR, share);
      return [index, { window, pixels }];
    }),
  );
}

/** The textures by their looks, for as long as they are in use. */
let textures: { look: string; maps: unknown; picture: BitmapData }[] = [];

/** Each material's texture, and where it lies: white on the grey of the land. */
export function materialPictures(
  { pass: { terrain }, plan }: HeldWorld,
  resolution: number,
): Record<'textures' | 'places', StackPictures> {
  const window = windowOver(terrain.size, OVERSAMPLING * resolution);
  const shaped = shapeWindow(terrain, window);
  const { layers } = paintWindow(terrain, shaped);
  const kinds = withoutMargin(shaped.kinds, shaped.window);
  const placeOf = (weights: Uint8Array): BitmapData =>
    maskPicture(
      Float32Array.from(weights, (weight, i) => (kinds[i] ? 0 : lerp(UNCOVERED, 1, weight / 255))),
      window,
    );
  textures = plan.materials.map((material) => {
    const [look, maps] = [`${material.texture} ${material.colour}`, material.maps?.albedo];
    return (
      textures.find((own) => own.look === look && own.maps === maps) ?? {
        look,
        maps,
        picture: texturePicture(material, resolution),
      }
    );
  });
  const byName = (picture: (index: number) => BitmapData): StackPictures =>
    Object.fromEntries(plan.materials.map(({ name }, index) => [name, picture(index)]));
  return { textures: byName((index) => textures[index].picture), places: byName((index) => placeOf(layers[index])) };
}

export function texturePicture(material: Material, size: number): BitmapData {
  const { colour, normal, size: side } = materialTexture(material, 2 ** Math.ceil(Math.log2(size)));
  // The light comes from the top left.
  const pixels = colour.map((own, i) =>
    i % 4 === 3 ? 255 : Math.min(255, own * (1 + (normal[(i & ~3) + 1] - normal[i & ~3]) / 320)),
  );
  return { window: { columns: side, rows: side }, pixels };
}

/** White where a mask is 1. */
export function maskPicture(values: Float32Array, window: Window): BitmapData {
  const pixels = new Uint8Array(4 * values.length).fill(255);
  for (let i = 0; i < values.length; i++) pixels.fill(255 * values[i], 4 * i, 4 * i + 3);
  return { window, pixels };
}
