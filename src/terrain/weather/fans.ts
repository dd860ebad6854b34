import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { type Grid, mapGrid } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { blur, slopeOf } from '../../core/resample.js';
import { takeGrid, withKernels } from '../../core/terrain-kernels.js';
import { type Ground, gridOn, type Level, noiseOn } from './level.js';

// Lengths are in a level's cells unless they say otherwise, and a pair is the two ends of a ramp of slope.

/** The share of the wear that stays as fans, from which slopes, and the noise by which some gullies bring more than others. */
const SUPPLY = { share: 0.06, slope: [0.03, 0.15], wavelength: 30, spread: 2.2, least: 0.1 } as const;
/** A fan's slope: the least, a share of the ground's, blurred over so many spacings of the gullies, and what noise adds. */
const FAN = { slope: 0.085, share: 0.2, blur: 0.4, wavelength: 16, spread: 0.04 };
/** Enough for the loose ground to leave the gullies and come to rest. */
const FAN_STEPS = 600;
/** Rock sheds this depth of scree from these slopes, in patches. It rests at `rest`, and is still falling between `falling`. */
const SCREE = { depth: 1.1, slope: [0.85, 1.4], wavelength: 20, rest: 0.6, falling: [0.68, 0.8] } as const;
/** Scree falls for so many steps on the level of the fans and on the next ones. */
const SCREE_STEPS = [100, 40, 14];

/** From 0 to 1: how surely nothing loose rests on this slope. */
export function falling(slope: number): number {
  return smoothstep(SCREE.falling[0], SCREE.falling[1], slope);
}

/** Lets what lies between `rock` and `surface` run until it stands no steeper than `rests`, each cell's rise per cell. Keeps mass, but at the edges. */
export function spread(rock: Grid, surface: Grid, rests: Float32Array, steps: number): Grid {
  return withKernels((kernels) => {
    const count = rests.length;
    const [floor, limits, top] = [kernels.read(rock.data), kernels.read(rests), kernels.put(surface.data)];
    const [east, south] = [kernels.floats(count, 0), kernels.floats(count, 0)];
    for (let step = 0; step < steps; step++)
      kernels.call.spreadLoose(top, floor, limits, east, south, rock.columns, count);
    return takeGrid(kernels, top, rock);
  });
}

/** A share of what the gullies have lost runs down them, and spreads from their mouths. */
export function withFans(ground: Ground, level: Level): Ground {
  const { spacing } = level.window;
  const slopes = slopeOf(ground.rock, spacing).data;
  const yields = noiseOn(level, 5, SUPPLY.wavelength).data;
  const heaped = mapGrid(ground.surface, (height, i) => {
    const share = SUPPLY.share * Math.max(SUPPLY.least, 1 + SUPPLY.spread * yields[i]);
    return height + Math.max(0, ground.wear.data[i]) * share * smoothstep(...SUPPLY.slope, slopes[i]);
  });
  const lobes = noiseOn(level, 6, FAN.wavelength).data;
  const rests = mapGrid(
    blur(slopeOf(level.given, spacing), (FAN.blur * level.scale) / spacing),
    (slope, i) => spacing * Math.min(SCREE.rest, FAN.slope + FAN.share * slope) * (1 + FAN.spread * lobes[i]),
  );
  return { ...ground, surface: spread(ground.rock, heaped, rests.data, FAN_STEPS) };
}

export const sheddingLoop: RowLoop<
  Floats<'surface' | 'slopes' | 'patches' | 'softness'> & { depth: number; rest: number },
  Floats<'sound' | 'rests'>
> = defineLoop({
  name: 'shedding scree',
  outputs: { sound: Float32Array, rests: Float32Array },
  fill({ surface, slopes, patches, softness, depth, rest }, { sound, rests }, { first, end }) {
    for (let i = first; i < end; i++) {
      const steepness = smoothstep(SCREE.slope[0], SCREE.slope[1], slopes[i]);
      sound[i] = surface[i] - depth * softness[i] * steepness * Math.max(0, 1 + patches[i]);
      rests[i] = rest;
    }
  },
});

export const restingLoop: RowLoop<
  Floats<'rock' | 'sound' | 'fallen' | 'slopes' | 'surface' | 'wear'>,
  Floats<'solid' | 'worn'>
> = defineLoop({
  name: 'resting scree',
  outputs: { solid: Float32Array, worn: Float32Array },
  fill({ rock, sound, fallen, slopes, surface, wear }, { solid, worn }, { first, end }) {
    for (let i = first; i < end; i++) {
      // What has not come to rest never broke loose.
      const bed = Math.min(rock[i], sound[i]);
      solid[i] = bed + (fallen[i] - bed) * falling(slopes[i]);
      worn[i] = wear[i] + Math.max(0, surface[i] - fallen[i]);
    }
  },
});

/** Steep rock sheds scree, which gathers in cones below it. `fineness` counts the levels since that of the fans. */
export function withScree(ground: Ground, level: Level, fineness: number): Ground {
  if (fineness >= SCREE_STEPS.length) return ground;
  const { window, softness, strength } = level;
  const { spacing } = window;
  const [rock, surface, wear] = [ground.rock.data, ground.surface.data, ground.wear.data];
  const fields = { slopes: slopeOf(ground.surface, spacing).data, patches: noiseOn(level, 7, SCREE.wavelength).data };
  const sizes = { depth: SCREE.depth * strength * spacing, rest: SCREE.rest * spacing };
  const { sound, rests } = inBands(sheddingLoop, { ...fields, ...sizes, surface, softness }, window);
  const fallen = spread(gridOn(window, sound), ground.surface, rests, SCREE_STEPS[fineness]);
  const slopes = slopeOf(fallen, spacing).data;
  const { solid, worn } = inBands(restingLoop, { rock, sound, fallen: fallen.data, slopes, surface, wear }, window);
  return { rock: gridOn(window, solid), surface: fallen, wear: gridOn(window, worn) };
}
