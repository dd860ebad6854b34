import * as z from 'zod';
import { type Grid, mapGrid } from '../core/grid.js';
import { hash, random } from '../core/hash.js';
import { clamp, lerp, RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { quantity, share } from '../core/parameter.js';
import { blur, slopeOf, windowOf } from '../core/resample.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { middleOf } from './common/keys.js';
import { Turned } from './common/turned.js';

/** The share of its own slope that a tread keeps, so that water runs off it and no coast moves. */
const TREAD_SLOPE = 0.04;
/** At the most uneven, a tread moves by this share of a step, and a riser's width changes by this share. */
const UNEVEN = { level: 0.42, riser: 0.6 };
/** The share of a sharp riser's height that is the slope at its foot. The rest is cliff. */
const TALUS = 0.4;
/** Bays and spurs along a riser; the wavelength is in steps. */
const BAYS = { wavelength: 9, octaves: 5, gain: 0.42, swing: 1.5 };
/** Tilted terraces start and are whole where the slope, blurred over `cells`, is this many times their dip. */
const STEEP = { cells: 2, dips: [1, 2.5] } as const;

/** One terrace, from the middle of a tread to the middle of the next. Heights count in steps. */
interface Bed {
  readonly low: number;
  readonly high: number;
  readonly riser: number;
  /** The weights of two noises, so that no two risers wander alike. */
  readonly first: number;
  readonly second: number;
}

function bedAt(level: number, riser: number, uneven: number, seed: number): Bed {
  const spread = (index: number, purpose: number): number => 2 * random(seed, index, purpose) - 1;
  const tread = (index: number): number => (index === 0 ? 0 : index + uneven * UNEVEN.level * spread(index, 0));
  const near = Math.floor(level);
  const index = level < tread(near) ? near - 1 : level >= tread(near + 1) ? near + 1 : near;
  const first = spread(index, 2);
  return {
    low: tread(index),
    high: tread(index + 1),
    riser: Math.min(1, riser * (1 + uneven * UNEVEN.riser * spread(index, 1))),
    first,
    second: Math.sqrt(1 - first * first) * (index & 1 ? 1 : -1),
  };
}

export const terrace = defineStep({
  id: 'terrace',
  description: 'Cuts slopes into level treads with steep risers between them.',
  parameters: z.object({
    step: quantity('m', 0.1, 5000, 'Height from one tread to the next, counted from sea level.').default(20),
    riser: quantity('', 0.02, 1, 'The share of each terrace that its riser takes.').default(0.3),
    sharpness: share('From a rounded riser to a cliff with a crisp lip and a slope at its foot.').default(0),
    uneven: share('How much the terraces differ in height and steepness, as beds of rock do.').default(0),
    ragged: share('How far each riser wanders in bays and spurs.').default(0),
    tilt: quantity('°', 0, 60, 'How steeply the treads dip. Ground that is less steep is left alone.').default(0),
    direction: quantity('°', -360, 360, 'The bearing towards which they dip.').default(0),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  // Dipping treads would dam ground that is less steep than they are, so they fade out there.
  survey({ tilt }, inputs, { cell }): Grid | null {
    if (tilt === 0) return null;
    const dip = tan(tilt * RADIANS_PER_DEGREE);
    return mapGrid(blur(slopeOf(inputs.height, cell), STEEP.cells), (slope) => smoothstep(...STEEP.dips, slope / dip));
  },
  run(
    { step, riser, sharpness, uneven, ragged, tilt, direction },
    { height },
    { window, size, seaLevel, seed, surveyed },
  ) {
    const { data } = height;
    const { columns, rows, west, north, spacing } = window;
    const [axes, dip] = [new Turned(middleOf(undefined, size), direction), tan(tilt * RADIANS_PER_DEGREE)];
    const bays = (salt: number): Float32Array | null =>
      ragged > 0
        ? smoothNoiseGrid(window, { ...BAYS, seed: hash(seed, salt), wavelength: BAYS.wavelength * step }).data
        : null;
    const [firsts, seconds] = [bays(1), bays(2)];
    const steep = surveyed && windowOf(surveyed, size, window, 'linear').data;
    const perStep = 1 / step;
    let bed = bedAt(0, riser, uneven, seed);
    for (let row = 0, i = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, i++) {
        const datum = dip ? seaLevel - dip * axes.along((west + column) * spacing, (north - row) * spacing) : seaLevel;
        const level = (data[i] - datum) * perStep;
        if (level < bed.low || level >= bed.high) bed = bedAt(level, riser, uneven, seed);
        const swing = firsts && seconds ? BAYS.swing * ragged * (bed.first * firsts[i] + bed.second * seconds[i]) : 0;
        const foot = (1 - bed.riser) * (0.5 + (0.5 * swing) / Math.sqrt(1 + swing * swing));
        const t = clamp(((level - bed.low) / (bed.high - bed.low) - foot) / bed.riser, 0, 1);
        const squared = t * t;
        const cliff = TALUS * squared * (2 - t) + (1 - TALUS) * squared * squared * squared * squared;
        const stepped = lerp(bed.low, bed.high, lerp(squared * (3 - 2 * t), cliff, sharpness));
        data[i] = lerp(data[i], datum + step * stepped, (1 - TREAD_SLOPE) * (steep ? steep[i] : 1));
      }
    }
    return { height };
  },
});
