import * as z from 'zod';
import { defineLoop, type Floats, inBands, type RowLoop } from '../core/bands.js';
import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { atan2, cos, hypot, lerp, sin, smoothstep, TAU } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { blur, resize, slopeOf } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';
import { field, plain } from '../graph/ports.js';
import { erodeSchema, valleyScale } from './erosion-schema.js';
import { defineProcess, evenField, HEIGHT_PORT, type HeightLayer, type Process, SCALE } from './process.js';

export interface DuneWind {
  readonly east: Grid;
  readonly north: Grid;
}

interface Inputs extends HeightLayer {
  /** 0 to 1: where the climate allows dunes. */
  readonly desert: Grid;
  readonly wind: DuneWind;
}

interface Outputs extends HeightLayer {
  /** 0 to 1: how much of the ground is sand sea. */
  readonly sand: Grid;
}

interface DuneNoise {
  readonly salt: number;
  /** In dunes' wavelengths. */
  readonly length: number;
  readonly octaves: number;
}

const schema = z.strictObject({ scale: SCALE, amount: erodeSchema.shape.dunes });

const WESTERLY: DuneWind = { east: createGrid(2, 2, 1), north: createGrid(2, 2) };
/** A summed wind below this has no direction. */
const CALM = 1e-6;
/** From crest to crest: in valley scales, and the fewest cells that can show a dune's profile. */
export const [WAVELENGTH, LEAST_CELLS]: number[] = [0.55, 10];
/** In wavelengths: a dune's height, and the blur of the ground that the sand buries. */
export const [DUNE_HEIGHT, BURIAL_BLUR]: number[] = [0.12, 0.3];
/** The share of the ground's own relief that the sand hides. */
const BURIAL = 0.8;
/** The share of a dune's length that faces the wind. */
const WINDWARD_SHARE = 0.72;
/** The back is an S-curve this many times its length, cut short so that it still rises at the brink. */
const BACK_CURVE = 1.25;
/** Shares of the slip face's fall: an even part, and one that eases out at its foot. */
const [SLIP_EVEN, SLIP_EASED] = [0.55, 0.45];
/** Shares of desert: the least that is looked at, where sand starts, and where it covers all. */
const [ANY_DESERT, SAND_STARTS, SAND_COVERS] = [0.05, 0.35, 0.9];
/** Slopes: sand is gone from the first and whole on the second; noise adds up to the third, for a ragged edge. */
const [BARE_SLOPE, SANDY_SLOPE, RAGGED_SLOPE] = [0.11, 0.02, 0.05];
/** In valley scales: the blur of those slopes, and the height above the sea over which dunes fade in. */
const [SLOPE_BLUR, SHORE_FADE] = [0.35, 0.01];
/** Samples across the map that hold the sand sea's outline. */
const COVER_RESOLUTION = 257;
/** The second train of waves has this many crests for each of the first. Each sways by this many wavelengths. */
const [SECOND_TRAIN, SWAY] = [1.15, 0.5];
/** The noise at which one train has wholly taken over, and the summed amplitude at which a dune has its full height. */
const [TAKEOVER, FULL_AMPLITUDE] = [0.7, 0.6];
/** Factors on a dune's height: the mean, and what noise adds. */
const [MEAN_SIZE, SIZE_SPREAD] = [0.85, 0.3];
/** Each octave is this share of the one before: low, so that crests bend smoothly. */
const NOISE_GAIN = 0.42;
const NOISES = {
  patches: { salt: 0, length: 22, octaves: 5 },
  sway: { salt: 1, length: 7, octaves: 3 },
  otherSway: { salt: 2, length: 7, octaves: 3 },
  takeover: { salt: 3, length: 8, octaves: 1 },
  size: { salt: 4, length: 3, octaves: 1 },
} satisfies Record<string, DuneNoise>;

/** A long back to the wind, a sharp brink, and a short slip face. */
function profile(phase: number): number {
  const t = phase - Math.floor(phase);
  if (t < WINDWARD_SHARE) return smoothstep(0, BACK_CURVE * WINDWARD_SHARE, t) / smoothstep(0, BACK_CURVE, 1);
  const left = (1 - t) / (1 - WINDWARD_SHARE);
  return left * (SLIP_EVEN + SLIP_EASED * left);
}

