import { InputError } from '../core/errors.js';
import { cos, sin, TAU } from '../core/maths.js';
import { srgbByte } from './colour.js';
import { valueText } from './dna-schema.js';
import type { PlantTexture } from './paint/canvas.js';
import { type Drawn, type Photograph, type Plane, photograph } from './photograph.js';

/** A plant pictured from 16 directions, in four rows of four, for a shader that shows the nearest and lights it. */
export interface Impostor {
  /** Unlit sRGB, cut out by its alpha. */
  readonly colours: PlantTexture;
  /** At half the size: normals in the plant's frame, with an alpha that is 255 on leaves and 0 on wood or stone. */
  readonly normals: PlantTexture;
  /** The pictures frame an upright cylinder of this size, in metres, that stands on the origin. */
  readonly height: number;
  readonly radius: number;
}

/** The rings of views: how many each has, evenly spaced from +Z towards +X, and their angle above the horizon in radians. */
export const VIEW_RINGS = [
  { count: 8, elevation: 0 },
  { count: 7, elevation: Math.PI / 4 },
  { count: 1, elevation: Math.PI / 2 },
] as const;
export const VIEWS_A_ROW = 4;

const SIDES = [32, 64, 128, 256];
/** Room round the plant, which keeps filtering from reaching the next picture. */
const MARGIN = 1.04;

function planeOf(azimuth: number, elevation: number, height: number, radius: number): Plane {
  const tall = 0.5 * height * cos(elevation) + radius * sin(elevation);
  const right = [cos(azimuth), 0, -sin(azimuth)].map((part) => part * radius);
  const up = [-sin(azimuth) * sin(elevation), cos(elevation), -cos(azimuth) * sin(elevation)].map(
    (part) => part * tall,
  );
  return [
    [0, height / 2, 0].map((middle, axis) => middle - right[axis] + up[axis]),
    right.map((part) => 2 * part),
    up.map((part) => -2 * part),
  ];
}

/** Steps of light in the table that turns it to sRGB. */
const LEVELS = 4095;
let srgb: Uint8Array | undefined;

/** Clear pixels take the picture's mean, so that filtering draws no fringe. */
function develop({ colours, normals }: Photograph, side: number, view: number, atlas: Impostor): void {
  srgb ??= new Uint8Array(LEVELS + 1).map((_, level) => srgbByte(level / LEVELS));
  const means = new Float64Array(8);
  for (let at = 0; at < colours.length; at++) {
    means[at & 3] += colours[at];
    means[4 + (at & 3)] += normals[at];
  }
  const covered = means[3] + 1e-9;
  const [left, top] = [(view % VIEWS_A_ROW) * side, Math.floor(view / VIEWS_A_ROW) * side];
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at += 4) {
      const out = 4 * ((top + y) * atlas.colours.width + left + x);
      for (let i = 0; i < 3; i++)
        atlas.colours.pixels[out + i] =
          srgb[(LEVELS * Math.min(1, colours[at + 3] > 0 ? colours[at + i] : means[i] / covered)) | 0];
      atlas.colours.pixels[out + 3] = 255 * colours[at + 3];
      if ((x | y) & 1) continue;
      const half = 4 * (((top + y) >> 1) * atlas.normals.width + ((left + x) >> 1));
      const square = (values: Float32Array, i: number): number =>
        values[at + i] + values[at + 4 + i] + values[at + 4 * side + i] + values[at + 4 * side + 4 + i];
      const hits = square(colours, 3);
      for (let i = 0; i < 4; i++) {
        const value = hits > 0 ? square(normals, i) / hits : means[4 + i] / covered;
        atlas.normals.pixels[half + i] = i < 3 ? 128 + 127 * value : 255 * value;
      }
    }
  }
}

/** `side` is the pixels of one picture, each way. */
export function impostorOf(plant: Drawn & Pick<Impostor, 'height' | 'radius'>, side: number): Impostor {
  if (!SIDES.includes(side))
    throw new InputError(`impostor must be one of ${SIDES.join(', ')}, not ${valueText(side)}`);
  const blank = (width: number): PlantTexture => ({ width, height: width, pixels: new Uint8Array(4 * width * width) });
  const [height, radius] = [plant.height, plant.radius].map((metres) => MARGIN * metres + 1e-4);
  const atlas = { colours: blank(VIEWS_A_ROW * side), normals: blank((VIEWS_A_ROW * side) / 2), height, radius };
  const planes = VIEW_RINGS.flatMap(({ count, elevation }) =>
    Array.from({ length: count }, (_, step) => planeOf((TAU * step) / count, elevation, height, radius)),
  );
  for (const [view, plane] of planes.entries()) develop(photograph(plant, plane, side), side, view, atlas);
  return atlas;
}
