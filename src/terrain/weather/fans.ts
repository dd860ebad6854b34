import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { type Grid, mapGrid } from '../../core/grid.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { blur, slopeOf } from '../../core/resample.js';
import { takeGrid, withKernels } from '../../core/terrain-kernels.js';
import { valuesOn } from '../process.js';
import { type Ground, gridOn, type Level, noiseOn } from './level.js';

// Lengths are in a level's cells unless they say otherwise, and a pair is the two ends of a ramp of slope.

/** The share of the wear that stays as fans, from which slopes, and the noise by which some gullies bring more than others. */
const SUPPLY = { share: 0.055, slope: [0.03, 0.15], wavelength: 30, spread: 2.2, least: 0.1 } as const;
/** A fan's slope: the least, a share of the ground's, blurred over so many spacings of the gullies, and what noise adds. Its toe is so deep. */
const FAN = { toe: 0.2, slope: 0.1, share: 0.16, blur: 0.4, wavelength: 16, spread: 0.04 };
/** In metres. */
const NO_TOE = 1e-6;
/** Enough for the loose ground to leave the gullies and come to rest. */
const FAN_STEPS = 600;
/** Rock sheds scree from these slopes, blurred by `blur`, in patches, and twice as much from a cliff. It rests at `rest`, and is still falling between `falling`. */
const SCREE = { slope: [0.85, 1.4], wavelength: 20, blur: 1.5, rest: 0.6, falling: [0.72, 0.85] } as const;
/** Loose ground of this depth and these slopes is made even. */
const EVENING = { depth: 0.15, slope: [0.35, 0.5] } as const;
/** On the level of the fans and the next ones: the depth that is shed, the steps that it falls, and the share lost of what has not come to rest. */
const FALLS = [
  { depth: 1.1, steps: 220, lost: 0 },
  { depth: 0.45, steps: 40, lost: 0.7 },
  { depth: 0.25, steps: 10, lost: 1 },
];

/** From 0 to 1: how surely nothing loose rests on this slope. */
export function falling(slope: number): number {
  return smoothstep(SCREE.falling[0], SCREE.falling[1], slope);
}

/**
 * Lets what lies between `rock` and `surface` run until it stands no steeper than `rests`, each cell's rise per cell. Keeps mass, but at the edges.
 * Where it is thinner than `toe` metres it lies flatter, as fine silt does at the foot of a fan.
 */
export function spread(rock: Grid, surface: Grid, rests: Float32Array, steps: number, toe: number = 0): Grid {
  return withKernels((kernels) => {
    const count = rests.length;
    const [floor, limits, top] = [kernels.read(rock.data), kernels.read(rests), kernels.put(surface.data)];
    const [east, south] = [kernels.floats(count, 0), kernels.floats(count, 0)];
    for (let step = 0; step < steps; step++)
      kernels.call.spreadLoose(top, floor, limits, 1 / Math.max(toe, NO_TOE), east, south, rock.columns, count);
    return takeGrid(kernels, top, rock);
  });
}

/** A share of what the gullies have lost runs down them, and spreads from their mouths. */
export function withFans(ground: Ground, level: Level): Ground {
  const { spacing } = level.window;
  const slopes = slopeOf(ground.rock, spacing).data;
  const yields = noiseOn(level, 5, SUPPLY.wavelength).data;
  // Deeper gullies would otherwise drown in their own debris.
  const usual = SUPPLY.share / Math.sqrt(Math.max(1, level.strength));
  const heaped = mapGrid(ground.surface, (height, i) => {
    const share = usual * Math.max(SUPPLY.least, 1 + SUPPLY.spread * yields[i]);
    return height + Math.max(0, ground.wear.data[i]) * share * smoothstep(...SUPPLY.slope, slopes[i]);
  });
  const lobes = noiseOn(level, 6, FAN.wavelength).data;
  const rests = mapGrid(
    blur(slopeOf(level.given, spacing), (FAN.blur * level.scale) / spacing),
    (slope, i) => spacing * Math.min(SCREE.rest, FAN.slope + FAN.share * slope) * (1 + FAN.spread * lobes[i]),
  );
  return { ...ground, surface: spread(ground.rock, heaped, rests.data, FAN_STEPS, FAN.toe * spacing) };
}

export const sheddingLoop: RowLoop<
  Floats<'surface' | 'slopes' | 'patches' | 'softness' | 'cliffs'> & { depth: number; rest: number },
  Floats<'sound' | 'rests'>
> = defineLoop({
  name: 'shedding scree',
  outputs: { sound: Float32Array, rests: Float32Array },
  fill({ surface, slopes, patches, softness, cliffs, depth, rest }, { sound, rests }, { first, end }) {
    for (let i = first; i < end; i++) {
      const steepness = smoothstep(SCREE.slope[0], SCREE.slope[1], slopes[i]);
      sound[i] = surface[i] - depth * softness[i] * steepness * Math.max(0, 1 + patches[i]) * (1 + cliffs[i]);
      rests[i] = rest;
    }
  },
});

export const restingLoop: RowLoop<
  Floats<'rock' | 'sound' | 'fallen' | 'even' | 'slopes'> & { lost: number; spacing: number },
  Floats<'solid' | 'top'>
> = defineLoop({
  name: 'resting scree',
  outputs: { solid: Float32Array, top: Float32Array },
  fill({ rock, sound, fallen, even, slopes, lost, spacing }, { solid, top }, { first, end }) {
    for (let i = first; i < end; i++) {
      const bed = Math.min(rock[i], sound[i]);
      // What is still on its way would lie on the scree in ripples, and in every crease of the face as a blister.
      const cover = Math.min(1, (fallen[i] - bed) / (EVENING.depth * spacing));
      const evened = lerp(fallen[i], even[i], cover * smoothstep(EVENING.slope[0], EVENING.slope[1], slopes[i]));
      top[i] = lerp(Math.max(bed, evened), sound[i], lost * falling(slopes[i]));
      solid[i] = lerp(bed, top[i], falling(slopes[i]));
    }
  },
});

/** Steep rock sheds scree, which gathers in cones below it. `fineness` counts the levels since that of the fans. */
export function withScree(ground: Ground, level: Level, fineness: number): Ground {
  if (fineness >= FALLS.length) return ground;
  const { depth, steps, lost } = FALLS[fineness];
  const { window, softness, strength } = level;
  const { spacing } = window;
  const [rock, surface] = [ground.rock.data, ground.surface.data];
  const fields = {
    slopes: blur(slopeOf(ground.surface, spacing), SCREE.blur).data,
    patches: noiseOn(level, 7, SCREE.wavelength).data,
  };
  const sizes = { depth: depth * Math.min(1, strength) * spacing, rest: SCREE.rest * spacing };
  const { sound, rests } = inBands(
    sheddingLoop,
    { ...fields, ...sizes, surface, softness, cliffs: valuesOn(level.cliffs, window) },
    window,
  );
  const fallen = spread(gridOn(window, sound), ground.surface, rests, steps);
  const even = blur(fallen, SCREE.blur);
  const settled = { fallen: fallen.data, even: even.data, slopes: slopeOf(even, spacing).data };
  const { solid, top } = inBands(restingLoop, { ...settled, rock, sound, lost, spacing }, window);
  return { ...ground, rock: gridOn(window, solid), surface: gridOn(window, top) };
}