/** The direction of the mean wind over the desert, east and north. */
function downwind(wind: DuneWind, desert: Grid): [number, number] {
  const shares = resize(desert, wind.east, 'linear').data;
  const [east, north] = [wind.east, wind.north].map(({ data }) =>
    data.reduce((sum, speed, i) => sum + speed * shares[i], 0),
  );
  const speed = hypot(east, north);
  return speed > CALM ? [east / speed, north / speed] : [1, 0];
}

export const dunesLoop: RowLoop<
  Floats<'height' | 'sand' | 'buried' | 'sway' | 'otherSway' | 'takeover' | 'size'> &
    Record<'scale' | 'amount' | 'wavelength' | 'spacing' | 'towardsX' | 'towardsY', number>,
  Floats<'raised'>
> = defineLoop({
  name: 'dunes',
  outputs: { raised: Float32Array },
  fill(inputs, { raised }, band) {
    const { height, sand, buried, sway, otherSway, takeover, size } = inputs;
    const { scale, amount, wavelength, spacing, towardsX, towardsY } = inputs;
    for (let i = band.first; i < band.end; i++) {
      raised[i] = height[i];
      const share = sand[i] * smoothstep(0, SHORE_FADE * scale, height[i]);
      if (share === 0) continue;
      const along = (((i % band.columns) * towardsX - Math.floor(i / band.columns) * towardsY) * spacing) / wavelength;
      // The sum of two trains of waves has one phase, whose crests fork and end wherever the trains cancel.
      const [first, second] = [TAU * (along + SWAY * sway[i]), TAU * (SECOND_TRAIN * along + SWAY * otherSway[i])];
      const lead = smoothstep(-TAKEOVER, TAKEOVER, takeover[i]);
      const [x, y] = [lerp(cos(first), cos(second), lead), lerp(sin(first), sin(second), lead)];
      const dune =
        profile(atan2(y, x) / TAU) * smoothstep(0, FULL_AMPLITUDE, hypot(x, y)) * (MEAN_SIZE + SIZE_SPREAD * size[i]);
      raised[i] += share * (BURIAL * (buried[i] - height[i]) + amount * DUNE_HEIGHT * wavelength * dune);
    }
  },
});

/** Buries level desert under sand, with crests across the desert's mean wind. */
export const dunes: Process<typeof schema, Inputs, Outputs> = defineProcess({
  id: 'dunes',
  parameters: schema,
  inputs: { height: HEIGHT_PORT, desert: evenField('', 1), wind: plain<DuneWind>('wind', { fallback: WESTERLY }) },
  outputs: { height: HEIGHT_PORT, sand: field<Grid>('') },
  reach: () => 'world',
  run(parameters, { height: heights, desert, wind }: Inputs, frame): Outputs {
    const { amount } = parameters;
    if (amount === 0 || rangeOf(desert.data)[1] < ANY_DESERT) return { height: heights, sand: createGrid(2, 2) };
    const { window, seed } = frame;
    const scale = valleyScale(parameters, frame.size);
    const [towardsX, towardsY] = downwind(wind, desert);
    const wavelength = Math.max(WAVELENGTH * scale, LEAST_CELLS * window.spacing);
    const noise = ({ salt, length, octaves }: DuneNoise, over: Window = window): Float32Array =>
      smoothNoiseGrid(over, { seed: hash(seed, salt), wavelength: length * wavelength, octaves, gain: NOISE_GAIN })
        .data;

    const coarse = coarser(window, COVER_RESOLUTION);
    const slopes = blur(slopeOf(resize(heights, coarse), coarse.spacing), (SLOPE_BLUR * scale) / coarse.spacing).data;
    const patches = noise(NOISES.patches, coarse);
    const cover = mapGrid(
      resize(desert, coarse, 'linear'),
      (share, i) =>
        smoothstep(SAND_STARTS, SAND_COVERS, share) *
        smoothstep(BARE_SLOPE, SANDY_SLOPE, slopes[i] + RAGGED_SLOPE * patches[i]),
    );
    const sand = resize(cover, window, 'linear');
    const buried = blur(heights, (BURIAL_BLUR * wavelength) / window.spacing).data;
    const [sway, otherSway] = [noise(NOISES.sway), noise(NOISES.otherSway)];
    const [takeover, size] = [noise(NOISES.takeover), noise(NOISES.size)];
    const fields = { height: heights.data, sand: sand.data, buried, sway, otherSway, takeover, size };
    const setting = { scale, amount, wavelength, spacing: window.spacing, towardsX, towardsY };
    return { height: { ...heights, data: inBands(dunesLoop, { ...fields, ...setting }, window).raised }, sand };
  },
});
